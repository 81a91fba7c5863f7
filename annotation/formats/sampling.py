"""A seeded sample of the reviews, which does not depend on their order in the files."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Mapping

from annotation.records import ReviewRecord

BY_RATING = "writer_rating"


def stratum_of(record: ReviewRecord, stratify_by: str | None) -> str:
    """Empty for the reviews that lack the value, which are a stratum too."""
    if stratify_by is None:
        return ""
    if stratify_by in record.meta:
        return str(record.meta[stratify_by])
    if stratify_by in (BY_RATING, "rating"):
        return "" if record.writer_rating is None else f"{record.writer_rating:g}"
    return record.language if stratify_by == "language" else ""


def draw(strata: Mapping[str, str], size: int, seed: int, *, equal: bool = False) -> set[str]:
    """Of these ids, each with its stratum. A stratum gets its share of the size, or as many as the others."""

    def rank(name: str) -> bytes:
        return hashlib.sha256(f"{seed}:{name}".encode()).digest()

    members = defaultdict(list)
    for review_id, stratum in strata.items():
        members[stratum].append(review_id)
    counts = {stratum: len(members[stratum]) for stratum in sorted(members, key=rank)}
    quotas = (_equal_quotas if equal else _proportional_quotas)(counts, min(size, len(strata)))
    return {name for stratum, quota in quotas.items() for name in heapq.nsmallest(quota, members[stratum], key=rank)}


def _proportional_quotas(counts: dict[str, int], size: int) -> dict[str, int]:
    """By largest remainder."""
    total = sum(counts.values())
    quotas = {stratum: size * count // total for stratum, count in counts.items()}
    for stratum in sorted(counts, key=lambda stratum: -(size * counts[stratum] % total))[: size - sum(quotas.values())]:
        quotas[stratum] += 1
    return quotas


def _equal_quotas(counts: dict[str, int], size: int) -> dict[str, int]:
    """What a small stratum cannot give is shared among the larger ones."""
    quotas: dict[str, int] = {}
    for stratum in sorted(counts, key=counts.__getitem__):
        quotas[stratum] = min(counts[stratum], size // (len(counts) - len(quotas)))
        size -= quotas[stratum]
    return quotas
