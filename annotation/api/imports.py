"""Files in. A worker reads them, so a call starts the work and later ones follow it."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Filters, Listing, ProjectView, refuse_unknown
from annotation.api.responses import parse_body
from annotation.errors import InvalidInputError
from annotation.formats.cells import parse_flag
from annotation.formats.layout import Layout
from annotation.models import Import
from annotation.services import import_undo, jobs, uploads
from annotation.services.import_options import ImportOptions, ImportSummary

_OPTION_NAMES = {field.name for field in fields(ImportOptions)} - {"dry_run"}  # That is `preview` here.
_UPLOAD: dict[str, Any] = {
    "type": "object",
    "required": ["files"],
    "properties": {
        "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
        "options": {"type": "string", "description": "As for preview/, in JSON."},
        "preview": {"type": "boolean", "description": "Only find out what an import would do, and wait for start/."},
    },
}


class ImportRow(Struct):
    id: int
    state: Annotated[str, Meta(description=", ".join(Import.State.values))]
    busy: Annotated[bool, Meta(description="Whether a worker has yet to finish with it.")]
    progress: Annotated[float, Meta(description="Of the project's import job, from 0 to 1.")] | None
    file_names: list[str]
    options: dict[str, Any]
    summary: ImportSummary | None
    error: str
    created_at: datetime


class Choices(Struct, forbid_unknown_fields=True):
    options: ImportOptions | None = None


class FaultRow(Struct):
    place: str
    cause: str


class ImportFilter(Filters):
    class Meta:
        model = Import
        fields = ["state"]


def _options(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise InvalidInputError(_("this must be a JSON object"), "options")
    refuse_unknown(given, _OPTION_NAMES)
    return given


class _ImportsView(ProjectView):
    queryset = Import.objects.none()

    def get_queryset(self) -> QuerySet[Import]:
        return self.project.imports.defer("faults").order_by("-id")

    def upload(self, import_id: int) -> Import:
        return get_object_or_404(self.project.imports.defer("faults"), id=import_id)

    def sent_options(self) -> dict[str, Any] | None:
        body = parse_body(self.request, dict[str, Any])
        refuse_unknown(body, Choices.__struct_fields__)
        return None if body.get("options") is None else _options(body["options"])

    def show(self, rows: Sequence[Import]) -> Sequence[ImportRow]:
        progress = jobs.status(self.project, "import").progress
        return [
            ImportRow(
                id=row.id,
                state=row.state,
                busy=row.is_busy,
                progress=progress if row.is_busy else None,
                file_names=row.file_names,
                options=row.options,
                summary=_summary(row),
                error=row.error,
                created_at=row.created_at,
            )
            for row in rows
        ]

    def answer(self, import_id: int, status: int = 202) -> Response:
        return Response(self.show([self.upload(import_id)])[0], status=status)


def _summary(upload: Import) -> ImportSummary | None:
    summary = uploads.summary_of(upload)
    # Once they are in the study, a preview's examples would show ratings without marking anyone assisted.
    return replace(summary, examples=[], layout=Layout()) if summary and not upload.is_open else summary


@extend_schema(responses=ImportRow)
class ImportList(_ImportsView, Listing):
    """The project's imports, latest first."""

    filterset_class = ImportFilter
    parser_classes = [MultiPartParser]

    @extend_schema(request={"multipart/form-data": _UPLOAD}, responses={202: ImportRow})
    def post(self, request: Request) -> Response:
        """Upload files and import them. Ask for the import until it is no longer `busy`."""
        refuse_unknown([*request.POST, *request.FILES], _UPLOAD["properties"])
        if not (files := request.FILES.getlist("files")):
            raise InvalidInputError(_("no file was sent"), "files")
        try:
            options = _options(msgspec.json.decode(request.POST.get("options") or "{}"))
        except (msgspec.DecodeError, RecursionError) as error:
            raise InvalidInputError(str(error), "options") from None
        preview = parse_flag(request.POST.get("preview", ""), "preview")
        return self.answer(uploads.queue_upload(self.project, self.user, files, options, preview=preview).id)


class ImportDetail(_ImportsView):
    @extend_schema(responses=ImportRow)
    def get(self, request: Request, import_id: int) -> Response:
        """How far an import is, and what it found."""
        return self.answer(import_id, 200)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, import_id: int) -> Response:
        """Discard an upload that was not imported."""
        uploads.discard(self.upload(import_id))
        return Response(status=204)


class ImportPreview(_ImportsView):
    @extend_schema(request=Choices, responses={202: ImportRow})
    def post(self, request: Request, import_id: int) -> Response:
        """Read the files again with other options. Nothing is imported."""
        uploads.preview(self.upload(import_id), self.sent_options() or {})
        return self.answer(import_id)


class ImportStart(_ImportsView):
    @extend_schema(request=Choices, responses={202: ImportRow})
    def post(self, request: Request, import_id: int) -> Response:
        """Import a previewed or failed upload. Without options it keeps those that it has."""
        uploads.start(self.upload(import_id), self.sent_options())
        return self.answer(import_id)


class ImportStop(_ImportsView):
    @extend_schema(request=None, responses={202: ImportRow})
    def post(self, request: Request, import_id: int) -> Response:
        """Stop a running import. What it has written is taken back."""
        uploads.stop(self.upload(import_id))
        return self.answer(import_id)


class ImportUndo(_ImportsView):
    @extend_schema(request=None, responses={202: ImportRow})
    def post(self, request: Request, import_id: int) -> Response:
        """Take a finished import back. 409 once people have worked on its reviews."""
        import_undo.undo(self.upload(import_id))
        return self.answer(import_id)


@extend_schema(responses=FaultRow)
class ImportFaults(Listing, ProjectView):
    """An import's faulty rows."""

    queryset = Import.objects.none()

    def get_queryset(self) -> Any:
        return get_object_or_404(self.project.imports, id=self.kwargs["import_id"]).faults
