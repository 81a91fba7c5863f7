from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from annotation.services import accounts
from tests.support.searching import places_holding

RIGHT = "quiet-harbour-42"


@pytest.fixture
def ann(study):
    person = study.person("ann")
    accounts.use_link(accounts.find_link(accounts.invitation_link(person.user).split("/")[2]), password=RIGHT)
    return person.user


def attempt(password, name="ann", address="192.0.2.1", **headers):
    """The addresses are only what the test client claims; nothing is sent."""
    data = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/sign-in/", data, headers=headers).status_code


def test_ten_failures_pause_that_name_at_that_address_for_a_while(ann):
    spellings = ["ann", "ANN", "Ann", "ａnn", " ann"] * 2
    assert [attempt("wrong", name, User_Agent=str(n)) for n, name in enumerate(spellings)] == [200] * 9 + [429]
    assert attempt(RIGHT) == attempt(RIGHT, X_Forwarded_For="192.0.2.9") == 429
    assert (attempt("wrong", "bob"), attempt(RIGHT, address="192.0.2.2")) == (200, 302)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    assert attempt("wrong") == 429  # Which does not make the pause longer.
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=2))
    assert attempt(RIGHT) == 302


def test_behind_a_proxy_only_the_address_that_it_adds_counts(ann, settings):
    settings.PROXIES = 1
    for number in range(10):
        attempt("wrong", address="127.0.0.1", X_Forwarded_For=f"192.0.2.{number}, 2001:db8::{number}")
    assert attempt(RIGHT, address="127.0.0.1", X_Forwarded_For="2001:db8::ffff") == 429
    assert attempt(RIGHT, address="127.0.0.1", X_Forwarded_For="192.0.2.1") == 302
    assert attempt(RIGHT, address="127.0.0.1", X_Forwarded_For="nonsense") == 302


def test_a_link_ends_the_pause_and_nothing_typed_is_stored(ann):
    for _ in range(10):
        attempt("a-guess")
    attempt("x", name=RIGHT)
    assert places_holding("a-guess", RIGHT) == set()
    Client(REMOTE_ADDR="192.0.2.1").post(accounts.invitation_link(ann), {"password": RIGHT, "again": RIGHT})
    assert attempt(RIGHT) == 302
