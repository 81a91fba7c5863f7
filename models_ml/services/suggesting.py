"""Computes suggestions for the reviews at the front of the queue, each by models that never saw its text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
from django.db.models import Exists, OuterRef

from annotation.database import batches, snapshot
from annotation.models import Project, Suggestion
from annotation.models.reviews import HAS_FREE_SLOT
from annotation.records import Answer
from annotation.services import jobs, suggestions
from annotation.services.loading import load_records
from annotation.services.pairing import QUEUE_ORDER
from models_ml import pipeline
from models_ml.evaluation.splits import holding_out
from models_ml.evaluation.trials import Experiment
from models_ml.models import Version
from models_ml.pipeline import Trained
from models_ml.prediction import Prediction
from models_ml.questions import TooLittleDataError, all_questions
from models_ml.services.loading import Toolkits, load_labelled
from models_ml.services.predicting import predict_stored, usable_versions
from models_ml.text.documents import Document, unpack_keys

AHEAD = 500
AHEAD_WHEN_ORDERING = 5000  # The choice of uncertain reviews is among these.
_STORED_AT_ONCE = 100


def suggest(project: Project) -> None:
    used = usable_versions(project)
    if not used or not (project.suggests or project.uncertain_first):
        return
    made_by = " ".join(f"{name}:{version.number}" for name, version in sorted(used.items()))
    waiting = _waiting(project, made_by)
    if not waiting:
        return
    stored = Version.objects.filter(id__in=[version.id for version in used.values()]).values_list("texts", flat=True)
    learned = {key for texts in stored for key in unpack_keys(texts)}
    seen = [document for document in waiting if document.key in learned]
    unseen = [document for document in waiting if document.key not in learned]

    def predicted() -> Iterator[tuple[Sequence[Document], list[Prediction]]]:
        # Begun reviews are at the very front of the queue.
        yield from _held_out(project, seen, used)
        for start in range(0, len(unseen), _STORED_AT_ONCE):
            batch = unseen[start : start + _STORED_AT_ONCE]
            yield batch, predict_stored(project, batch, used, Toolkits())

    done = 0
    for documents, predictions in predicted():
        advice = {}
        for document, prediction in zip(documents, predictions, strict=True):
            review, split = waiting[document]
            answer = Answer(rating=prediction.rating, opinions=prediction.opinions)
            advice[review] = suggestions.Advice(answer, split, 1 - prediction.confidence)
        suggestions.store(project, advice, made_by)
        jobs.report_progress((done := done + len(documents)) / len(waiting), "Computing suggestions")


def _waiting(project: Project, made_by: str) -> dict[Document, tuple[int, int]]:
    """Each review that lacks a current suggestion, with its id and the number of its split."""
    current = Suggestion.objects.filter(review=OuterRef("id"), made_by=made_by)
    with snapshot():
        front = project.reviews.filter(HAS_FREE_SLOT).order_by(*QUEUE_ORDER).annotate(is_done=Exists(current))
        rows = front.values_list("external_id", "id", "earlier_splits", "suggestion__split", "is_done")
        wanted = {
            name: (review, len(splits))
            for name, review, splits, split, is_done in rows[
                : AHEAD_WHEN_ORDERING if project.uncertain_first else AHEAD
            ]
            if not is_done or split != len(splits)
        }
        records = {
            record.id: record
            for batch in batches([review for review, _ in wanted.values()])
            for record in load_records(project, project.readings.none(), project.reviews.filter(id__in=batch))
        }
    return {Document(records[name]): place for name, place in wanted.items()}


def _held_out(
    project: Project, documents: Sequence[Document], used: Mapping[str, Version]
) -> Iterator[tuple[Sequence[Document], list[Prediction]]]:
    """The versions in use know these texts' labels, so their configurations are trained again without them."""
    if not documents:
        return
    labelled, toolkits = load_labelled(project), Toolkits()
    questions = all_questions(labelled.settings.labels)
    examples = list(dict.fromkeys(each for name in used for each in questions[name].affordable(labelled.examples)))
    if not examples:
        return
    keys = np.array([example.document.key for example in examples]), np.array([document.key for document in documents])
    for training, test in holding_out(*keys):
        models = {}
        for name, version in used.items():
            question = questions[name]
            learned = question.affordable([examples[index] for index in training])
            with suppress(TooLittleDataError):
                experiment = Experiment.cross_validating(question, learned)
                learner = question.learner(version.configuration.recipe, toolkits.get(version.configuration, learned))
                model = experiment.fit(learner, experiment.features(learner), range(len(experiment.cases)))
                models[name] = Trained(learner, model)
        held = [documents[index] for index in test]
        for batch in batches(held):
            yield batch, pipeline.predict(batch, models, examples[0].facts)
