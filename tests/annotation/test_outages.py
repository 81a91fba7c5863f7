import errno
from contextlib import contextmanager

import pytest
from django.db import connection

from annotation.models import Job
from annotation.services import jobs


@contextmanager
def read_only_database():
    setting = "PRAGMA query_only" if connection.vendor == "sqlite" else "SET default_transaction_read_only"
    with connection.cursor() as cursor:
        cursor.execute(f"{setting} = on")
        yield
        cursor.execute(f"{setting} = off")


@pytest.mark.django_db(transaction=True)
def test_a_read_only_database_refuses_a_save_and_takes_it_later(study):
    ann = study.person("ann")
    ann.client.raise_request_exception = False
    given = ann.next()
    with read_only_database():
        answers = [ann.put(given), ann.client.post("/tokens/", {"name": "script"})]
    assert [(answer.status_code, "is read-only." in answer.text) for answer in answers] == [(503, True)] * 2
    ann.submit(given)
    assert len(study.readings()) == 1


def test_a_crash_of_another_kind_is_not_called_an_outage(study, monkeypatch):
    ann = study.person("ann")
    ann.client.raise_request_exception = False
    monkeypatch.setattr("annotation.services.queue.check_ready", lambda project: 1 / 0)
    assert ann.ask().status_code == 500


def test_a_job_that_meets_a_full_disk_is_tried_again(study, monkeypatch):
    def fill(project):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("analytics.reports.refresh", fill)
    states = []
    for _ in range(jobs.MAX_ATTEMPTS):
        jobs.run_queued(study.project, ["default"])
        states.append(Job.objects.values_list("state", "error").get(kind="agreement"))
    assert states == [("queued", ""), ("queued", ""), ("failed", "The disk is full.")]
