"""The errors that people are meant to read. Pages, the API and commands show them without a traceback."""

from dataclasses import dataclass

FAULTS_SHOWN = 20


class ReaderlyError(Exception):
    pass


class InvalidInputError(ReaderlyError, ValueError):
    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.message = message
        self.field = field


class ConflictError(ReaderlyError):
    """The request is sound, but not in the present state of things."""


@dataclass(frozen=True, slots=True)
class Fault:
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class BadFileError(ReaderlyError):
    def __init__(self, *faults: Fault) -> None:
        lines = [str(fault) for fault in faults[:FAULTS_SHOWN]]
        if len(faults) > FAULTS_SHOWN:
            lines.append(f"... and {len(faults) - FAULTS_SHOWN} more.")
        super().__init__("\n".join(lines))
        self.faults = faults


def quoted(value: object, limit: int = 60) -> str:
    """A user's value for a message: short, on one line, and with control characters made visible."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")
