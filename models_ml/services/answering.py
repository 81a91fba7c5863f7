"""Predictions for a page or an API call. The web server loads neither torch nor spaCy, and leaves those to a worker."""

import time
from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.utils.translation import gettext

from annotation.errors import ConflictError, InvalidInputError
from annotation.languages import clean_language
from annotation.models import Project
from annotation.records import ReviewRecord
from annotation.services import jobs
from annotation.services.locks import lock_project
from models_ml.apps import PREDICTING_JOB
from models_ml.prediction import Prediction

MOST_REVIEWS = 100
MOST_CHARACTERS = 100_000
LONGEST_WAIT_SECONDS = 25
_LOOK_EVERY_SECONDS = 0.02


def answer(project: Project, records: Sequence[ReviewRecord]) -> list[Prediction]:
    if len(records) > MOST_REVIEWS or sum(len(record.text) for record in records) > MOST_CHARACTERS:
        raise InvalidInputError(
            gettext("Send at most %(reviews)s reviews and %(characters)s characters. The command takes any number.")
            % {"reviews": MOST_REVIEWS, "characters": f"{MOST_CHARACTERS:,}"}
        )
    for record in records:
        record.language = record.language and clean_language(record.language)
        if not record.text.strip():
            raise InvalidInputError(gettext("a review needs some text"), "text")
    from models_ml.services import predicting  # Which loads SciPy and the lemmas, so not before it is needed.

    used = predicting.required_versions(project)
    if all(version.configuration.is_light for version in used.values()):
        return list(predicting.predict(project, records, used))
    return _ask_a_worker(project, records)


def _ask_a_worker(project: Project, records: Sequence[ReviewRecord]) -> list[Prediction]:
    with transaction.atomic():
        errand = lock_project(project.id).errands.create(reviews=records)
        jobs.request(project, PREDICTING_JOB)
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    try:
        while errand.predictions is None and not errand.error and time.monotonic() < deadline:
            time.sleep(_LOOK_EVERY_SECONDS)
            errand.refresh_from_db(fields=["predictions", "error"])
    finally:
        errand.delete()
    if errand.predictions is None:
        raise ConflictError(
            errand.error or gettext("No worker answered in time. It may be loading the models: try again.")
        )
    return msgspec.convert(errand.predictions, list[Prediction])
