from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F, Value
from django.db.models.lookups import In
from django.utils import timezone

from annotation.models import Job, Project, Reading, Review
from annotation.prepared import insert, prepared, prepared_update, update
from tests.support.study import BED

AWKWARD = "100% 'sure' %s ? \\"


def leased_until(project, moment):
    return Reading.objects.filter(project=project, lease_until__gt=moment).select_related("review").order_by("id")


def among(ids):
    return Review.objects.filter(In(F("id"), ids)).order_by("id").values_list("external_id", "sentences")


def fields_of(row):
    return {field.name: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_it_gives_the_orms_rows_for_each_argument(make_study):
    studies = [make_study(["Lovely view. The bed was hard.\0"], slug=slug) for slug in ("one", "two")]
    for study in studies:
        ann = study.person("ann")
        assert ann.put(ann.next(), state="draft", opinions=[BED]).status_code == 200
    quick = prepared(leased_until)
    for study in studies:
        for minutes, count in [(29, 1), (31, 0)]:
            arguments = study.project, timezone.now() + timedelta(minutes=minutes)
            found = [(fields_of(row), fields_of(row.review)) for row in quick(*arguments)]
            assert found == [(fields_of(row), fields_of(row.review)) for row in leased_until(*arguments)]
            assert len(found) == count


def test_a_list_may_have_any_length(study):
    ids = list(Review.objects.values_list("id", flat=True))
    for chosen in (ids, ids[:1], ids[1:], ids[2:], [ids[0], ids[0]]):
        assert prepared(among)(chosen) == list(among(chosen))


def test_text_stays_text_as_a_constant_and_as_an_argument(study):
    rename = prepared_update(lambda pk, name: (Project.objects.filter(id=pk), {"name": name}))
    assert (rename(study.project.id, AWKWARD), rename(0, "none")) == (1, 0)
    named = prepared(lambda name: Project.objects.filter(name=name).annotate(same=Value(AWKWARD)).values_list("same"))
    assert (named(AWKWARD), named("' OR 1=1 --")) == ([(AWKWARD,)], [])


def test_a_time_cannot_be_frozen_into_a_query(db):
    with pytest.raises(TypeError, match="argument"):
        prepared(lambda: Job.objects.filter(send_at__lt=timezone.now()))()


@pytest.mark.django_db(transaction=True)
def test_threads_do_not_get_each_others_arguments(study):
    quick, reviews = prepared(among), list(Review.objects.all())

    def names_found(review):
        try:
            return {quick([review.id])[0][0] for _ in range(300)}
        finally:
            connection.close()

    with ThreadPoolExecutor(len(reviews)) as pool:
        assert list(pool.map(names_found, reviews)) == [{review.external_id} for review in reviews]


def test_insert_and_update_store_what_save_would(study):
    job, twin = (Job(project=study.project, kind="new", send_at=timezone.now(), error="a\0b") for _ in range(2))
    insert(job)
    assert fields_of(Job.objects.get(id=job.id)) == fields_of(job)
    insert(twin, unless_present=True)
    assert (twin.id, Job.objects.filter(kind="new").count()) == (None, 1)
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(twin)
    job.error, job.step = "c\0d", "not asked for"
    update(job, ["error"])
    assert Job.objects.values_list("error", "step").get(id=job.id) == ("c\0d", "")
