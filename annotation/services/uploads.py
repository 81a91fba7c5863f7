"""Uploaded files wait in storage while a worker previews and imports them."""

import logging
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

import msgspec
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, transaction
from django.utils import timezone
from django.utils.translation import gettext

from annotation.errors import BadFileError, ConflictError, InvalidInputError, ReaderlyError, quoted
from annotation.formats.layout import Layout
from annotation.formats.readers import READERS
from annotation.formats.sources import Source, check_size
from annotation.models import Import, Project, User
from annotation.scales import readers_scale
from annotation.services import audit, import_undo, jobs
from annotation.services.import_options import ImportOptions, ImportSummary
from annotation.services.importing import FaultyRowsError, StoppedError, import_files, record_outcome
from annotation.services.locks import lock_project

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=7)
SECONDS_BETWEEN_LOOKS = 0.3

Options = Mapping[str, Any]  # The fields of ImportOptions, as JSON.


def queue_upload(
    project: Project, user: User, files: Sequence[UploadedFile], options: Options, *, preview: bool = False
) -> Import:
    """Import the files, or with `preview` only find out what that would do."""
    checked = _checked(options)
    names = [file.name or "" for file in files]
    for name, file in zip(names, files, strict=True):
        check_size(name, file.size or 0)
    stored_names = [secrets.token_hex(16) for _ in files]
    try:
        for stored_name, file in zip(stored_names, files, strict=True):
            default_storage.save(stored_name, file)
    except OSError:
        for stored_name in stored_names:  # Half a file would keep a full disk full.
            default_storage.delete(stored_name)
        raise
    with transaction.atomic():
        jobs.request(lock_project(project.id), "import")
        return Import.objects.create(
            project=project,
            uploaded_by=user,
            state=Import.State.PREVIEWING if preview else Import.State.WAITING,
            file_names=names,
            stored_names=stored_names,
            options=checked,
        )


def preview(upload: Import, options: Options) -> None:
    """Read its files again with other options."""
    _ask(upload, Import.State.PREVIEWING, options)


def start(upload: Import, options: Options | None = None) -> None:
    """Import a previewed or failed upload, by default with the options that it has."""
    _ask(upload, Import.State.WAITING, options)


@transaction.atomic
def stop(upload: Import) -> None:
    """Whatever it has written is taken back. Its files stay, to be imported later."""
    project = lock_project(upload.project_id)
    upload.refresh_from_db()
    if upload.state not in (Import.State.WAITING, Import.State.WRITING):
        raise ConflictError(gettext("This import is not running."))
    is_writing = upload.state == Import.State.WRITING
    upload.state = Import.State.UNDOING if is_writing else Import.State.READY
    upload.version += 1
    upload.save(update_fields=["state", "version"])
    jobs.request(project, "import")


def discard(upload: Import) -> None:
    """Delete an upload that was not imported, with its files."""
    with transaction.atomic():
        lock_project(upload.project_id)
        upload.refresh_from_db()
        if upload.state not in (Import.State.PREVIEWING, Import.State.READY, Import.State.FAILED):
            raise ConflictError(gettext("Only an upload that was not imported can be discarded."))
        upload.delete()
    delete_files(upload)


def strip(imports: Iterable[Import]) -> None:
    """Keep their counts. Examples, notices and faults quote the files in fragments, which no search would find."""
    for log in imports:
        if log.is_busy:
            message = gettext("An import into %(project)s is under way. Try again when it has finished or is stopped.")
            raise ConflictError(message % {"project": quoted(log.project.name)})
        transaction.on_commit(partial(delete_files, log))
        if log.state in (Import.State.READY, Import.State.FAILED):
            log.delete()
            continue
        notices = [gettext("Its details were removed, along with a review or a name, on request.")]
        summary = summary_of(log)
        summary = summary and replace(summary, notices=notices, layout=Layout(), strata={}, examples=[], meta_keys=[])
        Import.objects.filter(id=log.id).update(summary=summary, faults=[], error="", options={}, stored_names=[])


def summary_of(upload: Import) -> ImportSummary | None:
    return msgspec.convert(upload.summary, ImportSummary) if upload.summary else None


def options_of(upload: Import) -> ImportOptions:
    return msgspec.convert(upload.options, ImportOptions)


def import_waiting(project: Project) -> None:
    """The job: finishes each undoing, preview and import that the project has waiting."""
    import_undo.clear_away(project)
    waiting = project.imports.filter(state__in=[Import.State.PREVIEWING, Import.State.WAITING]).order_by("id")
    while upload := waiting.first():
        with audit.acting(lambda: upload and upload.uploaded_by):
            _work_on(upload)
    old = Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(state__in=Import.BUSY)
    for upload in old.only("stored_names"):
        if upload.stored_names and old.filter(id=upload.id).update(stored_names=[]):
            delete_files(upload)


def _checked(options: Options) -> Any:
    try:
        chosen = msgspec.convert(dict(options), ImportOptions)
    except msgspec.ValidationError as error:
        raise InvalidInputError(str(error).replace("`$.", "`"), "options") from None
    if chosen.format is not None and chosen.format not in READERS:
        raise InvalidInputError(f"choose from {', '.join(READERS)}", "format")
    if chosen.scale:
        readers_scale(*chosen.scale)
    return msgspec.to_builtins(replace(chosen, dry_run=False))


@transaction.atomic
def _ask(upload: Import, state: str, options: Options | None) -> None:
    project = lock_project(upload.project_id)
    upload.refresh_from_db()
    if not upload.is_open:
        raise ConflictError(gettext("This upload is imported, being imported or no longer kept."))
    upload.state, upload.options = state, upload.options if options is None else _checked(options)
    upload.version += 1
    upload.save(update_fields=["state", "options", "version"])
    jobs.request(project, "import")


def _work_on(upload: Import) -> None:
    is_preview = upload.state == Import.State.PREVIEWING
    still_wanted = Import.objects.filter(id=upload.id, version=upload.version)
    looked_at = time.monotonic()

    def report(share: float, step: str) -> None:
        nonlocal looked_at
        jobs.report_progress(share, step)
        if time.monotonic() - looked_at > SECONDS_BETWEEN_LOOKS:
            looked_at = time.monotonic()
            if not still_wanted.exists():
                raise StoppedError

    summary, error = ImportSummary(upload.project.slug), ""
    try:
        sources = [_source(*names) for names in zip(upload.file_names, upload.stored_names, strict=True)]
        options = replace(options_of(upload), dry_run=is_preview)
        import_files(upload.project.slug, sources, options, upload, summary=summary, report=report)
    except (DatabaseError, jobs.JobCancelledError):
        raise  # The job is tried again, or another worker has it.
    except Exception as raised:
        if not isinstance(raised, ReaderlyError):
            logger.exception("Import %s failed.", upload.id)
        if isinstance(raised, BadFileError) and len(raised.faults) > 1:
            summary.faults, summary.faulty = list(raised.faults), len(raised.faults)
        # A preview lists faulty rows by themselves, with the choice to skip them.
        if not (is_preview and isinstance(raised, FaultyRowsError)):
            error = str(raised) or type(raised).__name__
    if is_preview or error:
        state = Import.State.READY if is_preview else Import.State.FAILED
        still_wanted.update(state=state, error=error, **record_outcome(summary))
    else:
        Import.objects.filter(id=upload.id).update(stored_names=[])
        delete_files(upload)


def _source(name: str, stored_name: str) -> Source:
    return Source(name, partial(default_storage.open, stored_name), default_storage.size(stored_name))


def delete_files(upload: Import) -> None:
    for name in upload.stored_names:
        default_storage.delete(name)
