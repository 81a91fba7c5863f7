"""Files uploaded in the browser wait in storage until a worker imports them."""

import logging
import secrets
from collections.abc import Sequence
from typing import Any

import msgspec
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, transaction

from annotation.errors import ReaderlyError
from annotation.formats.sources import Source, check_size
from annotation.models import Import, Project, User
from annotation.services import jobs
from annotation.services.importing import ImportOptions, import_files
from annotation.services.locks import lock_project

logger = logging.getLogger(__name__)


def queue_upload(project: Project, user: User, files: Sequence[UploadedFile], options: dict[str, Any]) -> Import:
    """`options` are those of ImportOptions."""
    names = [file.name or "" for file in files]
    for name, file in zip(names, files, strict=True):
        check_size(name, file.size or 0)
    stored_names = [default_storage.save(secrets.token_hex(16), file) for file in files]
    with transaction.atomic():
        jobs.request(lock_project(project.id), "import")
        return Import.objects.create(
            project=project, uploaded_by=user, file_names=names, stored_names=stored_names, options=options
        )


def import_waiting(project: Project) -> None:
    waiting = project.imports.filter(state=Import.State.WAITING)
    for upload in waiting.order_by("id"):
        try:
            sources = [_load(*names) for names in zip(upload.file_names, upload.stored_names, strict=True)]
            import_files(project.slug, sources, msgspec.convert(upload.options, ImportOptions), upload)
        except DatabaseError:
            raise  # The job is tried again.
        except Exception as error:
            if not isinstance(error, ReaderlyError):
                logger.exception("Import %s failed.", upload.id)
            waiting.filter(id=upload.id).update(state=Import.State.FAILED, error=str(error) or type(error).__name__)
        for name in upload.stored_names:
            default_storage.delete(name)


def _load(name: str, stored_name: str) -> Source:
    with default_storage.open(stored_name) as file:
        return Source(name, file.read())
