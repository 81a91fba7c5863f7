import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.installation import Installation
from tests.support.study import Study

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    if os.environ.get("TEST_DATABASE_URL"):  # The second run, on PostgreSQL.
        items[:] = [
            item
            for item in items
            if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db")
        ]


@pytest.fixture
def make_study(db):
    return Study.create


@pytest.fixture
def study(make_study):
    """Three unread reviews, to be rated and marked by three readers each."""
    return make_study(["Lovely view. The bed was hard.", "Rude staff.", "A fine stay."])


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)
