"""How many readers each review wants, and which gold reviews are kept for practice and checks."""

import math

from django.db.models import Exists, OuterRef

from annotation.database import batches
from annotation.models import Project, Reading
from annotation.services import slots

# "Everyone" is a cap that no team reaches.
UNLIMITED = 1_000_000


def usual_slots(project: Project) -> int:
    """What a review wants unless it is in the share, or kept for calibration."""
    by_assignment: dict[str, int] = {Project.Assignment.EVERYONE: UNLIMITED, Project.Assignment.SHARE: 1}
    return by_assignment.get(project.assignment, project.readers_per_review)


def apply(project: Project) -> None:
    """Call it, with the project locked, when its rules, its reviews or its gold have changed."""
    reviews = project.reviews.all()
    gold = reviews.filter(gold__by_hand=True)
    read = Exists(Reading.objects.filter(review=OuterRef("id"), counts=True))
    # Reviews that are practice already stay so. Next come those that the study has least use for.
    practice = list(
        gold.order_by("-is_practice", read, "shuffle").values_list("id", flat=True)[: project.practice_reviews]
    )
    reviews.filter(is_practice=True).exclude(id__in=practice).update(is_practice=False)
    reviews.filter(id__in=practice).update(is_practice=True, slots_wanted=0)
    study = reviews.filter(is_practice=False)
    if project.check_percent:
        kept_for_checks = gold.filter(slots_taken__lt=usual_slots(project)).values("id")
        study.filter(id__in=kept_for_checks).update(slots_wanted=0)
        study = study.exclude(id__in=kept_for_checks)

    if project.assignment == Project.Assignment.SHARE:
        # Reviews that are in the share stay in it, so more reviews or a larger share only add to it.
        size = math.ceil(study.count() * project.shared_percent / 100)
        share = list(study.order_by("-slots_wanted", "shuffle").values_list("id", flat=True)[:size])
        study.exclude(slots_wanted=1).update(slots_wanted=1)
        for batch in batches(share):
            reviews.filter(id__in=batch).update(slots_wanted=project.readers_per_review)
    else:
        study.exclude(slots_wanted=usual_slots(project)).update(slots_wanted=usual_slots(project))
    slots.seat_surplus(project, project.readings.all())
