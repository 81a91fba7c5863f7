"""What reading or writing a file turned up: faults that stop it, and notices that do not."""

from collections import Counter
from types import TracebackType

from annotation.errors import BadFileError, Fault, InvalidInputError

MAX_FAULTS = 1000


class Findings:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def fault(self, place: str, cause: str) -> None:
        self.faults.append(Fault(place, cause))
        if len(self.faults) >= MAX_FAULTS:
            self.stop_if_faulty()

    def at(self, place: str) -> "_FaultCatcher":
        """Record invalid input inside a `with` block as a fault at this place, and go on after the block."""
        return _FaultCatcher(self, place)

    def stop_if_faulty(self) -> None:
        if self.faults:
            raise BadFileError(*self.faults)

    def notice(self, message: str, place: str = "") -> None:
        """The same message from many places becomes one line with a count."""
        self._counts[message] += 1
        self._first_places.setdefault(message, place)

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
