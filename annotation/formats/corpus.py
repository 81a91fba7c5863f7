"""What a writer is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from annotation.records import ReviewRecord


@dataclass(frozen=True)
class Corpus:
    # Each call goes through the reviews anew, so that a writer can look ahead without holding them all.
    records: Callable[[], Iterable[ReviewRecord]]
    # Those who marked opinions, for formats that have room for one reading of a review.
    opinion_annotators: Sequence[str] = ()
    meta_keys: Sequence[str] = ()
    # Whether readings other than submitted study ones can occur.
    everything: bool = False
