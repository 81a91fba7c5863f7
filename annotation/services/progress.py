"""How far a study has come."""

from dataclasses import dataclass

from django.db.models import Count

from annotation.models import Project


@dataclass(frozen=True)
class Progress:
    reviews: int
    finished_reviews: int
    filled_slots: int
    slots: int


def project_progress(project: Project) -> Progress:
    # A slot is taken by a reading or by a lease. The leases are few, so they are looked up and taken off.
    by_taken = project.reviews.values_list("slots_taken").annotate(n=Count("*"))
    by_read = {taken: n for taken, n in by_taken}
    leased = project.readings.filter(lease_until__isnull=False).values_list("review", "review__slots_taken")
    for _, taken, leases in leased.annotate(Count("id")):
        by_read[taken] = by_read.get(taken, 0) - 1
        by_read[taken - leases] = by_read.get(taken - leases, 0) + 1
    wanted = project.readers_per_review
    reviews = sum(by_read.values())
    return Progress(
        reviews=reviews,
        finished_reviews=sum(n for read, n in by_read.items() if read >= wanted),
        filled_slots=sum(n * min(read, wanted) for read, n in by_read.items()),
        slots=reviews * wanted,
    )
