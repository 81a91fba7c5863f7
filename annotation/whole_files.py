"""Writing a file so that a failure, a full disk included, leaves the earlier one as it was."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    target = path.resolve()
    draft = target.with_name(f".readerly-{secrets.token_hex(8)}.part")
    mode = 0o600 if private else target.stat().st_mode & 0o777 if target.exists() else 0o666
    try:
        with open(draft, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()
