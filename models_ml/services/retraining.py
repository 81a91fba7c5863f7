"""A run: every model is scored and trained on one moment of the project, and all are stored together or none."""

import hashlib
import logging
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from annotation.errors import ReaderlyError
from annotation.models import Project
from annotation.services import jobs
from annotation.services.locks import lock_project
from models_ml import catalogue, packing
from models_ml.apps import TABLES_JOB, TRAINING_JOB
from models_ml.catalogue import Configuration
from models_ml.evaluation import mistakes
from models_ml.evaluation.trials import Experiment
from models_ml.models import Version
from models_ml.progress import SILENT, Progress
from models_ml.questions import TooLittleDataError, all_questions
from models_ml.services import versions
from models_ml.services.loading import Labelled, Toolkits, configure, load_labelled, narrowed
from models_ml.services.settings import change_settings, changes_until_due, state_of, update_state
from models_ml.text.documents import pack_keys
from models_ml.text.encoder import full_name, load_encoder

logger = logging.getLogger(__name__)

# The tables cost ten times a run, so they follow by themselves only in a small study that has grown by a quarter.
TABLES_FOLLOW_UP_TO = 3000
TABLES_GROWTH = 1.25


def retrain_if_due(project: Project) -> None:
    if changes_until_due(project) == 0:
        try:
            retrain(project, Progress(jobs.report_progress))
        except ReaderlyError as error:  # It is on record, and the page shows it.
            logger.warning("The models of %s were not retrained: %s", project.slug, error)


def retrain_now(project: Project, changes: dict[str, str], progress: Progress) -> None:
    """In this process, after changing these settings. An encoder that does not load changes nothing."""
    if encoder := full_name(changes.get("encoder", "")):
        load_encoder(encoder)
    with transaction.atomic():
        change_settings(project, None, **changes | ({"encoder": encoder} if "encoder" in changes else {}))
        jobs.cancel(project, TRAINING_JOB)  # A worker would do the same again.
        update_state(project, asked=1)
    retrain(project, progress)


def retrain(project: Project, progress: Progress = SILENT) -> None:
    asked = state_of(project).asked
    labelled = load_labelled(project)
    run = _Run(labelled, is_asked_for=asked > 0)
    answered = {"asked": Greatest(F("asked") - asked, 0), **labelled.seen}
    try:
        run.train(progress)
    except (jobs.JobCancelledError, DatabaseError):
        raise
    except Exception as error:
        with transaction.atomic():
            failure = str(error) if isinstance(error, ReaderlyError) else f"{type(error).__name__}: {error}"
            update_state(lock_project(project.id), failure=failure, **answered)
        raise
    with transaction.atomic():
        project = lock_project(project.id)
        jobs.stop_if_cancelled()
        if project.model_versions.filter(revision__gt=labelled.project.revision).exists():
            return  # A command and a worker ran together, and the other saw more.
        for version, adopt in run.trained:
            versions.add(project, version, adopt=adopt)
        update_state(project, problems=run.problems, failure="", **answered)
        if run.trained:
            versions.refresh_suggestions(project)
            _refresh_tables(labelled)


def _refresh_tables(labelled: Labelled) -> None:
    state, answers = state_of(labelled.project), labelled.seen["seen_answers"]
    is_due = state.tables_at is None or state.tables_are_outdated or answers >= TABLES_GROWTH * state.tables_answers
    if is_due and len(labelled.examples) <= TABLES_FOLLOW_UP_TO:
        jobs.request(labelled.project, TABLES_JOB)


