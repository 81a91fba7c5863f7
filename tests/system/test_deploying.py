import json
import re

import pytest
import requests

from tests.support.compose import PUBLIC_ADDRESS, SECRETS, compose_config, new_settings
from tests.support.tools import ROOT


@pytest.mark.parametrize("name", [*SECRETS, "READERLY_URL"])
def test_compose_has_no_default_for(tmp_path, name):
    config = compose_config(tmp_path, new_settings() | {name: ""})
    assert (config.returncode != 0, name in config.stderr) == (True, True)


def test_compose_opens_one_port_on_loopback_and_keeps_the_data(tmp_path):
    services = json.loads(compose_config(tmp_path, new_settings() | {"READERLY_LANGUAGE": "nl"}).stdout)["services"]
    ports = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", ())]
    assert ports == [("web", "127.0.0.1")]
    assert services["postgres"]["volumes"][0]["target"] == "/var/lib/postgresql/data"
    for name in services.keys() - {"postgres", "redis"}:
        environment, mounted = services[name]["environment"], {v["target"] for v in services[name]["volumes"]}
        assert mounted == {environment["READERLY_HOME"], environment["READERLY_UPLOADS"]}
        assert environment["READERLY_LANGUAGE"] == "nl"


def test_behind_https(installation):
    installation.environment["READERLY_URL"] = PUBLIC_ADDRESS
    installation.run("check", "--deploy", "--fail-level", "WARNING")
    with installation.serving():
        page = (installation.home / "data/last-address").read_text() + "/sign-in/"
        for headers in ({"X-Forwarded-Proto": "https"}, {}):
            response = requests.get(page, headers=headers, allow_redirects=False)
            assert (response.status_code, "Secure" in response.headers["Set-Cookie"]) == (200, True)
            assert "max-age" in response.headers["Strict-Transport-Security"]
        plain = requests.get(page, headers={"X-Forwarded-Proto": "http"}, allow_redirects=False)
        assert plain.headers["Location"] == f"{PUBLIC_ADDRESS}/sign-in/"


def test_the_storage_is_chosen_by_two_variables(installation):
    installation.environment["READERLY_STORAGE"] = "django.core.files.storage.InMemoryStorage"
    installation.environment["READERLY_STORAGE_OPTIONS"] = '{"base_url": "/far/"}'
    code = (
        "from django.core.files.storage import storages; s = storages['default']; print(type(s).__name__, s.base_url)"
    )
    assert installation.python(code) == "InMemoryStorage /far/\n"
    installation.environment["READERLY_STORAGE_OPTIONS"] = "bucket=1"
    assert "READERLY_STORAGE_OPTIONS must be a JSON object" in installation.refusal("first_admin")


def test_each_setting_is_documented():
    sources = [ROOT / "docker-compose.yml", *ROOT.glob("readerly/*.py")]
    names = {name for path in sources for name in re.findall(r"\bREADERLY_\w*[A-Z]\b", path.read_text())}
    docs = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    assert "READERLY_HOME" in names
    assert {name for name in names if f"`{name}`" not in docs} == set()
