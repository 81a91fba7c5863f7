"""The whole installation as one zip of JSON Lines, which either database can take back."""
