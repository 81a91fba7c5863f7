LOWEST_ROLE = {
    "anonymous": "provider-start provider-return",
    "outsider": "provider-connect",
    "lead": "project-audit api-project-audit",
    "admin": "audit delete-project restore-project erase-review anonymise "
    "api-audit api-delete-project api-deleted-projects api-restore-project api-erase-review api-anonymise",
}
