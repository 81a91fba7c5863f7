"""Erasing a review on request, with its history and whatever was made from it."""

from pathlib import PurePath

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from msgspec.structs import replace

from annotation.models import Import, Project, Review, Snapshot
from annotation.records import counting_readings
from annotation.services import assignment, audit, loading, removal, snapshots, uploads
from annotation.services.locks import announce_change, lock_project
from annotation.signals import review_erased


def copies(review: Review) -> QuerySet[Review]:
    """Other reviews with the same text, in any project. Each is erased by itself."""
    return Review.shown.filter(text=review.text).exclude(id=review.id).select_related("project").order_by("id")


@transaction.atomic
def erase(project: Project, review_id: int, typed_id: str) -> None:
    project = lock_project(project.id)
    review = get_object_or_404(project.reviews, id=review_id)
    removal.confirm(typed_id, review.external_id, "id")
    uploads.strip(project.imports.all())
    _forget_file_name(project, review)
    for frozen in project.snapshots.iterator(chunk_size=1):
        _erase_from(frozen, review)
    [record] = loading.load_records(project, project.readings.filter(counts=True), project.reviews.filter(id=review.id))
    removal.delete_reviews([review.id])
    project.jobs.update(error="")
    review_erased.send(sender=Review, project=project, record=record)
    assignment.apply(project)
    announce_change(project)
    audit.record(audit.Action.REVIEW_ERASED, project, number=review.id)
    removal.compact_afterwards()


def _forget_file_name(project: Project, review: Review) -> None:
    """A review that came as a file of its own has that file's name as its id."""
    for log in project.imports.only("file_names", "project"):
        names = [gettext("(erased)") if PurePath(name).stem == review.external_id else name for name in log.file_names]
        Import.objects.filter(id=log.id).update(file_names=names)


def _erase_from(frozen: Snapshot, review: Review) -> None:
    erased = next((record for record in snapshots.records(frozen) if record.id == review.external_id), None)
    if erased is None:
        return
    made_here = set(review.readings.filter(imported=False).values_list("annotator__username", "kind", "round"))
    blind = sum(
        not reading.assisted and (reading.annotator, reading.kind, reading.round) in made_here
        for reading in counting_readings(erased.readings or ())
    )
    facts = snapshots.facts(frozen)
    kept = (record for record in snapshots.records(frozen) if record.id != erased.id)
    snapshots.redact(frozen, kept, replace(facts, made_blind=facts.made_blind - blind))
