"""Turns a project into examples, and its settings into toolkits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec
from django.conf import settings as django_settings
from django.db.models import Exists, OuterRef, Q

from annotation.database import snapshot
from annotation.errors import ReaderlyError, quoted
from annotation.models import Offer, Project, Reading
from annotation.names import WRITER
from annotation.services.loading import load_records, study_facts
from models_ml.catalogue import Configuration
from models_ml.examples import Example
from models_ml.models import TrainingSettings, UploadedLexicon
from models_ml.progress import SILENT, Progress
from models_ml.questions import Question
from models_ml.services.settings import as_seen, settings_of
from models_ml.text.encoder import full_name, load_encoder
from models_ml.text.lexicons import Lexicon
from models_ml.text.tagger import installed_taggers
from models_ml.text.toolkit import Toolkit
from models_ml.text.vectors import Vectors


@dataclass(frozen=True)
class Labelled:
    """One moment of a project."""

    project: Project
    settings: TrainingSettings
    examples: list[Example]
    seen: dict[str, int]


def load_labelled(project: Project, labels: str | None = None) -> Labelled:
    """Only when the source of labels is the writer are reviews without a reading of any use."""
    with snapshot():
        project, settings = Project.objects.get(id=project.id), settings_of(project)
        settings.labels = labels or settings.labels
        has_labels = Q(Exists(Reading.objects.filter(review=OuterRef("id"), counts=True))) | Q(gold__isnull=False)
        if settings.labels == WRITER:
            has_labels |= Q(writer_rating__isnull=False)
        shown = Offer.objects.filter(reading__project=project, reading__counts=True, shown=True)
        suggested = set(shown.values_list("reading__review__external_id", flat=True))
        facts = study_facts(project)
        records = load_records(project, project.readings.filter(counts=True), project.reviews.filter(has_labels))
        examples = [Example(record, facts, record.id in suggested) for record in records]
        return Labelled(project, settings, examples, as_seen(project))


def configure(project: Project, examples: Sequence[Example], encoder: str) -> Configuration:
    """Everything that there is to read these reviews with."""
    languages = {example.document.language for example in examples}
    uploads = project.lexicons.filter(in_use=True, language__in=languages)
    encoder = full_name(encoder)
    return Configuration(
        encoder=encoder,
        encoder_fingerprint=load_encoder(encoder).fingerprint if encoder else "",
        taggers={language: name for language, name in installed_taggers().items() if language in languages},
        lexicons=dict(uploads.values_list("language", "id")),
    )


def narrowed(everything: Configuration, question: Question, recipe: str) -> Configuration:
    """To what one model uses, so that a change to the rest is no change to it."""
    taggers = everything.taggers if question.uses_tags else {}
    if recipe == "published" and question.published:
        return Configuration("published", taggers=taggers)
    return msgspec.structs.replace(everything, taggers=taggers)


class Toolkits:
    """Makes each only once, so that models share its work."""

    def __init__(self, *, keep_vectors: bool = True) -> None:
        self._folder = django_settings.HOME / "vectors" if keep_vectors else None
        self._made: dict[bytes, Toolkit] = {}
        self._vectors: dict[str, Vectors] = {}

    def get(
        self, configuration: Configuration, examples: Iterable[Example] = (), progress: Progress = SILENT
    ) -> Toolkit:
        """With these examples encoded, if it has an encoder."""
        key = msgspec.json.encode(configuration, order="sorted")
        if key not in self._made:
            uploads = UploadedLexicon.objects.filter(id__in=configuration.lexicons.values())
            lexicons = {upload.language: msgspec.convert(upload.content, Lexicon) for upload in uploads}
            self._made[key] = Toolkit(lexicons, configuration.taggers, self._vectors_of(configuration))
        if vectors := self._made[key].vectors:
            vectors.prepare([example.document for example in examples], replace(progress, step="Encoding reviews"))
        return self._made[key]

    def _vectors_of(self, configuration: Configuration) -> Vectors | None:
        if not configuration.encoder:
            return None
        encoder = load_encoder(configuration.encoder)
        if encoder.fingerprint != configuration.encoder_fingerprint:
            raise ReaderlyError(f"The encoder {quoted(configuration.encoder, 200)} has changed. Retrain the models.")
        return self._vectors.setdefault(encoder.fingerprint, Vectors(encoder, self._folder))
