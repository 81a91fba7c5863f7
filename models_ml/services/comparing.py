"""The papers' tables for a project: for the Models pages, and for `readerly evaluate`."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.errors import InvalidInputError, quoted
from annotation.models import Project
from annotation.names import WRITER, name_key
from annotation.services import jobs
from annotation.services.loading import annotator_names
from annotation.services.locks import lock_project
from models_ml import catalogue
from models_ml.catalogue import CONSENSUS
from models_ml.evaluation import configurations
from models_ml.evaluation.label_sources import compare_sources
from models_ml.evaluation.learning_curve import learning_curve
from models_ml.evaluation.trials import Experiment
from models_ml.progress import SILENT, Progress
from models_ml.questions import TooLittleDataError, all_questions, rating_question
from models_ml.services.loading import Toolkits, configure, load_labelled
from models_ml.services.settings import update_state

_COMPARED = (catalogue.RATING, catalogue.TARGETS, catalogue.POLARITY)


def evaluate(
    project: Project,
    model: str,
    *,
    test: Project | None = None,
    encoder: str | None = None,
    labels: str = CONSENSUS,
    published: bool = True,
    progress: Progress = SILENT,
) -> dict[str, Any]:
    """With no `encoder` given, the project's own, if it has one."""
    labelled = load_labelled(project, labels := _source(project, labels))
    question = all_questions(labels)[catalogue.RATING if model == catalogue.LEXICON else model]
    if test is None:
        experiment = Experiment.cross_validating(question, labelled.examples, learns=model != catalogue.LEXICON)
    else:
        experiment = Experiment.testing(question, labelled.examples, load_labelled(test, labels).examples)
    examples = experiment.examples
    encoder = "" if model == catalogue.LEXICON else labelled.settings.encoder if encoder is None else encoder
    configuration = configure(project, examples, encoder)
    encoding = 0.5 if configuration.encoder else 0
    toolkit = Toolkits().get(configuration, examples, progress.part(0, encoding))
    rest = progress.part(encoding, 1, "Evaluating")
    report = configurations.evaluate(model, experiment, toolkit, rest, published=published)
    return report | {"settings": configuration}


def compute_tables(project: Project) -> None:
    with transaction.atomic():
        update_state(lock_project(project.id), tables_are_outdated=False)
    labelled, progress = load_labelled(project), Progress(jobs.report_progress)
    questions, wanted = (
        all_questions(labelled.settings.labels),
        catalogue.models_of(project.rates, project.marks_opinions),
    )
    samples = {name: questions[name].affordable(labelled.examples) for name in _COMPARED if name in wanted}
    examples = list(dict.fromkeys(example for sample in samples.values() for example in sample))
    tables: dict[str, Any] = {"configurations": {}, "curves": {}, "sources": None}
    toolkit = Toolkits().get(configure(project, examples, labelled.settings.encoder), examples, progress.part(0, 0))
    if project.rates:
        rated = rating_question().affordable(labelled.examples)
        tables["sources"] = compare_sources(rated, toolkit, progress.part(0, 0.1, "Comparing sources of labels"))
    for (name, sample), part in progress.part(0.1, 1).each(list(samples.items())):
        question = questions[name]
        with suppress(TooLittleDataError):
            experiment, part = Experiment.cross_validating(question, sample), part.part(0, 1, question.title)
            tables["configurations"][name] = configurations.evaluate(name, experiment, toolkit, part.part(0, 0.8))
            tables["curves"][name] = learning_curve(experiment, question.default(toolkit), part.part(0.8, 1))
    with transaction.atomic():
        lock_project(project.id)
        jobs.stop_if_cancelled()
        update_state(project, tables=tables, tables_at=timezone.now(), tables_answers=labelled.seen["seen_answers"])


def _source(project: Project, labels: str) -> str:
    names = [CONSENSUS, WRITER, *annotator_names(project.readings.filter(counts=True))]
    for name in names:
        if name_key(name) == name_key(labels):
            return name
    raise InvalidInputError(f"{quoted(labels)} is not all, writer or a reader of this project", "labels")
