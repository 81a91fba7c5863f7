from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Job
from annotation.services import jobs

calls = []


def handler(project):
    calls.append(project.slug)
    if project.name == "broken":
        raise ValueError("no good")


@pytest.fixture
def project(study, monkeypatch):
    monkeypatch.setitem(jobs._kinds, "test", jobs.JobKind(f"{__name__}.handler", "default", timedelta()))
    Job.objects.all().delete()
    calls.clear()
    jobs.request(study.project, "test")
    return study.project


def sent():
    messages = []
    jobs.send_due(lambda job_id, queue: messages.append(job_id))
    return messages


def long_ago():
    return timezone.now() - timedelta(minutes=5)


def test_a_burst_of_submits_queues_one_job_of_each_kind(study):
    study.person("ann").read_all()
    assert sorted(Job.objects.values_list("kind", flat=True)) == ["agreement", "train"]


def test_a_repeated_message_runs_the_job_once(project):
    [job_id] = sent()
    assert sent() == []
    jobs.run(job_id)
    jobs.run(job_id)
    assert (calls, jobs.status(project, "test").state) == (["study"], "idle")


def test_a_lost_message_is_sent_again_and_the_lead_is_told(project):
    first = sent()
    Job.objects.update(send_at=long_ago(), queued_at=long_ago())
    assert (sent(), jobs.status(project, "test").state) == (first, "overdue")


def test_a_job_waits_while_one_of_its_kind_runs(project):
    Job.objects.update(state="running", heartbeat_at=timezone.now())
    jobs.request(project, "test")
    jobs.requeue_stalled()
    jobs.run_queued(project)
    assert (sent(), calls, Job.objects.count()) == ([], [], 2)


@pytest.mark.parametrize(("attempts", "state"), [(1, "queued"), (jobs.MAX_ATTEMPTS, "failed")])
def test_a_stalled_job_is_queued_again_but_not_for_ever(project, attempts, state):
    Job.objects.update(state="running", heartbeat_at=long_ago(), attempts=attempts)
    jobs.requeue_stalled()
    assert Job.objects.get().state == state


def test_a_failure_shows_until_a_run_succeeds(project, study):
    for name, status in (
        ("broken", jobs.JobStatus("failed", "ValueError: no good")),
        ("mended", jobs.JobStatus("idle")),
    ):
        study.change(name=name)
        jobs.request(project, "test")
        jobs.run(Job.objects.get(kind="test", state="queued").id)
        assert jobs.status(project, "test") == status
