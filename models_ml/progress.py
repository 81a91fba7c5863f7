"""How long work says how far it is. The listener may raise, which is how a run is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    listener: Callable[[float, str], None] | None = None
    start: float = 0
    end: float = 1
    step: str = ""

    def report(self, share_done: float = 0) -> None:
        if self.listener:
            self.listener(self.start + (self.end - self.start) * share_done, self.step)

    def part(self, start: float, end: float, step: str = "") -> "Progress":
        length = self.end - self.start
        part = replace(self, start=self.start + start * length, end=self.start + end * length, step=step or self.step)
        part.report()
        return part

    def each(self, items: Sequence[T]) -> Iterator[tuple[T, "Progress"]]:
        for index, item in enumerate(items):
            yield item, self.part(index / len(items), (index + 1) / len(items))


SILENT = Progress()
