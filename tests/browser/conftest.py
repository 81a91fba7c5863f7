import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.pages import CHROMIUM_FLAGS, Desk
from tests.support.study import Study
from tests.support.tools import require

# Playwright keeps an event loop in the test's thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def chromium():
    program = require(["chromium", "chromium-browser", "google-chrome"], "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def new_page(chromium):
    """Opens a browser of its own. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        context = chromium.new_context(**({"viewport": {"width": 1366, "height": 768}} | options))
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def make_study(live_server, transactional_db):
    return Study.create


@pytest.fixture
def sign_in(live_server, transactional_db, new_page):
    def signed_in_page(person, **options):
        page = new_page(base_url=live_server.url, **options)
        cookie = {"name": "sessionid", "value": person.client.cookies["sessionid"].value, "url": live_server.url}
        page.context.add_cookies([cookie])
        return page

    return signed_in_page


@pytest.fixture
def open_desk(sign_in):
    def desk(study, name="ann", **options):
        page = sign_in(study.person(name), **options)
        page.goto(study.url("annotate/"))
        return Desk(page)

    return desk
