from django.db import models

from annotation.models import Project
from annotation.models.fields import DocumentField


class StoredReport(models.Model):
    """A project's latest agreement report."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="report")
    revision = models.PositiveBigIntegerField()  # The project's, when the readings were loaded.
    computed_at = models.DateTimeField()
    # The report without its long tables, which are rows of their own so that a page can take a few.
    summary = DocumentField()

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
