"""The data folder: where it is, and the files that an installation needs in it."""

import errno
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def prepare_home() -> Path:
    home = Path(os.environ.get("READERLY_HOME") or user_data_path("readerly")).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(home, os.W_OK):
            raise OSError(errno.EROFS, "It is read-only")
        for folder in ("broker", "uploads"):
            (home / folder).mkdir(mode=0o700, exist_ok=True)
        if not (home / "secret-key").exists():
            _create_secret_key(home / "secret-key")
        # SQLite would create it readable by everyone, and the folder may not be ours.
        with suppress(FileExistsError):
            (home / "readerly.sqlite3").touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use the data folder {home}: {error.strerror}. Set READERLY_HOME to a folder that you can write to."
        ) from error
    return home


def _create_secret_key(path: Path) -> None:
    # Linking a finished file means that two processes starting together end up with the same key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
