"""Ratings and opinions for new reviews, from the versions in use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec
from django.utils import timezone
from django.utils.translation import gettext
from msgspec.structs import replace

from annotation.errors import ConflictError, ReaderlyError
from annotation.models import Project
from annotation.records import ReviewRecord, StudyFacts
from annotation.services.codebook import Codebook
from models_ml import catalogue, packing, pipeline
from models_ml.models import Errand, Version
from models_ml.pipeline import Trained
from models_ml.prediction import Prediction
from models_ml.questions import all_questions
from models_ml.services import versions
from models_ml.services.loading import Toolkits
from models_ml.services.settings import state_of
from models_ml.text.documents import Document

REVIEWS_AT_ONCE = 200
ABANDONED_AFTER = timedelta(minutes=10)


def usable_versions(project: Project) -> dict[str, Version]:
    wanted = catalogue.models_of(project.rates, project.marks_opinions)
    return {name: version for name, version in versions.in_use(project).items() if name in wanted}


def required_versions(project: Project) -> dict[str, Version]:
    used = usable_versions(project)
    if not used.keys() & {catalogue.RATING, catalogue.TARGETS, catalogue.UNTARGETED}:
        state = state_of(project)
        reasons = [state.failure, *(state.problems.get(name) for name in (catalogue.RATING, catalogue.TARGETS))]
        raise ConflictError(" ".join([gettext("No model has been trained yet."), *filter(None, reasons)]))
    return used


def predict(project: Project, records: Iterable[ReviewRecord], used: Mapping[str, Version]) -> Iterator[Prediction]:
    """In this process, a batch at a time. Nothing of the texts is kept."""
    remaining = iter(records)
    while batch := list(islice(remaining, REVIEWS_AT_ONCE)):
        documents = [Document(replace(record, language=record.language or project.language)) for record in batch]
        yield from predict_stored(project, documents, used, Toolkits(keep_vectors=False))


def predict_stored(
    project: Project, documents: Sequence[Document], used: Mapping[str, Version], toolkits: Toolkits
) -> list[Prediction]:
    questions, models = all_questions(), {}
    for name, version in used.items():
        learner = questions[name].learner(version.configuration.recipe, toolkits.get(version.configuration))
        models[name] = Trained(learner, _parameters(version.id, version.trained_at))
    predictions = pipeline.predict(documents, models, StudyFacts(scale=project.scale, cuts=project.cuts))
    codebook = Codebook(project)
    for opinions in filter(None, (prediction.opinions for prediction in predictions)):
        for index, opinion in enumerate(opinions):
            if version_naming := used.get(catalogue.CATEGORY if opinion.target else catalogue.UNTARGETED):
                opinions[index] = replace(
                    opinion, category=codebook.current_name(opinion.category, version_naming.edition)
                )
    return predictions


def run_errands(project: Project) -> None:
    Errand.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER).delete()
    for errand in list(project.errands.filter(predictions=None, error="")):
        try:
            records = msgspec.convert(errand.reviews, list[ReviewRecord])
            answer: dict[str, Any] = {"predictions": list(predict(project, records, required_versions(project)))}
        except ReaderlyError as error:
            answer = {"error": str(error)}
        Errand.objects.filter(id=errand.id).update(**answer)


@lru_cache(maxsize=2 * len(catalogue.TRAINED))
def _parameters(version_id: int, trained_at: datetime) -> Any:
    """The time is part of the key because a restored database can give an id to another version."""
    packed = Version.objects.values_list("parameters", flat=True).get(id=version_id)
    if packed is None:
        raise ConflictError(gettext("The models changed meanwhile. Try again."))
    return packing.unpack(bytes(packed))
