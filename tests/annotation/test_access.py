"""Every route, for every role."""

import re
from copy import deepcopy

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from lxml import html

from annotation.models import ApiToken, Category, Reading
from annotation.services import accounts, jobs, projects, snapshots
from models_ml.services import comparing
from models_ml.services import settings as training
from tests.annotation.routes import lowest_roles
from tests.support.study import BED, BED_REVIEW
from tests.support.tools import free_port

ROLES = ["anonymous", "outsider", "annotator", "lead", "admin"]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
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
def study(make_study, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"  # Nothing answers there, but its routes are open.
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


def addresses(study, client, key="none", slug=None):
    """Each route's name, its parameters and its address, filled in with the study's own rows."""
    reading = study.project.readings.earliest("id")
    values = {"slug": slug or study.slug, "review_id": reading.review_id, "reading_id": reading.id, "key": key}
    values |= {"user_id": study.person("colleague").user.id, "secret": accounts.first_admin_link().split("/")[2]}
    frozen = snapshots.freeze(study.project, "v1")
    jobs.run_queued(study.project)
    values |= {"page": "opinions", "script": "workbench", "snapshot_id": frozen.id}
    values |= {"review_number": reading.review_id, "reading_number": reading.id, "kind": "agreement"}
    values |= {"category_id": study.project.categories.earliest("id").id, "token_id": own_token(client)}
    values |= {"import_id": study.project.imports.create(file_names=["a.csv"], state="failed").id}
    values |= {"model": "nb", "language": "en"}
    comparing.compute_tables(study.project)
    training.update_state(study.project, tables=training.stored_tables(study.project) | {"curves": {"nb": CURVE}})
    for name, parameters in sorted(routes(), key=lambda route: route[0] == "sign-out"):
        values["name"] = "nb-learning-curve.svg" if name == "model-download" else "report.html"
        yield name, parameters, reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})


def visit(client, method, url, body=""):
    """The response, with `wrote` set. What it changed is taken back, so that no visit spoils the next."""
    wrote = []

    def watch(execute, sql, *rest):
        wrote.append(sql.startswith(("INSERT", "UPDATE", "DELETE")))
        return execute(sql, *rest)

    kind = "application/json" if url.startswith("/api/v1/") else "application/x-www-form-urlencoded"
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        with connection.execute_wrapper(watch):
            response = client.generic(method, url, body, kind)
        response.body, response.wrote = response.getvalue().decode(errors="replace"), any(wrote)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def visit_everything(study, client, key="none", methods=METHODS):
    for name, _, url in addresses(study, client, key):
        yield name, [visit(client, method, url) for method in methods]


def own_token(client):
    client.post("/tokens/", {"name": "script"})
    return ApiToken.objects.values_list("id", flat=True).last() or 0


def turns_away(response):
    to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/?next=")
    return response.status_code in (401, 403) or to_sign_in


def lets_in(response):
    return response.status_code not in (404, 405) and not turns_away(response)


def test_every_route_has_a_stated_rule_and_every_rule_a_route():
    assert sorted(name for name, _ in routes()) == sorted(name for name in lowest_roles() if ":" not in name)


@pytest.mark.parametrize("visitor", [*ROLES, "lead of another project"])
def test_each_method_of_each_route_admits_exactly_its_roles(study, make_study, visitor):
    client, key, role = Client(), "none", visitor if visitor in ROLES else "outsider"
    if visitor != "anonymous":
        home = study if visitor in ("annotator", "lead") else make_study(["Elsewhere."], slug="other")
        person = home.person("visitor", "annotator" if visitor == "annotator" else "lead")
        if visitor in ("outsider", "admin"):
            accounts.remove_member(home.project, person.user)
        accounts.set_admin(person.user, visitor == "admin")
        client = person.client
        key = client.post(f"/api/v1/projects/{study.slug}/next/").json().get("key", "none")
    rules, wrong = lowest_roles(), []
    for name, responses in visit_everything(study, client, key):
        for method, response in zip(METHODS, responses, strict=True):
            if ROLES.index(role) >= ROLES.index(rules.get(f"{name}:{method}", rules[name])):
                is_right = not turns_away(response) or method not in response.get("Allow", method)
            else:
                is_right = not (lets_in(response) or response.wrote or any(word in response.body for word in SECRETS))
            if not is_right:
                wrong.append((name, method, response.status_code))
        if ROLES.index(role) >= ROLES.index(rules[name]) and not any(map(lets_in, responses)):
            wrong.append((name, "no method lets them in"))
    assert wrong == []


