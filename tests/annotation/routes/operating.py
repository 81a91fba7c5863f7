LOWEST_ROLE = {"admin": "status retry-job"}
