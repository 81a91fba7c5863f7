from typing import Any, TypeVar

from django.db import models
from django.db.models import F, Func, Q
from django.utils.translation import gettext_lazy as _

from annotation.models.fields import DocumentField, ExactTextField
from annotation.models.people import User
from annotation.models.projects import Project

M = TypeVar("M", bound=models.Model)


class Import(models.Model):
    """One upload or one run of import_data."""

    class State(models.TextChoices):
        PREVIEWING = "previewing", _("Reading the files")
        READY = "ready", _("Not imported yet")  # Previewed, and waiting for the person.
        WAITING = "waiting", _("Importing")  # Waiting for a worker, or being read by one.
        WRITING = "writing", _("Saving")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Failed")
        UNDOING = "undoing", _("Being undone")
        UNDONE = "undone", _("Undone")

    HIDDEN = (State.WRITING, State.UNDOING)
    BUSY = (State.PREVIEWING, State.WAITING, *HIDDEN)

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    uploaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="imports")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Goes up with each request of the person's, so that a worker drops what it did for an earlier one.
    version = models.PositiveIntegerField(default=0)
    file_names = DocumentField()
    # An upload's files in Django's file storage, until they are imported or discarded.
    stored_names = DocumentField(default=list)
    options = DocumentField(default=dict)
    summary = DocumentField(null=True)
    error = ExactTextField(blank=True)  # Why the files cannot be imported with these options.
    # The settings, labels and accounts that it changed or added, for undoing it.
    side_effects = DocumentField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    faults = DocumentField(default=list)  # Each a place and a cause. Last, since it can be long.

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(
                    state__in=["previewing", "ready", "waiting", "writing", "done", "failed", "undoing", "undone"]
                ),
                name="import_state_known",
            )
        ]
        indexes = [models.Index(fields=["state"], name="import_by_state")]

    def __str__(self) -> str:
        return ", ".join(self.file_names[:3]) + (", …" if len(self.file_names) > 3 else "")

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY

    @property
    def is_open(self) -> bool:
        """Whether the person can still change how its files are read."""
        return bool(self.stored_names) and self.state in (self.State.PREVIEWING, self.State.READY, self.State.FAILED)


class IsShown(Func):
    _HIDDEN = "SELECT id FROM annotation_import WHERE state IN ('writing', 'undoing')"
    # The first test is made once, and while it holds no row needs to be fetched for the second.
    template = f"(NOT EXISTS ({_HIDDEN}) OR COALESCE(%(expressions)s, 0) NOT IN ({_HIDDEN}))"
    output_field = models.BooleanField()


class ShownManager(models.Manager[M]):
    """Leaves out the rows of an import that is being written or undone.

    Such an import takes many short transactions, so that saves go on meanwhile. One update then shows or hides it all.
    """

    def get_queryset(self) -> models.QuerySet[M, Any]:
        return super().get_queryset().filter(IsShown(F("imported_by")))
