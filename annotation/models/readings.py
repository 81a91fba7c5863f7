from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.fields import DocumentField, ExactTextField
from annotation.models.imports import Import, ShownManager
from annotation.models.people import User
from annotation.models.projects import Project
from annotation.models.reviews import Review
from annotation.scales import HIGHEST_MAXIMUM

FOR_THE_LEAD = Q(state="skipped") | Q(state="submitted", note__gt="")
NEEDS_REPLY = FOR_THE_LEAD & Q(reply__isnull=True)


class StoredAnswer(models.Model):
    rating = models.PositiveSmallIntegerField(null=True)
    # Packed by annotation.services.codebook. Null: the task was not done.
    opinions = DocumentField(null=True)

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(condition=Q(rating__lte=HIGHEST_MAXIMUM), name="%(class)s_rating_in_range")
        ]


class Reading(StoredAnswer):
    """One annotator's whole answer on one review. The queue opens it as a leased draft at version 0."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SUBMITTED = "submitted", _("Submitted")
        SKIPPED = "skipped", _("Skipped")

    class Kind(models.TextChoices):
        STUDY = "study", _("Study")
        PRACTICE = "practice", _("Practice")
        CHECK = "check", _("Check")
        REPEAT = "repeat", _("Repeat")
        SURPLUS = "surplus", _("Surplus")

    project = models.ForeignKey(Project, models.PROTECT, related_name="readings", db_index=False)
    review = models.ForeignKey(Review, models.PROTECT, related_name="readings", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="readings", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.STUDY)
    round = models.PositiveSmallIntegerField(default=1)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # True on a person's latest submitted study reading of the review: the one for the cap, agreement and training.
    counts = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0)

    # Random, so it tells an annotator nothing of the review or the kind. Null until the queue hands it out.
    key = models.CharField(max_length=32, null=True)  # noqa: DJ001
    lease_until = models.DateTimeField(null=True)
    prefetched = models.BooleanField(default=False)  # Handed out ahead, and not yet on the person's screen.

    imported = models.BooleanField(default=False)  # So we cannot vouch that it was made blind.
    imported_by = models.ForeignKey(Import, models.PROTECT, null=True, related_name="readings", db_index=False)
    assisted = models.BooleanField(default=False)
    seconds = models.FloatField(null=True)
    guidelines_version = models.PositiveIntegerField(null=True)
    note = ExactTextField(blank=True)  # For the lead. On a skipped reading, the reason.
    reply = ExactTextField(null=True)  # Null until the lead has dealt with the note; it can then be empty.
    reply_is_new = models.BooleanField(default=False)
    submitted_at = models.DateTimeField(null=True)  # Null where an imported file gave none.

    shown = ShownManager()  # First, so that project.readings and review.readings use it.
    objects = models.Manager()  # For slots and the queue, which must count with hidden readings too.

    class Meta:
        indexes = [
            models.Index(fields=["imported_by"], condition=Q(imported_by__isnull=False), name="reading_by_import"),
            models.Index(fields=["project", "review"], name="reading_by_project"),
            models.Index(fields=["annotator", "project", "state"], name="reading_by_annotator"),
            models.Index(
                fields=["project", "submitted_at"], condition=Q(submitted_at__isnull=False), name="reading_by_time"
            ),
            models.Index(fields=["project"], condition=FOR_THE_LEAD, name="reading_for_the_lead"),
            models.Index(fields=["annotator", "project"], condition=Q(reply_is_new=True), name="reading_new_reply"),
            models.Index(
                fields=["project", "lease_until"], condition=Q(lease_until__isnull=False), name="reading_leased"
            ),
        ]
        constraints = [
            *StoredAnswer.Meta.constraints,
            models.UniqueConstraint(fields=["review", "annotator", "kind", "round"], name="reading_once"),
            models.UniqueConstraint(
                fields=["review", "annotator"], condition=Q(counts=True), name="person_counts_once"
            ),
            models.UniqueConstraint(fields=["key"], condition=Q(key__isnull=False), name="reading_key_once"),
            models.CheckConstraint(
                condition=Q(state__in=["draft", "submitted", "skipped"]), name="reading_state_known"
            ),
            models.CheckConstraint(
                condition=Q(kind__in=["study", "practice", "check", "repeat", "surplus"]), name="reading_kind_known"
            ),
            models.CheckConstraint(
                condition=Q(counts=False) | Q(state="submitted", kind="study"), name="only_study_readings_count"
            ),
            models.CheckConstraint(
                condition=Q(lease_until__isnull=True) | Q(state="draft"), name="only_drafts_are_leased"
            ),
            models.CheckConstraint(
                condition=~Q(state="submitted", rating__isnull=True, opinions__isnull=True),
                name="submitted_reading_has_an_answer",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.annotator} on {self.review}"


class PastReading(StoredAnswer):
    """A reading's history: each submitted or skipped version that a later one replaced."""

    reading = models.ForeignKey(Reading, models.PROTECT, related_name="history", db_index=False)
    version = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=Reading.State)
    assisted = models.BooleanField()
    guidelines_version = models.PositiveIntegerField(null=True)
    note = ExactTextField(blank=True)
    replaced_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # Null: by an import.
    replaced_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            *StoredAnswer.Meta.constraints,
            models.UniqueConstraint(fields=["reading", "version"], name="past_reading_once"),
        ]

    def __str__(self) -> str:
        return f"{self.reading}, version {self.version}"


class Gold(StoredAnswer):
    """The adjudicated reading. It has its own table, so that no query can count it as an annotator."""

    review = models.OneToOneField(Review, models.PROTECT, primary_key=True, related_name="gold")
    by_hand = models.BooleanField(default=True)  # False: made by the consensus rule, which may replace it.
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    version = models.PositiveIntegerField(default=1)
    # A checksum of the counting readings that it was decided on. Null where there were none.
    basis = models.BigIntegerField(null=True)
    imported_by = models.ForeignKey(Import, models.PROTECT, null=True, related_name="gold")

    objects = ShownManager()
    with_hidden = models.Manager()  # noqa: DJ012

    def __str__(self) -> str:
        return f"gold for {self.review}"


class Exposure(models.Model):
    """A lead was shown this review's ratings or readings, so what they save on it from now on is assisted."""

    user = models.ForeignKey(User, models.CASCADE, related_name="exposures", db_index=False)
    review = models.ForeignKey(Review, models.CASCADE, related_name="exposures")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "review"], name="exposure_once")]

    def __str__(self) -> str:
        return f"{self.user} saw {self.review}"
