from django.db import models

from annotation.models.fields import ExactTextField
from annotation.models.projects import Project


class Job(models.Model):
    """Work for a Celery worker. The row is the truth, the message only a nudge. A finished job's row is deleted."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=30)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = ExactTextField(blank=True)
    queued_at = models.DateTimeField(auto_now_add=True)
    # When the scheduler next sends a message for it, if it is still queued.
    send_at = models.DateTimeField()
    heartbeat_at = models.DateTimeField(null=True)
    progress = models.FloatField(null=True)  # From 0 to 1, where a running job says how far it is.
    step = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "send_at"], name="job_due")]
        constraints = [
            # One of each kind can wait, which coalesces a burst, and one can run, which keeps results in order.
            models.UniqueConstraint(fields=["project", "kind", "state"], name="job_once_per_state")
        ]

    def __str__(self) -> str:
        return f"{self.kind} ({self.state})"
