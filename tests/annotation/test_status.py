import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotation.models import Job
from annotation.services import accounts, jobs
from models_ml.services.settings import state_of
from readerly.models import Backup, Process


@pytest.fixture
def admin(study):
    person = study.lead()
    accounts.set_admin(person.user, True)
    return person.client


def test_it_says_what_is_not_running(admin):
    now = timezone.now()
    Process.objects.create(host="here", pid=1, role="default", seen_at=now)
    Process.objects.create(host="gone", pid=2, role="training", seen_at=now - timedelta(minutes=1))
    page = admin.get("/status/").text
    for words in ("No scheduler is running", "for the training queue", "Worker for default", "No backup has been"):
        assert words in page
    assert "for the default queue" not in page

    Process.objects.create(host="here", pid=3, role="scheduler", seen_at=now, trouble="Connection refused.")
    Backup.objects.create(place="here: /safe/b.zip", size=2048)
    page = admin.get("/status/").text
    assert ("Connection refused." in page, "/safe/b.zip" in page, "No scheduler" in page) == (True, True, False)


def test_a_failed_job_is_shown_and_retried(admin, study):
    Job.objects.update(state="failed", attempts=3, error="<Out of memory>")
    assert "&lt;Out of memory&gt;" in admin.get("/status/").text
    for job in list(Job.objects.all()):
        assert "is queued again" in admin.post("/status/retry/", {"job": job.id}, follow=True).text
        assert "already" in admin.post("/status/retry/", {"job": job.id}, follow=True).text
    assert sorted(Job.objects.values_list("kind", "state", "attempts")) == [
        ("agreement", "queued", 0),
        ("train", "queued", 0),
    ]
    assert state_of(study.project).asked == 1


def test_the_lead_is_told_that_figures_are_stale(study):
    lead, ann = study.lead(), study.person("ann")
    ann.submit()
    jobs.run_queued(study.project)
    assert "leave out the latest changes" not in lead.get().text
    ann.submit()
    assert "leave out the latest changes" in lead.get().text
    # Its worker died, and no scheduler is there to notice.
    Job.objects.update(state="running", heartbeat_at=timezone.now() - timedelta(minutes=2))
    assert "No worker has taken this up" in lead.get().text


def test_first_admin_works_only_until_there_is_one(db):
    output = io.StringIO()
    call_command("first_admin", stdout=output)
    link = accounts.find_link(output.getvalue().split("/")[-2])
    accounts.use_link(link, username="ada", password="a long way to the sea")
    with pytest.raises(CommandError, match="an admin already"):
        call_command("first_admin")
