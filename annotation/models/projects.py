from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from annotation.models.fields import DocumentField
from annotation.models.people import User
from annotation.names import MAX_NAME_LENGTH
from annotation.scales import DEFAULT_CUTS, DEFAULT_SCALE, HIGHEST_MAXIMUM, Cuts, Scale

MAX_READERS = 1000


def default_polarities() -> list[str]:
    return ["positive", "negative", "neutral"]


class Project(models.Model):
    class Assignment(models.TextChoices):
        EACH = "each", _("Each review gets the same number of readers")
        SHARE = "share", _("A share of the reviews gets that number, and the rest one reader")
        EVERYONE = "everyone", _("Everyone reads every review")

    slug = models.SlugField(max_length=80, unique=True, allow_unicode=True)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=35, default="en")
    shown_meta = DocumentField(default=list, blank=True)

    assignment = models.CharField(max_length=10, choices=Assignment, default=Assignment.EACH)
    readers_per_review = models.PositiveSmallIntegerField(default=3)
    shared_percent = models.PositiveSmallIntegerField(default=20)
    quota = models.PositiveIntegerField(null=True, blank=True)  # Study readings for each person.
    lease_minutes = models.PositiveSmallIntegerField(default=30, validators=[MinValueValidator(1)])
    paused = models.BooleanField(default=False)
    practice_reviews = models.PositiveSmallIntegerField(default=0)
    check_percent = models.PositiveSmallIntegerField(default=0)
    repeat_percent = models.PositiveSmallIntegerField(default=0)

    suggests = models.BooleanField(default=False)
    unaided_percent = models.PositiveSmallIntegerField(
        default=30, validators=[MinValueValidator(10), MaxValueValidator(90)]
    )
    uncertain_first = models.BooleanField(default=False)

    rates = models.BooleanField(default=True)
    scale_low = models.PositiveSmallIntegerField(default=DEFAULT_SCALE.low)
    scale_high = models.PositiveSmallIntegerField(default=DEFAULT_SCALE.high)
    # Class cuts are ten-point equivalents, whatever the scale.
    strong_negative_to = models.PositiveSmallIntegerField(default=DEFAULT_CUTS[0])
    negative_to = models.PositiveSmallIntegerField(default=DEFAULT_CUTS[1])
    weak_positive_to = models.PositiveSmallIntegerField(default=DEFAULT_CUTS[2])

    marks_opinions = models.BooleanField(default=True)
    marks_terms = models.BooleanField(default=True)
    polarities = DocumentField(default=default_polarities)
    requires_target = models.BooleanField(default=False)
    requires_category = models.BooleanField(default=False)
    requires_polarity = models.BooleanField(default=False)

    # The half-width of a headline figure's interval that the lead would be content with.
    wanted_margin = models.FloatField(default=0.05, validators=[MinValueValidator(0.005), MaxValueValidator(0.5)])

    # Goes up with every change that can move a figure, so a stored report knows whether it is current.
    revision = models.PositiveBigIntegerField(default=0)
    # Goes up with every change to what the annotation page is given, so an open page knows to load it again.
    edition = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, editable=False)  # Hidden since then, until restored or purged.

    class Meta:
        ordering = ["slug"]
        constraints = [
            models.CheckConstraint(
                condition=Q(rates=True) | Q(marks_opinions=True),
                name="project_has_a_task",
                violation_error_message="Choose at least one task.",
            ),
            models.CheckConstraint(
                condition=Q(scale_low__lt=F("scale_high"), scale_high__lte=HIGHEST_MAXIMUM),
                name="project_scale_rises",
                violation_error_message=f"The scale must rise from its lowest rating to at most {HIGHEST_MAXIMUM}.",
            ),
            models.CheckConstraint(
                condition=Q(
                    strong_negative_to__lt=F("negative_to"),
                    negative_to__lt=F("weak_positive_to"),
                    weak_positive_to__lt=10,
                ),
                name="project_cuts_rise",
                violation_error_message="The three class cuts must rise, and stay under 10.",
            ),
            models.CheckConstraint(
                condition=Q(shared_percent__range=(1, 100), check_percent__lte=50, repeat_percent__lte=50),
                name="project_shares_in_range",
                violation_error_message="The share must be from 1 to 100%%, and checks and repeats at most 50%% each.",
            ),
            models.CheckConstraint(
                condition=Q(readers_per_review__range=(1, MAX_READERS)),
                name="project_has_readers",
                violation_error_message=f"Readers per review must be from 1 to {MAX_READERS}.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def scale(self) -> Scale:
        return Scale(self.scale_low, self.scale_high)

    @property
    def cuts(self) -> Cuts:
        return self.strong_negative_to, self.negative_to, self.weak_positive_to


class Category(models.Model):
    """Opinions refer to a category by id, so renaming one rewrites no reading. One in use is retired, not deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="categories")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    description = models.CharField(max_length=500, blank=True)
    key = models.CharField(max_length=1, blank=True)
    retired = models.BooleanField(default=False)
    # Readings keep this category's id and show the other's name, so a merge can be undone.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")
    # Each with the last edition that had it. A page that was open during a renaming still sends one of these.
    former_names = DocumentField(default=list, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="category_name_once"),
            models.UniqueConstraint(fields=["project", "key"], condition=~Q(key=""), name="category_key_once"),
            models.CheckConstraint(condition=Q(merged_into__isnull=True) | Q(retired=True), name="merged_is_retired"),
        ]

    def __str__(self) -> str:
        return self.name


class Guidelines(models.Model):
    """One version of a project's guidelines, in Markdown. Versions are added, never changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        get_latest_by = "version"
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="guidelines_version_once")]

    def __str__(self) -> str:
        return f"guidelines, version {self.version}"


class Membership(models.Model):
    class Role(models.TextChoices):
        ANNOTATOR = "annotator", _("Annotator")
        LEAD = "lead", _("Lead")

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    quota = models.PositiveIntegerField(null=True)  # Null: the project's.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="membership_once"),
            models.CheckConstraint(condition=Q(role__in=["annotator", "lead"]), name="membership_role_known"),
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.role}"
