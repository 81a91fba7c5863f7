import pytest

from annotation.services import jobs
from models_ml.services import loading
from tests.support.labelled import labelled_reviews


@pytest.fixture(autouse=True)
def no_tagger(monkeypatch):
    """As in a base install. test_extras.py has the real one."""
    monkeypatch.setattr(loading, "installed_taggers", dict)


@pytest.fixture
def trained(make_study):
    study = make_study(labelled_reviews(30))
    jobs.run_queued(study.project)
    return study
