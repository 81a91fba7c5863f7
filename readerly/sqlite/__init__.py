"""A database backend: Django's own for SQLite, with a fair queue of writers."""
