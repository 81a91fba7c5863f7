"""Every route, for every role."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotation.models import ApiToken, Reading
from annotation.services import accounts, jobs, projects, snapshots
from models_ml.services import comparing
from models_ml.services import settings as training
from tests.annotation.routes import lowest_roles
from tests.support.study import BED, BED_REVIEW

ROLES = ["anonymous", "outsider", "annotator", "lead", "admin"]
SCORE = {"value": 0.5, "low": None, "high": None, "n": 2, "undefined": None}
CURVE = {"points": [{"reviews": 2, "score": SCORE}], "last_doubling": SCORE, "verdict": "unclear"}
SECRETS = ["7.25", "secret-meta", "secret-id", "other-reader", "secret note", "31337", '"polarity":"negative"']


def routes(patterns=None, parameters=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, names)
        else:
            yield pattern.name, names


@pytest.fixture
def study(make_study):
    other = {"annotator": "other-reader", "rating": 2, "opinions": [BED], "note": "secret note", "seconds": 31337}
    review = {
        "id": "secret-id",
        "text": BED_REVIEW,
        "writer_rating": 7.25,
        "meta": {"k": "secret-meta"},
        "readings": [other],
    }
    study = make_study([review | {"gold": {"rating": 3, "opinions": [BED]}}, review | {"id": "secret-id-2"}])
    jobs.run_queued(study.project)
    return study


def visit_everything(study, client, key="none"):
    reading = Reading.objects.earliest("id")
    values = {"slug": study.slug, "review_id": reading.review_id, "reading_id": reading.id, "key": key}
    values |= {"user_id": study.person("colleague").user.id, "secret": accounts.first_admin_link().split("/")[2]}
    frozen = snapshots.freeze(study.project, "v1")
    jobs.run_queued(study.project)
    values |= {"import_id": study.project.imports.get().id}
    values |= {"page": "opinions", "snapshot_id": frozen.id}
    values |= {"review_number": reading.review_id, "reading_number": reading.id, "kind": "agreement"}
    values |= {"category_id": study.project.categories.earliest("id").id, "token_id": own_token(client)}
    values |= {"import_id": study.project.imports.create(file_names=["a.csv"], state="failed").id}
    values |= {"model": "nb", "language": "en"}
    comparing.compute_tables(study.project)
    training.update_state(study.project, tables=training.stored_tables(study.project) | {"curves": {"nb": CURVE}})
    for name, parameters in sorted(routes(), key=lambda route: route[0] == "sign-out"):
        values["name"] = "nb-learning-curve.svg" if name == "model-download" else "report.html"
        url = reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})
        responses = [client.get(url), client.post(url), client.put(url, {}, content_type="application/json")]
        if name.startswith("api-"):
            responses.append(client.delete(url) if name == "api-token" else client.patch(url, {}, "application/json"))
        yield name, responses


def own_token(client):
    client.post("/tokens/", {"name": "script"})
    return ApiToken.objects.values_list("id", flat=True).last() or 0


def lets_in(response):
    to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/?next=")
    return response.status_code not in (401, 403, 404, 405) and not to_sign_in


@pytest.mark.parametrize("role", ROLES)
def test_each_route_admits_exactly_its_roles(study, make_study, role):
    client, key = Client(), "none"
    if role != "anonymous":
        home = make_study(["Elsewhere."], slug="other") if role in ("outsider", "admin") else study
        person = home.person("visitor", "annotator" if role == "annotator" else "lead")
        accounts.set_admin(person.user, role == "admin")
        client = person.client
        key = client.post(f"/api/v1/projects/{study.slug}/next/").json().get("key", "none")
    admitted = {name for name, responses in visit_everything(study, client, key) if any(map(lets_in, responses))}
    lower = ROLES[: ROLES.index(role) + 1]
    assert admitted == {name for name, lowest in lowest_roles().items() if lowest in lower}


def test_nothing_sent_to_an_annotator_holds_the_writers_rating_or_another_reading(study):
    ann = study.person("ann")
    first = ann.ask(upcoming=True)
    given = first.json()
    responses = [first, ann.put(given, rating=99), ann.put(given, state="draft"), ann.put(given, rating=9)]
    responses += [ann.put(given, version=1), ann.get("", rater="writer"), ann.get("export/", format="jsonl")]
    responses += [response for _, three in visit_everything(study, ann.client, given["key"]) for response in three]
    sent = "\n".join(f"{response.headers} {response.getvalue().decode()}" for response in responses)
    assert BED_REVIEW in sent
    assert [secret for secret in SECRETS if secret in sent] == []
    # The same search does find them where they belong.
    assert [secret for secret in SECRETS if secret not in study.export("jsonl").decode()] == []


def test_metadata_is_shown_only_when_the_lead_chooses(study):
    study.change(shown_meta=["k"])
    assert study.person("ann").next()["meta"] == {"k": "secret-meta"}


def test_users_text_stays_text_on_every_page(make_study):
    evil = "<script>{{ x }}&amp;"
    reading = {
        "annotator": evil,
        "rating": 2,
        "note": evil,
        "opinions": [{"target": [0, 20], "category": evil, "polarity": evil}],
    }
    review = {
        "id": evil,
        "text": evil,
        "meta": {evil: evil, "items": 1},
        "readings": [reading, reading | {"annotator": "b"}],
    }
    study = make_study([review])
    study.change(name=evil, description=evil)
    projects.set_guidelines(study.project, f"{evil} [link](javascript:alert(1))")
    jobs.run_queued(study.project)
    lead = study.person(evil, "lead")
    accounts.set_admin(lead.user, True)
    pages = {
        name: get.getvalue().decode()
        for name, (get, *_) in visit_everything(study, lead.client)
        if "html" in get["Content-Type"]
    }
    assert [name for name, page in pages.items() if re.search(r'<script>|href="javascript', page)] == []
    for name in (
        "dashboard",
        "reviews",
        "review",
        "history",
        "notes",
        "progress",
        "export",
        "categories",
        "annotate",
        "details",
        "download",
        "adjudicate",
    ):
        assert pages[name].count("&lt;script&gt;{{ x }}&amp;amp;") >= 3, name
    assert "default-src 'self'" in Client().get("/sign-in/")["Content-Security-Policy"]
