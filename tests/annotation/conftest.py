import pytest

from annotation.services import jobs
from models_ml.services import loading


@pytest.fixture
def quick_training(monkeypatch):
    """No tagger, and no heartbeat, which cannot see a test's uncommitted job and would cancel one that is slow."""
    monkeypatch.setattr(loading, "installed_taggers", dict)
    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 600)
