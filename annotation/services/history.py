"""A person's own earlier readings, and the notes and replies that go with them."""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.models import Project, Reading, User
from annotation.models.readings import FOR_THE_LEAD, NEEDS_REPLY
from annotation.services.locks import lock_project
from annotation.services.queue import new_key


def own_readings(project: Project, user: User) -> QuerySet[Reading]:
    """New replies first, then the latest. A round that a later one replaced is left out."""
    own = Reading.objects.filter(project=project, annotator=user).exclude(state=Reading.State.DRAFT)
    later = own.filter(review=OuterRef("review"), kind=OuterRef("kind"), round__gt=OuterRef("round"), counts=True)
    return own.filter(~Exists(later)).select_related("review").order_by("-reply_is_new", "-id")


def show_to_annotator(readings: list[Reading]) -> list[Reading]:
    """Marks their replies as read, and gives imported readings a key, so that they can be revised."""
    for reading in readings:
        if reading.reply_is_new or not reading.key:
            stored = Reading.objects.filter(id=reading.id)
            stored.filter(key=None).update(key=new_key())
            stored.filter(reply=reading.reply).update(reply_is_new=False)
            reading.refresh_from_db(fields=["key"])
    return readings


def notes(project: Project, *, answered: bool) -> QuerySet[Reading]:
    chosen = (
        project.readings.filter(FOR_THE_LEAD, reply__isnull=False) if answered else project.readings.filter(NEEDS_REPLY)
    )
    return chosen.select_related("review", "annotator").order_by(F("id").desc() if answered else "id")


@transaction.atomic
def answer_note(project: Project, reading_id: int, reply: str) -> None:
    """An empty reply only takes the note off the lead's list."""
    lock_project(project.id)
    project.readings.filter(FOR_THE_LEAD, id=reading_id).update(reply=reply.strip(), reply_is_new=bool(reply.strip()))
