"""Says in plain words why the database or the disk cannot be used."""

import errno

from django.db import Error, InterfaceError, OperationalError
from django.utils.translation import gettext


def explain_outage(error: BaseException | None) -> str | None:
    """None for an error of another kind."""
    code: int | str | None
    if isinstance(error, OSError):
        code = error.errno
    elif isinstance(error, Error):
        code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None)
    else:
        return None
    if code in (errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "53100"):
        return gettext("The disk is full.")
    if code in (errno.EROFS, "25006") or str(code).startswith("SQLITE_READONLY"):
        return gettext("The disk or the database is read-only.")
    if code in (errno.EFBIG, errno.EIO, errno.EACCES) or str(code).startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return gettext("The disk cannot be written to. It may be full or read-only.")
    if code in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
        return gettext("The database file is damaged. Restore a backup into a new data folder.")
    if isinstance(error, OperationalError | InterfaceError):
        return gettext("The database cannot be used.")
    return None
