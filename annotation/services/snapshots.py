"""Freezing a project's readings under a name."""

import gzip
import hashlib
import io
from collections.abc import Iterable, Iterator

import msgspec
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext

from annotation import database
from annotation.errors import ConflictError, InvalidInputError, quoted
from annotation.formats import jsonl
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.models import Project, Snapshot
from annotation.names import clean_name
from annotation.records import ReviewRecord, StudyFacts
from annotation.services import audit, loading
from annotation.services.locks import lock_project
from annotation.signals import snapshot_frozen, snapshot_redacted


def freeze(project: Project, name: str) -> Snapshot:
    name = clean_name(name, "name")
    packed = io.BytesIO()
    with database.snapshot(), gzip.open(packed, "wb", compresslevel=3) as lines:
        project = Project.objects.get(id=project.id)
        facts, redactions = loading.study_facts(project), audit.redactions(project)
        jsonl.write(Corpus(lambda: loading.load_records(project, loading.saved_readings(project))), lines, Findings())  # type: ignore[arg-type]
    content = packed.getvalue()
    with transaction.atomic():
        lock_project(project.id)
        if audit.redactions(project) != redactions:
            raise ConflictError(gettext("Something was removed from the project on request just now. Try again."))
        if project.snapshots.filter(name=name).exists():
            raise InvalidInputError(gettext("There is already a snapshot named %(name)s.") % {"name": quoted(name)})
        frozen = project.snapshots.create(name=name, facts=facts, digest=_digest(content), gzipped_jsonl=content)
        snapshot_frozen.send(sender=Snapshot, project=project)
    return frozen


def find(project: Project, name: str) -> Snapshot | None:
    """None for no name. The content is checked against its hash."""
    if not name:
        return None
    frozen = project.snapshots.filter(name=clean_name(name, "snapshot")).first()
    if frozen is None:
        raise InvalidInputError(gettext("There is no snapshot named %(name)s.") % {"name": quoted(name)})
    check_digest(frozen)
    return frozen


def check_digest(frozen: Snapshot) -> None:
    if _digest(bytes(frozen.gzipped_jsonl)) != frozen.digest:
        message = gettext("The snapshot %(name)s does not match its hash.")
        raise InvalidInputError(message % {"name": quoted(frozen.name)})


def records(frozen: Snapshot) -> Iterator[ReviewRecord]:
    with gzip.open(io.BytesIO(frozen.gzipped_jsonl)) as lines:
        yield from map(msgspec.json.Decoder(ReviewRecord).decode, lines)


def redact(frozen: Snapshot, kept: Iterable[ReviewRecord], new_facts: StudyFacts) -> None:
    """The one way in which a snapshot changes. The audit log ties its published hash to the new one."""
    packed = io.BytesIO()
    with gzip.open(packed, "wb", compresslevel=3) as lines:
        jsonl.write(Corpus(lambda: iter(kept)), lines, Findings())  # type: ignore[arg-type]
    digest = _digest(content := packed.getvalue())
    Snapshot.objects.filter(id=frozen.id).update(gzipped_jsonl=content, digest=digest, facts=new_facts)
    sha256 = {"from": frozen.digest, "to": digest}
    audit.record(audit.Action.SNAPSHOT_REDACTED, frozen.project, snapshot=frozen.name, sha256=sha256)
    snapshot_redacted.send(sender=Snapshot, snapshot=frozen)


def facts(frozen: Snapshot) -> StudyFacts:
    return msgspec.convert(frozen.facts, StudyFacts)


def file_stem(project: Project, frozen: Snapshot | None) -> str:
    return f"{project.slug}-{slugify(frozen.name, allow_unicode=True)}" if frozen else project.slug


def _digest(content: bytes) -> str:
    with gzip.open(io.BytesIO(content)) as lines:
        return hashlib.file_digest(lines, "sha256").hexdigest()
