"""A person's own earlier readings, and the notes and replies that go with them."""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.models import Project, Reading, User
from annotation.models.readings import FOR_THE_LEAD, NEEDS_REPLY
from annotation.services.locks import lock_project
from annotation.services.queue import new_key

BACK_STEPS = 20


def own_readings(project: Project, user: User) -> QuerySet[Reading]:
    """New replies first, then the latest. A round that a later one `replaced` is there only if it has a reply."""
    own = Reading.shown.filter(project=project, annotator=user).exclude(state=Reading.State.DRAFT)
    later = own.filter(review=OuterRef("review"), kind=OuterRef("kind"), round__gt=OuterRef("round"), counts=True)
    shown = own.annotate(replaced=Q(counts=False) & Q(Exists(later))).filter(Q(replaced=False) | Q(reply__gt=""))
    return shown.prefetch_related("review").order_by("-reply_is_new", "-id")


def recent_keys(project: Project, user: User) -> list[str | None]:
    """Of the readings that Back goes through, oldest first."""
    revisable = own_readings(project, user).exclude(kind=Reading.Kind.PRACTICE).exclude(key=None).filter(replaced=False)  # type: ignore[misc]
    return list(revisable.order_by("-id").values_list("key", flat=True)[:BACK_STEPS])[::-1]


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
def answer_note(project: Project, reading_id: int, reply: str) -> bool:
    """An empty reply only takes the note off the lead's list. False if the reading has no note."""
    lock_project(project.id)
    noted = project.readings.filter(FOR_THE_LEAD, id=reading_id)
    return bool(noted.update(reply=reply.strip(), reply_is_new=bool(reply.strip())))
