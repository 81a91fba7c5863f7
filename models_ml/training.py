"""Retraining and using a project's naive Bayes model. Only workers and commands import this."""

from typing import Any

from django.db import transaction

from annotation.models import Project
from annotation.services.locks import lock_project
from models_ml.apps import NAIVE_BAYES
from models_ml.classifiers.naive_bayes import NaiveBayes
from models_ml.evaluation import Dataset, TooLittleDataError, cross_validate, telling_words, train_and_test
from models_ml.labels import load_labels


def evaluate(project: Project, test_project: Project | None = None) -> dict[str, Any]:
    labels = load_labels(project)
    if test_project is None:
        return cross_validate(Dataset(labels.examples)) | {"ties": labels.ties}
    test = load_labels(test_project)
    return train_and_test(Dataset(labels.examples), Dataset(test.examples)) | {"ties": test.ties}


def retrain(project: Project) -> None:
    labels = load_labels(project)
    data = Dataset(labels.examples)
    result: dict[str, Any]
    try:
        model = data.train()
        scores = cross_validate(data) | {"ties": labels.ties, "telling_words": telling_words(model)}
        result = {"scores": scores, "parameters": model}
    except TooLittleDataError as error:
        result = {"problem": str(error)}
    runs = project.training_runs.filter(model=NAIVE_BAYES)
    with transaction.atomic():
        lock_project(project.id)
        if runs.filter(revision__gte=labels.project.revision).exists():
            return
        runs.filter(scores__isnull=True).delete()
        if "parameters" in result:
            runs.filter(parameters__isnull=False).update(parameters=None)
        project.training_runs.create(model=NAIVE_BAYES, revision=labels.project.revision, **result)


def current_model(project: Project) -> NaiveBayes:
    """Trained first if no worker has seen the latest readings."""
    runs = project.training_runs.filter(model=NAIVE_BAYES).order_by("-revision")
    if not runs.filter(revision=project.revision).exists():
        retrain(project)
    parameters = runs.filter(parameters__isnull=False).values_list("parameters", flat=True).first()
    if parameters is None:
        raise TooLittleDataError(runs[0].problem)
    return NaiveBayes(**parameters)
