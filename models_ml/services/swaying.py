from django.db import transaction
from django.db.models import Q

from annotation.database import snapshot
from annotation.models import Offer, Project
from annotation.records import Answer
from annotation.services.codebook import Codebook
from annotation.services.locks import lock_project
from models_ml.evaluation.sway import Response, sway
from models_ml.services.settings import update_state


def measure(project: Project) -> None:
    """A withheld suggestion says nothing where its reader had other help."""
    offers = Offer.objects.filter(
        Q(shown=True) | Q(reading__assisted=False), reading__project=project, reading__counts=True
    )
    with snapshot():
        unpack = Codebook(project).unpack
        columns = (
            "shown",
            "rating",
            "opinions",
            *(f"reading__{name}" for name in ("review", "rating", "opinions", "seconds")),
        )
        rows = sway(
            Response(
                review,
                shown,
                Answer(rating=offered_rating, opinions=unpack(offered)),
                Answer(rating=rating, opinions=unpack(opinions)),
                seconds,
            )
            for shown, offered_rating, offered, review, rating, opinions, seconds in offers.order_by("reading")
            .values_list(*columns)
            .iterator()
        )
    with transaction.atomic():
        update_state(lock_project(project.id), sway=rows)
