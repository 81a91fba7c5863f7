import pytest

from models_ml.services import loading


@pytest.fixture
def quick_training(monkeypatch):
    """As in a base install, without a tagger."""
    monkeypatch.setattr(loading, "installed_taggers", dict)
