from django.db import models

from annotation.models import Project
from annotation.models.fields import DocumentField


class TrainingRun(models.Model):
    """One retraining of one of a project's models. The latest with parameters is the model in use."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="training_runs", db_index=False)
    model = models.CharField(max_length=20)
    revision = models.PositiveBigIntegerField()  # The project's, when the labels were loaded.
    trained_at = models.DateTimeField(auto_now_add=True)
    # Either scores, or the reason that nothing could be trained.
    scores = DocumentField(null=True)
    problem = models.TextField(blank=True)
    parameters = DocumentField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "model", "revision"], name="training_run_once")]

    def __str__(self) -> str:
        return f"{self.model} of {self.project} at revision {self.revision}"
