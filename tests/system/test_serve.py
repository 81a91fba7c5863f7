"""`readerly serve`, with real Celery workers."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests

from tests.support.installation import redis
from tests.support.study import jsonl
from tests.support.tools import ROOT, eventually, free_port


def import_reviews(installation, count, readers=3):
    first = {"text": "Rated.", "readings": [{"annotator": f"old{n}", "rating": 5} for n in range(readers)]}
    (installation.home / "reviews.jsonl").write_text(jsonl(first, *({"text": f"Review {n}."} for n in range(count))))
    installation.run("import_data", "study", "reviews.jsonl", "--readers", readers)


def submit_one(server, client, rating):
    given = client.post(server.api("study", "next/"), json={"upcoming": rating % 2 == 0})
    if given.status_code == 204:
        return False
    body = {"version": 0, "state": "submitted", "rating": rating}
    client.put(server.api("study", f"reviews/{given.json()['key']}/reading/"), json=body).raise_for_status()
    return True


def fresh_report(server, lead):
    report = lead.get(server.api("study", "agreement/")).json()
    return None if report.get("stale", True) else report


@pytest.mark.parametrize("stop", ["ctrl-c", "terminate", "kill"])
def test_an_empty_home_asks_for_an_admin_and_stops_whole(installation, stop):
    with installation.serving() as server:
        assert requests.get(f"{server.address}/healthz").status_code == 200
        assert "Create the first admin" in requests.get(server.links["Create the first admin"]).text
        assert requests.get(server.address, headers={"Host": "elsewhere.example"}).status_code == 400
        assert sum("celery" in command for command in server.processes().values()) == 2
        if stop == "ctrl-c":
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            getattr(server.process, stop)()
        assert server.process.wait(20) == (-signal.SIGKILL if stop == "kill" else 0)
        eventually(lambda: not server.processes(), 30 if stop == "kill" else 5)
        assert "Traceback" not in server.log.read_text()


def test_the_demo_is_full_has_work_left_and_its_links_end_with_it(installation):
    with installation.serving("--demo") as server:
        lead, annotator = requests.Session(), requests.Session()
        lead.get(server.links["Lead"])
        dashboard = lead.get(f"{server.address}/projects/sample/").text
        assert "model-a – model-b" in dashboard
        assert "model-labelled" in dashboard
        eventually(lambda: "Version 1" in lead.get(f"{server.address}/projects/sample/models/").text)
        annotator.get(server.links["Annotator"])
        assert '"left": 18' in annotator.get(f"{server.address}/projects/sample/annotate/").text
        assert "New project" in requests.Session().get(server.links["Admin"]).text
        old_link = server.links["Admin"].removeprefix(server.address)
    with installation.serving() as server:
        assert requests.get(server.address + old_link).status_code == 404


@pytest.mark.parametrize("mode", ["sqlite", "postgresql and redis"])
def test_sixteen_people_at_once(installation, request, mode):
    with ExitStack() as stack:
        if mode != "sqlite":
            installation.environment["DATABASE_URL"] = request.getfixturevalue("postgres_url")
            installation.environment["REDIS_URL"] = stack.enter_context(redis(free_port()))
        import_reviews(installation, 60)
        clients = list(installation.clients("study", [f"p{n}" for n in range(16)], "lead").values())
        with ThreadPoolExecutor(16) as pool:
            server = stack.enter_context(installation.serving())

            def work(number):
                return sum(iter(lambda: submit_one(server, clients[number], number % 10 + 1), False))

            acknowledged = sum(pool.map(work, range(16)))
        stored = eventually(lambda: fresh_report(server, clients[0]))
        assert stored.items() >= json.loads(installation.run("agreement", "study", "--json").stdout).items()
        exported = installation.run("export_data", "study", "--format", "jsonl").stdout.splitlines()
        readers = [[reading["annotator"] for reading in json.loads(line)["readings"]] for line in exported]
        assert Counter((len(names), len(set(names))) for names in readers) == {(3, 3): 61}
        assert (acknowledged, stored["used"]["left_out"]) == (180, {})


def test_saving_goes_on_without_the_broker(installation):
    port = free_port()
    with redis(port) as url:
        installation.environment["REDIS_URL"] = url
    import_reviews(installation, 2)
    lead = installation.client("study", "lea", "lead")
    with installation.serving() as server:
        assert submit_one(server, lead, 7)
        assert fresh_report(server, lead) is None
        with redis(port):
            assert eventually(lambda: fresh_report(server, lead))["used"]["readings"] == 4


def test_the_suite_on_postgresql(postgres_url):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "tests/annotation",
        "tests/analytics",
        "tests/models_ml",
    ]
    result = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"TEST_DATABASE_URL": postgres_url}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-5000:]
