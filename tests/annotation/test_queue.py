import random
from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from annotation.models import Reading
from annotation.services import progress
from tests.support.study import jsonl, load


def texts(count):
    return [f"Review number {number}." for number in range(count)]


def let_leases_run_out():
    Reading.objects.exclude(lease_until=None).update(lease_until=timezone.now() - timedelta(seconds=1))


def take_turns(people):
    while sum(bool(person.submit(given)) for person in people if (given := person.next())):
        pass


def readers(study):
    return [sorted(reading["annotator"] for reading in record["readings"]) for record in study.records()]


def test_the_same_review_until_it_is_submitted_or_skipped(study):
    ann = study.person("ann")
    first = ann.next()
    assert ann.next() == first
    ann.submit(first, state="skipped", rating=None)
    assert len({given["text"] for given in [first, *ann.read_all()]}) == 3
    assert ann.ask().status_code == 204


def test_a_lease_holds_a_slot_and_a_skip_frees_it(make_study):
    study = make_study(["Only one."], readers_per_review=1)
    ann, bob = study.person("ann"), study.person("bob")
    given = ann.next()
    assert bob.next() is None
    ann.submit(given, state="skipped")
    assert bob.next()["text"] == "Only one."


@pytest.mark.parametrize(("bob_submits", "kinds"), [(True, ["surplus", "study"]), (False, ["study"])])
def test_someone_who_left_keeps_their_work(make_study, bob_submits, kinds):
    study = make_study(["Only one."], readers_per_review=1)
    ann, bob = study.person("ann"), study.person("bob")
    given = ann.next()
    let_leases_run_out()
    taken = bob.next()
    if bob_submits:
        bob.submit(taken)
    else:
        let_leases_run_out()
    ann.submit(given)
    assert [reading["kind"] for reading in study.readings(everything=True)] == kinds
    assert len(study.readings()) == 1


def test_begun_work_comes_back_even_when_its_review_is_full(make_study):
    study = make_study(["Only one."], readers_per_review=1)
    ann = study.person("ann")
    ann.submit(state="draft", rating=2)
    let_leases_run_out()
    study.person("bob").submit()
    assert ann.next()["reading"]["rating"] == 2


def test_the_queue_is_shuffled_and_finishes_reviews_first(make_study):
    study = make_study(texts(30), readers_per_review=2)
    begun = [study.person("ann").submit()["text"] for _ in range(10)]
    assert begun not in (texts(10), texts(30)[:-11:-1])
    assert {study.person("bob").submit()["text"] for _ in range(10)} == set(begun)


def test_people_in_lockstep_still_meet_every_colleague(make_study):
    study = make_study(texts(120), readers_per_review=2)
    take_turns([study.person(name) for name in "abcd"])
    pairs = Counter(map(tuple, readers(study)))
    assert set(pairs) == set(combinations("abcd", 2))
    assert max(pairs.values()) - min(pairs.values()) <= 8


def test_the_upcoming_review_is_the_next_one(study):
    ann = study.person("ann")
    given = ann.next(upcoming=True)
    assert ann.next(upcoming=True) == given
    ann.submit(given)
    assert ann.next()["key"] == given["upcoming"]["key"] != given["key"]


def test_a_prefetched_review_yields_to_someone_without_work(make_study):
    study = make_study(texts(2), readers_per_review=1)
    ann, bob = study.person("ann"), study.person("bob")
    given = ann.next(upcoming=True)
    assert bob.next()["text"] == given["upcoming"]["text"]
    assert ann.next(upcoming=True)["upcoming"] is None
    assert study.person("cy").next() is None


def test_a_prefetched_review_that_is_begun_does_not_yield(make_study):
    study = make_study(texts(2), readers_per_review=1)
    ann = study.person("ann")
    ann.submit(ann.next(upcoming=True)["upcoming"], state="draft")
    assert study.person("bob").next() is None


