"""Sixteen people submit while the processes under them die."""

import json
import os
import signal
from contextlib import ExitStack, suppress

import requests

from tests.support.compose import PUBLIC_ADDRESS, Deployment
from tests.support.crowd import Crowd
from tests.support.installation import Installation
from tests.support.study import jsonl
from tests.support.tools import eventually

REVIEWS, READERS, ROUND = 100, 3, 40
ANNOTATORS = [f"p{n}" for n in range(16)]
AGREEMENT_JOBS = "SELECT state FROM annotation_job WHERE kind = 'agreement'"


def prepare(installation):
    # So many earlier readers make the agreement job last long enough to be caught running.
    earlier = [[{"annotator": f"old{p}", "rating": (n * p) % 10 + 1} for p in range(45)] for n in range(5)]
    reviews = [{"text": f"Read {n}.", "readings": readings} for n, readings in enumerate(earlier)]
    reviews += [{"text": f"Review {n}."} for n in range(REVIEWS)]
    (installation.home / "reviews.jsonl").write_text(jsonl(*reviews))
    installation.run("import_data", "study", "reviews.jsonl", "--readers", READERS)
    return installation.client("study", "lea", "lead"), installation.clients("study", ANNOTATORS)


def report(server, lead):
    response = lead.get(server.api("study", "agreement/"))
    return response.json() if response.status_code == 200 else {"stale": True}


def kill_in_mid_job(installation, crowd, worker):
    """The worker is frozen first, to be sure that it dies holding the agreement job."""
    for _ in range(5):
        with crowd.submitting(3):
            eventually(lambda: installation.query(AGREEMENT_JOBS) != [("queued",)], pause=0.005)
            os.kill(worker, signal.SIGSTOP)
            if ("running",) in installation.query(AGREEMENT_JOBS):
                os.kill(worker, signal.SIGKILL)
                return
            os.kill(worker, signal.SIGCONT)
    raise AssertionError("The job always ended first.")


def back_up_while_people_work(installation, crowd):
    with crowd.submitting(ROUND):
        confirmed_before = list(crowd.acknowledged)
        installation.run("backup", "live.zip")
    restored = Installation(installation.home / "restored")
    restored.run("restore", installation.home / "live.zip")
    records = map(json.loads, restored.export("study").splitlines())
    kept = {(r["annotator"], record["text"], r.get("rating")) for record in records for r in record["readings"]}
    assert set(confirmed_before) <= kept


def check_that_nothing_is_lost(installation, server, crowd, lead):
    crowd.finish()
    readers = crowd.check_against(installation.export("study"))
    assert list(readers.values()) == [READERS] * REVIEWS
    assert installation.query("SELECT * FROM annotation_pastreading") == []  # No repeated request was a second save.
    eventually(lambda: not installation.query("SELECT 1 FROM annotation_job WHERE state <> 'failed'"), 180)
    assert installation.query("SELECT kind, error FROM annotation_job") == []
    stored = report(server, lead)
    assert not stored["stale"]
    fresh = json.loads(installation.run("agreement", "study", "--json").stdout)
    assert {key: stored[key] for key in fresh} == fresh


def test_serve_on_sqlite(installation):
    lead, clients = prepare(installation)
    with installation.serving() as server, ExitStack() as later, Crowd(server, "study", clients) as crowd:
        web_server = server.pids("gunicorn")
        with crowd.submitting(ROUND):
            for pid in web_server:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        assert server.pids("gunicorn") and not set(web_server) & set(server.pids("gunicorn"))

        [worker] = server.pids("--queues default")
        kill_in_mid_job(installation, crowd, worker)
        with crowd.submitting(ROUND):
            assert report(server, lead)["stale"]

        back_up_while_people_work(installation, crowd)

        with crowd.submitting(ROUND):  # As when the power fails, but for what the system had yet to write.
            os.killpg(server.process.pid, signal.SIGKILL)
            crowd.server = restarted = later.enter_context(installation.serving())
        check_that_nothing_is_lost(installation, restarted, crowd, lead)
        assert installation.query("PRAGMA integrity_check") == [("ok",)]


def test_the_compose_file_on_postgresql_and_redis(tmp_path):
    with Deployment(tmp_path) as deployment:
        deployment.up()
        web = deployment.web
        link = web.run("first_admin").stdout.decode().strip()
        assert "Create the first admin" in requests.get(link.replace(PUBLIC_ADDRESS, deployment.address)).text
        lead, clients = prepare(web)

        with Crowd(deployment, "study", clients) as crowd:
            with crowd.submitting(ROUND):
                deployment.kill("web")
                deployment.start("web")

            crowd.outages.clear()
            kill_in_mid_job(web, crowd, deployment.running["agreement-worker"].pid)
            deployment.kill("agreement-worker")
            with crowd.submitting(ROUND):
                assert report(deployment, lead)["stale"]
            deployment.start("agreement-worker")

            with crowd.submitting(ROUND):
                deployment.kill("redis")
            with crowd.submitting(ROUND):
                assert report(deployment, lead)["stale"]
            assert crowd.outages == []
            eventually(lambda: web.query("SELECT 1 FROM readerly_process WHERE trouble <> ''"))
            assert not deployment.is_healthy("scheduler")
            deployment.start("redis")

            back_up_while_people_work(web, crowd)

            with crowd.submitting(ROUND):
                deployment.postgres.crash()
                assert lead.get(deployment.api("study", "agreement/")).status_code == 503
                assert not deployment.is_healthy("web")
                deployment.postgres.start()
            check_that_nothing_is_lost(web, deployment, crowd, lead)

        # The worker has another data folder than the web server that took the file.
        upload = lead.post(deployment.api("study", "imports/"), files={"files": ("more.csv", "text\nOne more.\n")})
        assert upload.status_code == 202, upload.text
        eventually(lambda: b"One more." in web.export("study"))
        assert [name for name, process in deployment.running.items() if process.poll() is not None] == []
