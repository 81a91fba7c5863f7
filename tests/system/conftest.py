import pytest

from tests.support.installation import postgresql


@pytest.fixture
def postgres_url():
    with postgresql() as url:
        yield url
