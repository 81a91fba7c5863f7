from django.db import models

from annotation.models import Project, Snapshot
from annotation.models.fields import DocumentField, ExactTextField


class StoredReport(models.Model):
    """A project's latest agreement report."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="report")
    revision = models.PositiveBigIntegerField()  # The project's, when the readings were loaded.
    computed_at = models.DateTimeField()
    # The report without its long tables, which are rows of their own so that a page can take a few.
    summary = DocumentField()
    heat = DocumentField()  # One figure of every pair, for the heat maps.

    def __str__(self) -> str:
        return f"agreement of {self.project}"


class ReportRow(models.Model):
    """One row of one of a stored report's tables."""

    report = models.ForeignKey(StoredReport, models.CASCADE, related_name="rows", db_index=False)
    table = models.CharField(max_length=30)
    # Rows are inserted in the report's order, and shown by this rank.
    rank = models.PositiveIntegerField()
    # The raters that it is about, each between line breaks, which no name holds.
    raters = models.TextField()
    cells = DocumentField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "table", "rank"], name="report_row_once")]

    def __str__(self) -> str:
        return f"{self.table}, row {self.rank}"


class Selection(models.Model):
    """The reviews behind one figure of a stored report, by their own ids and in the order to list them."""

    report = models.ForeignKey(StoredReport, models.CASCADE, related_name="selections")
    key = ExactTextField()
    reviews = DocumentField()

    def __str__(self) -> str:
        return str(self.key)


class SnapshotReport(models.Model):
    """Computed once, so that it stays as it was published."""

    snapshot = models.OneToOneField(Snapshot, models.CASCADE, primary_key=True, related_name="report")
    body = DocumentField()

    def __str__(self) -> str:
        return f"agreement of {self.snapshot}"
