"""What reading or writing a file turned up: faults that stop it, and notices that do not."""

from types import TracebackType

from annotation.errors import BadFileError, Fault, InvalidInputError
from annotation.formats.limits import MAX_FAULTS


class Findings:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._counts: dict[str, int] = {}
        self._first_places: dict[str, str] = {}

    def fault(self, place: str, cause: str) -> None:
        self.faults.append(Fault(place, cause))
        if len(self.faults) > MAX_FAULTS:
            raise BadFileError(Fault(place, f"over {MAX_FAULTS:,} rows are faulty, so reading stopped"), *self.faults)

    def at(self, place: str) -> "_FaultCatcher":
        """Record invalid input inside a `with` block as a fault at this place, and go on after the block."""
        return _FaultCatcher(self, place)

    def stop_if_faulty(self) -> None:
        if self.faults:
            raise BadFileError(*self.faults)

    def notice(self, message: str, place: str = "", times: int = 1) -> None:
        """The same message from many places becomes one line with a count."""
        self._counts[message] = self.count(message) + times
        self._first_places.setdefault(message, place)

    def take_notices(self, other: "Findings") -> None:
        for message, place in other._first_places.items():
            self.notice(message, place, other.count(message))

    def count(self, message: str) -> int:
        return self._counts.get(message, 0)

    @property
    def notices(self) -> list[str]:
        lines = []
        for message, place in self._first_places.items():
            count = self._counts[message]
            where = f"{count:,} times, first at {place}" if count > 1 else place
            lines.append(f"{message} ({where})." if place else f"{message}.")
        return lines


class _FaultCatcher:
    __slots__ = ("findings", "place")

    def __init__(self, findings: Findings, place: str) -> None:
        self.findings = findings
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, InvalidInputError):
            self.findings.fault(self.place, str(error))
            return True
        return False