def test_an_id_of_another_project_is_not_found(study, make_study):
    """Not even for an admin, whom no role stops first."""
    key = study.person("visitor").next()["key"]
    own = make_study([{"text": "Elsewhere.", "readings": [{"annotator": "b", "rating": 2}]}], slug="other")
    visitor = own.person("visitor", "lead")
    accounts.set_admin(visitor.user, True)
    tried = {
        (name, method): visit(visitor.client, method, url)
        for name, parameters, url in addresses(study, visitor.client, key, slug="other")
        if "slug" in parameters and any(re.search("(_id|_number|key)$", parameter) for parameter in parameters)
        for method in METHODS
    }
    assert len(tried) > 100
    # There, an unknown review only means starting from the front of one's own queue.
    assert all("/other/" in tried.pop(("adjudicate-after", method)).url for method in METHODS)
    assert [call for call, got in tried.items() if got.status_code not in (400, 404, 405) or got.wrote] == []
    assert [call for call, got in tried.items() if any(word in got.body for word in SECRETS)] == []

    reading, category = study.project.readings.earliest("id"), study.project.categories.first()
    before = study.export("jsonl", everything=True), own.export("jsonl"), list(Reading.objects.values("reply"))
    mine = own.project.categories.first().id
    visitor.post("notes/", reading=reading.id, reply="From elsewhere")
    visitor.post(f"reviews/{own.project.reviews.get().id}/gold/", reading=reading.id)
    visitor.post("settings/categories/merge/", category=category.id, into=mine)
    visitor.post("settings/categories/merge/", category=mine, into=category.id)
    assert not Category.objects.exclude(merged_into=None).exists()
    assert before == (
        study.export("jsonl", everything=True),
        own.export("jsonl"),
        list(Reading.objects.values("reply")),
    )


def test_no_route_takes_a_change_without_the_csrf_token(study):
    admin, forged = study.lead(), Client(enforce_csrf_checks=True)
    accounts.set_admin(admin.user, True)
    forged.force_login(admin.user)
    answers = dict(visit_everything(study, forged, methods=METHODS[1:]))
    assert [name for name, got in answers.items() if any(one.status_code != 403 or one.wrote for one in got)] == []


def test_nothing_sent_to_an_annotator_holds_the_writers_rating_or_another_reading(study):
    ann = study.person("ann")
    first = ann.ask(upcoming=True)
    given = first.json()
    responses = [first, ann.put(given, rating=99), ann.put(given, state="draft"), ann.put(given, rating=9)]
    responses += [ann.put(given, version=1), ann.get("", rater="writer"), ann.get("export/", format="jsonl")]
    sent = "\n".join(f"{response.headers} {response.getvalue().decode()}" for response in responses)
    for _, visits in visit_everything(study, ann.client, given["key"]):
        sent += "\n".join(f"{response.headers} {response.body}" for response in visits)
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
    got = {name: get for name, [get] in visit_everything(study, lead.client, methods=["GET"])}
    pages = {name: get.body for name, get in got.items() if "html" in get.get("Content-Type", "")}
    policies = {get["Content-Security-Policy"].removesuffix("; img-src 'self' data:") for get in got.values()}
    assert policies == {"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"}
    assert {get["X-Content-Type-Options"] for get in got.values()} == {"nosniff"}
    inline = (
        "//script[not(@src) and not(@type='application/json')] | //style | //@style | //@*[starts-with(name(), 'on')]"
    )
    shown = {name: page for name, page in pages.items() if page.strip() and "Content-Disposition" not in got[name]}
    assert [name for name, page in shown.items() if html.fromstring(page).xpath(inline)] == []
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
        "project-audit",
        "erase-review",
    ):
        assert pages[name].count("&lt;script&gt;{{ x }}&amp;amp;") >= 3, name
