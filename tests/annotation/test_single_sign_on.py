"""Against an OpenID Connect provider on loopback."""

import pytest
import requests
from django.test import Client

from annotation.models import User
from annotation.provider import _client
from annotation.services import accounts
from tests.support.provider import CLIENT_ID, CLIENT_SECRET, Provider, new_key
from tests.support.tools import free_port

PASSWORD = "quiet-harbour-42"


@pytest.fixture(autouse=True)
def provider(settings):
    with Provider() as server:
        settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID = server.issuer, CLIENT_ID
        settings.OIDC_CLIENT_SECRET = CLIENT_SECRET
        _client.cache_clear()  # A port can come round again, with another key.
        yield server
        server.shutdown()


def way_back(browser, path="/oidc/start/", **data):
    """The address to which the provider sends someone who has signed in there."""
    address = browser.post(path, data)["Refresh"].removeprefix("0; url=")
    return requests.get(address, allow_redirects=False).headers["Location"]


def arrive(browser=None, **options):
    browser = browser or Client()
    page = browser.get(way_back(browser, **options), follow=True)
    return browser.get("/api/v1/me/").json().get("username"), page


def invitation(user):
    return accounts.invitation_link(user).split("/")[2]


def test_an_invitation_connects_an_account_once(study):
    ann, lead = study.person("ann").user, study.lead()
    secret = invitation(ann)
    assert "Continue with single sign-on" in Client().get(f"/link/{secret}/").text
    assert arrive(invitation=secret)[0] == "ann"
    assert Client().post("/oidc/start/", {"invitation": secret}).status_code == 404
    name, page = arrive(next=study.url("my-readings/"))
    assert (name, page.redirect_chain[-1][0]) == ("ann", study.url("my-readings/"))
    assert arrive(next="//elsewhere.invalid/")[1].redirect_chain[-1][0] == "/"
    # She has no password, but her account is no longer a lead's to hand out.
    assert lead.post(f"people/{ann.id}/", action="invite").status_code == 403
    accounts.set_active(ann, False)
    assert arrive()[0] is None


def test_a_matching_name_or_address_opens_and_creates_nothing(study, provider):
    accounts.set_admin(study.person("root").user, True)
    provider.claims = dict.fromkeys(["sub", "preferred_username", "name", "email"], "root") | {"email_verified": True}
    name, page = arrive()
    assert (name, User.objects.count()) == (None, 1)
    assert "No active account here is connected" in page.text


def test_a_person_connects_and_disconnects_with_their_password(study):
    ann, browser = study.person("ann").user, Client()
    browser.post(accounts.invitation_link(ann), {"password": PASSWORD, "again": PASSWORD})
    assert "not your password" in browser.post("/oidc/connect/", {"password": "guess"}, follow=True).text
    assert "Connected" in arrive(browser, path="/oidc/connect/", password=PASSWORD)[1].text
    assert arrive()[0] == "ann"
    secret = invitation(study.person("bob").user)
    assert "belongs to another account" in arrive(invitation=secret)[1].text
    assert accounts.find_link(secret)
    browser.post("/oidc/connect/", {"password": PASSWORD, "action": "disconnect"})
    assert arrive()[0] is None


def test_a_password_reset_disconnects_whoever_had_the_account(study):
    ann = study.person("ann").user
    arrive(old := Client(), invitation=invitation(ann))
    Client().post(accounts.invitation_link(ann), {"password": PASSWORD, "again": PASSWORD})
    assert (arrive()[0], old.get("/api/v1/me/").status_code) == (None, 401)


def test_an_answer_for_another_browser_or_request_is_refused(study):
    arrive(invitation=invitation(study.person("ann").user))
    victim, own = Client(), Client()
    back = way_back(own)
    way_back(victim)
    assert "did not work" in victim.get(back, follow=True).text
    assert own.get(back).url == "/"
    own.post("/sign-out/")
    assert "did not work" in own.get(back, follow=True).text


@pytest.mark.parametrize(
    "claims",
    [{"nonce": "other"}, {"aud": "other"}, {"iss": "http://127.0.0.1"}, {"exp": 1}, None],
    ids=str,
)
def test_a_token_that_is_not_for_us_or_not_the_providers_is_refused(study, provider, claims):
    assert arrive(invitation=invitation(study.person("ann").user))[0] == "ann"
    provider.claims, provider.signing_key = (claims, provider.key) if claims else ({}, new_key())
    name, page = arrive()
    assert (name, "did not work" in page.text) == (None, True)


def test_without_the_provider_passwords_still_work(db, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    page = Client().post("/oidc/start/", follow=True).text
    assert ("did not work" in page, 'type="password"' in page) == (True, True)
    settings.OIDC_ISSUER = ""
    assert (Client().post("/oidc/start/").status_code, "Continue with" in Client().get("/sign-in/").text) == (
        404,
        False,
    )
