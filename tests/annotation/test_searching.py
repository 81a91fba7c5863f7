import random

import pytest
from django.db import connection

from annotation.models import Job
from annotation.services import erasure, jobs, searching
from annotation.services.browsing import ReviewFilter, find_reviews
from tests.support.study import jsonl, load


@pytest.fixture
def sqlite(db):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has the index.")


def index():
    searching.queue_indexing()
    for job in Job.objects.filter(kind=searching.INDEXING_JOB):
        jobs.run(job.id)


def found(study, words):
    return [review.external_id for review in find_reviews(study.project, ReviewFilter(search=words))]


def uses_index(study):
    return "MATCH" in str(find_reviews(study.project, ReviewFilter(search="words")).query)


def indexed_pages():
    with connection.cursor() as cursor:
        cursor.execute("SELECT block FROM annotation_review_search_data")
        return b"".join(block for (block,) in cursor.fetchall())


def test_any_piece_of_text_is_found_in_any_case_with_the_index_and_without(make_study):
    chance = random.Random(0)
    pieces = [*"abAB éÉжЖ房😀\"'%_*\\(-\n", "OR", " NEAR", "e\u0301"]
    texts = ["x" + "".join(chance.choices(pieces, k=40)) for _ in range(60)]
    study = make_study(texts)
    make_study(texts, slug="other")
    asked = ["r12", "absent", *(text[start : start + chance.randint(1, 6)] for text in texts for start in (3, 20))]
    wanted = [
        [f"r{n}" for n, text in enumerate(texts, 1) if words.lower() in text.lower() or words == f"r{n}"]
        for words in asked
    ]
    assert [found(study, words) for words in asked] == wanted
    index()
    assert uses_index(study) == (connection.vendor == "sqlite")
    assert [found(study, words) for words in asked] == wanted


def test_a_turkish_capital_is_found(sqlite, make_study):
    study = make_study(["İçi sıcak.", "Dışı soğuk."])
    index()
    assert (found(study, "içi"), found(study, "DIŞI")) == (["r1"], ["r2"])


def test_reviews_that_the_index_lacks_are_found_too(sqlite, study):
    index()
    load(jsonl({"id": "late", "text": "Lovely late one."}), "more.jsonl")
    assert (uses_index(study), found(study, "lovely")) == (False, ["r1", "late"])
    index()
    assert (uses_index(study), found(study, "lovely")) == (True, ["r1", "late"])
    searching.queue_indexing()
    assert not Job.objects.filter(kind=searching.INDEXING_JOB).exists()


def test_an_erased_review_leaves_the_index(sqlite, make_study):
    study = make_study(["Lovely view.", "Lovely 房间里."])
    index()
    assert "房间里".encode() in indexed_pages()
    erasure.erase(study.project, study.project.reviews.get(external_id="r2").id, "r2")
    assert "房间里".encode() not in indexed_pages()
    assert found(study, "lovely") == ["r1"]
    index()
    assert (uses_index(study), found(study, "lovely")) == (True, ["r1"])
