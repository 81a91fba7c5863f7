from django.db import models

from annotation.models import Project, Snapshot
from annotation.models.fields import DocumentField


class StoredReport(models.Model):
    """A project's latest agreement report."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="report")
    revision = models.PositiveBigIntegerField()  # The project's, when the readings were loaded.
    # Of the rows and selections that belong to it. Others are being written, or deleted.
    generation = models.BigIntegerField(default=0)
    computed_at = models.DateTimeField()
    # The report without its long tables, which are rows of their own so that a page can take a few.
    summary = DocumentField()
    heat = DocumentField()  # One figure of every pair, for the heat maps.
    progress = DocumentField(null=True)  # At that revision, since counting it grows with the study.

    def __str__(self) -> str:
        return f"agreement of {self.project}"


class ReportRow(models.Model):
    """One row of one of a stored report's tables."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="report_rows", db_index=False)
    generation = models.BigIntegerField(default=0)
    table = models.CharField(max_length=30)
    # Rows are inserted in the report's order, and shown by this rank.
    rank = models.PositiveIntegerField()
    # The raters that it is about, each between line breaks, which no name holds.
    raters = models.TextField()
    cells = DocumentField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "generation", "table", "rank"], name="report_row_once")
        ]

    def __str__(self) -> str:
        return f"{self.table}, row {self.rank}"


class Selection(models.Model):
    """A part of the list of reviews behind one figure of a stored report."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="selections", db_index=False)
    generation = models.BigIntegerField(default=0)
    figure = models.CharField(max_length=32)  # From analytics.selected.figure_of.
    start = models.PositiveIntegerField()  # In the whole list.
    total = models.PositiveIntegerField()  # The whole list's length.
    # The first review's number, and then the step to each next one, which takes fewer digits.
    steps = DocumentField()

    class Meta:
        indexes = [models.Index(fields=["project", "generation", "figure", "start"], name="selection_by_figure")]

    def __str__(self) -> str:
        return f"{self.figure}, from {self.start}"


class SnapshotReport(models.Model):
    """Computed once, so that it stays as it was published."""

    snapshot = models.OneToOneField(Snapshot, models.CASCADE, primary_key=True, related_name="report")
    body = DocumentField()

    def __str__(self) -> str:
        return f"agreement of {self.snapshot}"
