from django.db import models

from annotation.models.fields import DocumentField
from annotation.models.projects import Project
from annotation.names import MAX_NAME_LENGTH


class Snapshot(models.Model):
    """A project's readings at one moment, from which a report or an export can be made again."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="snapshots", db_index=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    created_at = models.DateTimeField(auto_now_add=True)
    facts = DocumentField()
    digest = models.CharField(max_length=64)  # SHA-256 of the JSON Lines.
    gzipped_jsonl = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="snapshot_name_once")]

    def __str__(self) -> str:
        return self.name
