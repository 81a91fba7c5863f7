import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotation.models import Link, Project, User
from annotation.services import accounts

PASSWORD = {"password": "quiet-harbour-42", "again": "quiet-harbour-42"}


def link_in(response):
    return re.search(r"/link/[\w-]+/", response.text)[0]


def can_sign_in(name, password=PASSWORD["password"]):
    return Client().post("/sign-in/", {"username": name, "password": password}).status_code == 302


@pytest.fixture
def admin(db):
    client = Client()
    client.post(accounts.first_admin_link(), {"username": "Root", **PASSWORD})
    return client


def test_the_first_admins_link_works_once(db):
    link = accounts.first_admin_link()
    assert "too short" in Client().post(link, {"username": "root", "password": "a", "again": "a"}).text
    assert "reserved" in Client().post(link, {"username": "writer", **PASSWORD}).text
    assert not accounts.admin_exists()
    Client().post(link, {"username": "Root", **PASSWORD})
    assert accounts.admin_exists()
    assert can_sign_in("root")
    assert Client().post(link, {"username": "other", **PASSWORD}).status_code == 404


@pytest.mark.parametrize(
    ("preset", "tasks", "categories", "words"),
    [
        ("hotels", (True, False), 0, "choose this hotel"),
        ("books", (False, True), 7, "Target"),
        ("blank", (True, True), 0, "Target"),
    ],
)
def test_presets(admin, preset, tasks, categories, words):
    for _ in range(2):
        admin.post("/new-project/", {"name": "Hôtels 2", "preset": preset, "language": "FR", "readers_per_review": 2})
    project = Project.objects.get(slug="hôtels-2-2")
    assert ((project.rates, project.marks_opinions), project.categories.count(), project.language) == (
        tasks,
        categories,
        "fr",
    )
    assert words in admin.get("/projects/hôtels-2/annotate/").text


def test_an_invitation_sets_a_password_once_and_expires(study):
    lead = study.lead()
    link = link_in(lead.post("people/", username="ann", role="annotator"))
    assert link.split("/")[2] not in Link.objects.get().digest
    assert Client().get(link).status_code == Client().get(link).status_code == 200
    Client().post(link, PASSWORD)
    assert can_sign_in("ann")
    assert Client().get(link).status_code == 404
    late = link_in(lead.post("people/", username="bob", role="annotator"))
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Client().get(late).status_code == 404


@pytest.mark.parametrize("victim", ["has a password", "is invited elsewhere", "is an admin"])
def test_a_lead_cannot_take_over_an_account(study, make_study, victim):
    user = accounts.get_or_create_user("vic")
    if victim == "has a password":
        Client().post(accounts.invitation_link(user), PASSWORD)
    elif victim == "is an admin":
        accounts.set_admin(user, True)
    else:
        make_study(["Secret."], slug="other").person("vic", "lead")
    lead = study.lead()
    assert "already has the username" in lead.post("people/", username="Vic", role="annotator").text
    assert not study.project.memberships.filter(user=user).exists()
    assert "/link/" not in lead.post("people/", username="vic", role="annotator", existing="vic").text
    assert lead.post(f"people/{user.id}/", action="invite").status_code == 403


def test_a_leads_link_dies_when_its_account_becomes_an_admin(study, admin):
    link = link_in(study.lead().post("people/", username="ann", role="annotator"))
    admin.post(f"/accounts/{User.objects.get(username='ann').id}/", {"action": "promote"})
    assert Client().get(link).status_code == 404


def test_an_admin_resets_a_password_and_a_person_changes_theirs(study, admin):
    ann = study.person("ann")
    browser = Client()
    browser.post(link_in(admin.post(f"/accounts/{ann.user.id}/", {"action": "invite"}, follow=True)), PASSWORD)
    assert ann.ask().status_code == 401  # The reset ended the earlier login.
    new = "other-harbour-43"
    browser.post("/password/", {"old_password": PASSWORD["password"], "new_password1": new, "new_password2": new})
    assert (can_sign_in("ann"), can_sign_in("ann", new)) == (False, True)


@pytest.mark.parametrize("how", ["remove", "deactivate"])
def test_readings_outlive_their_annotator_and_leases_do_not(make_study, admin, how):
    study = make_study(["One.", "Two."], readers_per_review=1)
    ann = study.person("ann")
    ann.submit()
    ann.next()
    admin.post(study.url(f"people/{ann.user.id}/") if how == "remove" else f"/accounts/{ann.user.id}/", {"action": how})
    assert ann.ask().status_code in (401, 404)
    study.person("bob").read_all()
    assert sorted(reading["annotator"] for reading in study.readings()) == ["ann", "bob"]


def test_nobody_locks_themselves_out(study, admin):
    lead = study.lead()
    assert "Another lead" in lead.post(f"people/{lead.user.id}/", action="remove").text
    admin.post(f"/accounts/{User.objects.get(username='Root').id}/", {"action": "demote"})
    assert accounts.admin_exists()
