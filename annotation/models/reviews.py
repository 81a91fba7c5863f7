from django.db import models
from django.db.models import F, Q

from annotation.models.fields import DocumentField, ExactTextField
from annotation.models.imports import Import, ShownManager
from annotation.models.projects import Project
from annotation.records import MAX_ID_LENGTH

HAS_FREE_SLOT = Q(slots_taken__lt=F("slots_wanted"))


class Review(models.Model):
    """A text that never changes after import. Rows are in import order."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="reviews")
    imported_by = models.ForeignKey(Import, models.PROTECT, related_name="reviews")
    external_id = models.CharField(max_length=MAX_ID_LENGTH)
    language = models.CharField(max_length=35, blank=True)  # Blank: the project's.

    writer_rating = models.FloatField(null=True)
    writer_low = models.FloatField(null=True)
    writer_high = models.FloatField(null=True)

    # The queue's order: most slots taken, highest priority, shuffled. A slot is a counting reading or a lease.
    slots_taken = models.PositiveIntegerField(default=0)
    slots_wanted = models.PositiveIntegerField()  # Set by annotation.services.assignment.
    is_practice = models.BooleanField(default=False)
    priority = models.PositiveSmallIntegerField(default=0)  # Set by annotation.services.suggestions.
    shuffle = models.IntegerField()

    meta = DocumentField(default=dict)
    sections = DocumentField(default=list)
    sentences = DocumentField()
    # The splits before each mending, oldest first. A page that was open meanwhile numbers sentences by one of them.
    earlier_splits = DocumentField(default=list)
    sentence_ids = DocumentField(null=True)
    out_of_scope = DocumentField(default=list)
    text = ExactTextField()

    shown = ShownManager()  # First, so that project.reviews uses it.
    objects = models.Manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "-slots_taken", "-priority", "shuffle"], condition=HAS_FREE_SLOT, name="review_queue"
            ),
            models.Index(fields=["project", "slots_wanted", "slots_taken"], name="review_progress"),
            models.Index(fields=["project"], condition=Q(is_practice=True), name="review_for_practice"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["project", "external_id"], name="review_id_once"),
            models.CheckConstraint(condition=~Q(text=""), name="review_has_text"),
            models.CheckConstraint(
                condition=Q(writer_rating__isnull=True)
                | Q(
                    writer_low__isnull=False,
                    writer_high__isnull=False,
                    writer_high__gt=F("writer_low"),
                    writer_rating__range=(0, F("writer_high")),
                ),
                name="writer_rating_on_its_scale",
            ),
        ]

    def __str__(self) -> str:
        return self.external_id


class Amendment(models.Model):
    """What an import changed in a review that was there before it, or in its answers, so that it can be undone."""

    made_by = models.ForeignKey(Import, models.CASCADE, related_name="amendments")
    review = models.ForeignKey(Review, models.CASCADE, related_name="amendments")
    before = DocumentField()  # Written and read by annotation.services.import_storage.

    def __str__(self) -> str:
        return f"amendment of {self.review}"