def test_everyone_reads_everything(make_study):
    study = make_study(texts(4), assignment="everyone", readers_per_review=1)
    people = [study.person(name) for name in "abcde"]
    people[0].read_all()
    assert progress.project_progress(study.project) == progress.Progress(4, 0, 4, 20)
    take_turns(people)
    assert readers(study) == [list("abcde")] * 4


def test_a_share_gets_several_readers_and_keeps_them_when_more_arrive(make_study):
    study = make_study(texts(20), assignment="share", shared_percent=25)
    people = [study.person(name) for name in "abcd"]
    take_turns(people)
    assert Counter(map(len, readers(study))) == {3: 5, 1: 15}
    load(jsonl(*({"text": f"Later {number}."} for number in range(20))), "more.jsonl")
    take_turns(people)
    assert Counter(map(len, readers(study))) == {3: 10, 1: 30}


def test_a_higher_cap_reopens_reviews(make_study):
    study = make_study(texts(2), readers_per_review=1)
    study.person("ann").read_all()
    study.change(readers_per_review=2)
    assert len(study.person("bob").read_all()) == 2


def test_quotas(make_study):
    study = make_study(texts(6), quota=2)
    ann, bob = study.person("ann"), study.person("bob")
    study.lead().post(f"people/{bob.user.id}/", action="quota", quota=3)
    ann.submit(state="skipped")
    ann.submit()
    assert ann.next(upcoming=True)["upcoming"] is None
    assert (len(ann.read_all()), len(bob.read_all())) == (1, 3)


def test_a_pause_stops_new_work_but_takes_what_is_open(study):
    ann, lead = study.person("ann"), study.lead()
    given = ann.next()
    lead.post("progress/pause/", action="pause")
    assert ann.ask().status_code == 409
    ann.submit(given)
    lead.post("progress/pause/", action="resume")
    assert len(ann.read_all()) == 2


def test_annotation_waits_for_categories(make_study):
    response = make_study(["Fine."], category_names=()).person("ann").ask()
    assert response.status_code == 409
    assert "no categories" in response.json()["detail"]


@pytest.mark.parametrize("seed", range(4))
def test_slots_stay_right_whatever_people_do(make_study, seed):
    study = make_study(texts(8), readers_per_review=2)
    chance, lead = random.Random(seed), study.lead()
    people = [study.person(name) for name in "abcde"]
    held = []
    for _ in range(120):
        draw = chance.random()
        if draw < 0.08:
            let_leases_run_out()
        elif draw < 0.1:
            lead.post("reviews/send-back/")
        elif draw < 0.5 or not held:
            person = chance.choice(people)
            if given := person.next(upcoming=True):
                held += [(person, one) for one in (given, given["upcoming"]) if one]
        else:
            person, given = held.pop(chance.randrange(len(held)))
            assert person.put(given, state=chance.choice(["submitted", "draft", "skipped"])).status_code in (200, 409)
        for review in study.project.reviews.prefetch_related("readings"):
            holders = {r.annotator_id for r in review.readings.all() if r.counts or r.lease_until}
            assert review.slots_taken == len(holders) <= 2
        assert progress.project_progress(study.project).filled_slots == Reading.objects.filter(counts=True).count()


@pytest.mark.parametrize("how", ["skip", "higher cap"])
def test_surplus_takes_a_slot_that_is_free_after_all(make_study, how):
    study = make_study(["Only one."], readers_per_review=1)
    ann, bob = study.person("ann"), study.person("bob")
    late = ann.next()
    let_leases_run_out()
    taken = bob.next()
    ann.submit(late)
    assert study.readings() == []
    if how == "skip":
        bob.submit(taken, state="skipped")
    else:
        study.change(readers_per_review=2)
    assert (readers(study), study.person("cy").next()) == ([["ann"]], None)


def test_a_skip_leaves_nothing_to_wait_for_where_everyone_reads(make_study):
    study = make_study(texts(2), assignment="everyone")
    ann = study.person("ann")
    ann.submit(state="skipped")
    ann.read_all()
    assert progress.project_progress(study.project) == progress.Progress(2, 2, 1, 1)