@dataclass
class _Run:
    labelled: Labelled
    is_asked_for: bool
    trained: list[tuple[Version, bool]] = field(default_factory=list)  # Each with whether to put it in use.
    problems: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._toolkits, self._started = Toolkits(), timezone.now()

    def train(self, progress: Progress) -> None:
        project, settings, examples = self.labelled.project, self.labelled.settings, self.labelled.examples
        experiments = []
        for name, question in all_questions(settings.labels).items():
            if name in catalogue.models_of(project.rates, project.marks_opinions):
                try:
                    experiments.append(Experiment.cross_validating(question, question.affordable(examples)))
                except TooLittleDataError as error:
                    self.problems[name] = str(error)
        if not experiments:
            return
        progress.part(0, 0, "Loading the encoder" if settings.encoder else "Reading the reviews")
        learned = [example for experiment in experiments for example in experiment.examples]
        everything = configure(project, learned, settings.encoder)
        encoding = 0.5 if everything.encoder else 0
        self._toolkits.get(everything, learned, progress.part(0, encoding))
        in_use = versions.in_use(project)
        for experiment, part in progress.part(encoding, 1).each(experiments):
            question = experiment.question
            wanted = narrowed(everything, question, settings.recipe)
            self._train_one(experiment, wanted, in_use.get(question.name), part.part(0, 1, question.title))

    def _train_one(
        self, experiment: Experiment, wanted: Configuration, used: Version | None, progress: Progress
    ) -> None:
        data = self._data(experiment)
        latest = versions.listed(self.labelled.project).filter(model=experiment.question.name).first()
        if latest and not self.is_asked_for and latest.data == data and latest.configuration == wanted:
            return
        if used is None or used.configuration == wanted:
            self.trained.append((self._version(experiment, wanted, data, progress), True))
            return
        candidate = self._version(experiment, wanted, data, progress.part(0, 0.5))
        try:
            rival = self._version(experiment, used.configuration, data, progress.part(0.5, 1))
        except ReaderlyError:  # Its encoder or tagger is gone, so it cannot be used anyway.
            self.trained.append((candidate, True))
            return
        own, other = candidate.scores["score"].value, rival.scores["score"].value
        is_worse = own is not None and other is not None and own < other
        candidate.scores |= {"rival": rival.scores["score"], "is_worse": is_worse}
        if is_worse and used.data != data:
            self.trained.append((rival, True))  # The better configuration keeps up with the labels.
        self.trained.append((candidate, not is_worse))

    def _version(self, experiment: Experiment, configuration: Configuration, data: Any, progress: Progress) -> Version:
        question, project = experiment.question, self.labelled.project
        toolkit = self._toolkits.get(configuration, experiment.examples, progress.part(0, 0))
        learner = question.learner(configuration.recipe, toolkit)
        features = experiment.features(learner, progress.part(0, 0.2))
        trial = experiment.run(learner, progress.part(0.2, 0.85), features)
        progress.report(0.85)
        model = experiment.fit(learner, features, range(len(experiment.cases)))
        scores: dict[str, Any] = {"measure": question.measure, "method": experiment.method, "score": trial.score()}
        scores["human_agreement"] = experiment.human_agreement()
        if question.measure == "accuracy":
            scores["majority"] = experiment.majority().score()
        if question.name == catalogue.RATING:
            scores["rating_error"] = trial.rating_error()
        return Version(
            model=question.name,
            trained_at=self._started,
            revision=project.revision,
            edition=project.edition,
            settings=configuration,
            data=data,
            scores=scores,
            parameters=packing.pack(model),
            texts=pack_keys(example.document for example in experiment.examples),
            errors=mistakes.errors(trial),
            disputes=mistakes.disputes(trial),
        )

    def _data(self, experiment: Experiment) -> dict[str, Any]:
        question, examples, cases = experiment.question, experiment.examples, experiment.cases
        labelled = list(filter(question.has_labels, self.labelled.examples))
        digest = hashlib.sha256()
        for example, place, label in cases:
            marks = (
                sorted(label) if isinstance(label, frozenset) else label and [str(label), getattr(label, "rating", 0)]
            )
            digest.update(
                msgspec.json.encode([example.record.id, place.passage.span, place.target, place.category, marks])
            )
        return {
            "labels": self.labelled.settings.labels,
            "reviews": len(examples),
            "sampled_from": len(labelled) if len(question.affordable(labelled)) < len(labelled) else None,
            "readings": sum(len(example.readings) for example in examples),
            "with_gold": sum(example.record.gold is not None for example in examples),
            "suggested": sum(example.was_suggested for example in examples),
            "cases": len(cases),
            "ties": sum(case.label is None for case in cases),
            "digest": digest.hexdigest(),
        }
