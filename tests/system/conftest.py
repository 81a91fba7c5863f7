import pytest

from tests.support.installation import PostgreSQL


@pytest.fixture
def postgres_url():
    with PostgreSQL() as server:
        yield server.url
