import pytest
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from annotation.models import Project, Reading, Review, User


@pytest.fixture
def reading(study):
    study.person("ann").submit()
    return Reading.objects.get()


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (Reading, {"rating": 99}),
        (Reading, {"state": "lost"}),
        (Reading, {"kind": "practice"}),
        (Reading, {"rating": None, "opinions": None}),
        (Review, {"external_id": "same"}),
        (Review, {"writer_rating": 4}),
        (Review, {"writer_rating": 7, "writer_low": 1, "writer_high": 5}),
        (Project, {"scale_low": 10}),
        (Project, {"rates": False, "marks_opinions": False}),
        (Project, {"negative_to": 8}),
        (User, {"name_key": "writer"}),
    ],
)
def test_the_database_refuses(reading, model, changes):
    with pytest.raises(IntegrityError), transaction.atomic():
        model.objects.update(**changes)


def test_a_person_cannot_count_twice(reading):
    reading.id, reading.key, reading.round = None, None, 2
    with pytest.raises(IntegrityError):
        reading.save()


@pytest.mark.parametrize("owner", ["annotator", "review", "project"])
def test_what_a_reading_rests_on_cannot_be_deleted(reading, owner):
    with pytest.raises(ProtectedError):
        getattr(reading, owner).delete()
