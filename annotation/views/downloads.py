import tempfile
from collections.abc import Callable
from typing import IO, Protocol, TypeVar

from django.http import FileResponse


class Named(Protocol):
    @property
    def file_name(self) -> str: ...


T = TypeVar("T", bound=Named)


def download(write: Callable[[IO[bytes]], T]) -> tuple[FileResponse, T]:
    """The file is whole before it is sent, so a slow download holds no transaction open and a failure is told."""
    file = tempfile.TemporaryFile()  # noqa: SIM115  (The response closes it.)
    try:
        result = write(file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=result.file_name), result
