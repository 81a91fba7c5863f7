"""Who may use each route. Every module here has a LOWEST_ROLE, which gives route names by role.

A rule holds for all of a route's methods, except those with their own, as in `api-project:PATCH`.
"""

from importlib import import_module
from pkgutil import iter_modules


def lowest_roles():
    tables = [import_module(f"{__name__}.{module.name}").LOWEST_ROLE for module in iter_modules(__path__)]
    return {name: role for table in tables for role, names in table.items() for name in names.split()}
