"""What a writer is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from annotation.records import Opinion, ReviewRecord


@dataclass(frozen=True)
class Corpus:
    records: Callable[[], Iterable[ReviewRecord]]
    meta_keys: Sequence[str] = ()
    # Whether readings other than submitted study ones can occur.
    everything: bool = False
    # The rest is for formats with room for one reading of a review. Without an annotator, reviews have none.
    annotator: str | None = None
    has_targets: bool = True
    categories: Sequence[str] = ()
    polarities: Sequence[str] = ()

    def marked(self) -> Iterator[tuple[ReviewRecord, list[Opinion]]]:
        """Each review with the annotator's opinions of it."""
        for record in self.records():
            yield record, (record.readings[0].opinions or []) if record.readings else []
