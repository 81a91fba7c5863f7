import msgspec
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.models.fields import DocumentField, ExactTextField
from annotation.names import WRITER
from models_ml.catalogue import CONSENSUS, Configuration


class TrainingSettings(models.Model):
    class Recipe(models.TextChoices):
        DEFAULT = "default", _("Readerly's default configurations")
        PUBLISHED = "published", _("The papers' configurations")

    class Labels(models.TextChoices):
        READERS = CONSENSUS, _("Gold, or else the readers' consensus")
        WRITERS = WRITER, _("The writers' ratings")

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    recipe = models.CharField(max_length=10, choices=Recipe, default=Recipe.DEFAULT)
    labels = models.CharField(max_length=10, choices=Labels, default=Labels.READERS)
    encoder = models.CharField(max_length=500, blank=True)
    # Null: in step with the study's size. 0: only on demand.
    retrain_after = models.PositiveSmallIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"training settings of {self.project}"


class UploadedLexicon(models.Model):
    """Never changed, and kept after it is replaced, since a version may have been trained with it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="lexicons")
    language = models.CharField(max_length=35)
    file_name = ExactTextField()
    words = models.PositiveIntegerField()
    content = DocumentField()
    in_use = models.BooleanField(default=True)
    uploaded_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "language"], condition=Q(in_use=True), name="lexicon_once")
        ]

    def __str__(self) -> str:
        return self.file_name


class TrainingState(models.Model):
    """Where the project's training stands."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    asked = models.PositiveIntegerField(default=0)  # Requests to retrain that no run has answered.
    # The project as the last run found it, whether that run finished, failed or was cancelled.
    seen_revision = models.PositiveBigIntegerField(null=True)
    seen_edition = models.PositiveIntegerField(default=0)
    seen_answers = models.PositiveIntegerField(default=0)
    problems = DocumentField(default=dict)  # Why a model could not be trained, by its name.
    failure = ExactTextField(blank=True)

    tables = DocumentField(null=True)
    tables_at = models.DateTimeField(null=True)
    tables_answers = models.PositiveIntegerField(default=0)
    tables_are_outdated = models.BooleanField(default=False)
    sway = DocumentField(null=True)

    def __str__(self) -> str:
        return f"training of {self.project}"


class Version(models.Model):
    """One trained model, with what it learned from and how it scored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions", db_index=False)
    model = models.CharField(max_length=20)
    number = models.PositiveIntegerField()
    trained_at = models.DateTimeField()  # The same for all of one run.
    revision = models.PositiveBigIntegerField()  # The project's, when the labels were loaded.
    edition = models.PositiveIntegerField()  # By which it names categories.
    settings = DocumentField()
    data = DocumentField()
    scores = DocumentField()
    in_use = models.BooleanField(default=False)
    is_pinned = models.BooleanField(default=False)  # The lead went back to it, so no run replaces it.

    # Null in old versions, which keep only their record.
    parameters = models.BinaryField(null=True)
    texts = models.BinaryField(null=True)  # The keys of the texts that it learned from.
    errors = DocumentField(null=True)
    disputes = DocumentField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "model", "number"], name="version_number_once"),
            models.UniqueConstraint(fields=["project", "model"], condition=Q(in_use=True), name="one_version_in_use"),
            models.CheckConstraint(
                condition=Q(in_use=False) | Q(parameters__isnull=False), name="version_in_use_is_whole"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.model}, version {self.number}"

    @property
    def configuration(self) -> Configuration:
        return msgspec.convert(self.settings, Configuration)


class Errand(models.Model):
    """Texts that a page or an API call waits for a worker to predict. The row goes once it is answered."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="errands")
    reviews = DocumentField()
    predictions = DocumentField(null=True)
    error = ExactTextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"errand {self.id}"
