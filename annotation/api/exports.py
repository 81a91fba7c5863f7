"""Exports, and project archives."""

from typing import Annotated

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ApiView, ProjectView, refuse_unknown
from annotation.api.schema import form_body, form_parameters
from annotation.archive.writing import write_archive
from annotation.forms.exports import ArchiveForm, ExportForm
from annotation.services.access import require_admin
from annotation.services.exporting import ExportOptions, export_project, preview_export
from annotation.views.downloads import download

A_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


class ExportContents(Struct):
    file_name: str
    reviews: int
    annotators: int
    readings: int
    opinions: int
    gold: int
    parts: Annotated[dict[str, int], Meta(description="Reviews in train, dev and test.")]
    left_out: Annotated[dict[str, int], Meta(description="What the format cannot hold, and how much of it there is.")]
    pseudonyms: dict[str, str]


class _ExportView(ProjectView):
    def chosen(self) -> ExportOptions:
        refuse_unknown(self.request.query_params, ExportForm.base_fields)
        return ExportForm(self.request.query_params).options(self.project)


_OPTIONS = form_parameters(ExportForm)


class Export(_ExportView):
    @extend_schema(parameters=_OPTIONS, responses=A_FILE)
    def get(self, request: Request) -> FileResponse:
        """The corpus as a file. You are then assisted on the reviews whose ratings or readings it shows."""
        options = self.chosen()
        return download(lambda file: export_project(self.project, file, options, self.user))[0]


class ExportPreview(_ExportView):
    @extend_schema(parameters=_OPTIONS, responses=ExportContents)
    def get(self, request: Request) -> Response:
        """What that export would hold, and what its format cannot."""
        result = preview_export(self.project, self.chosen())
        held = result.contents
        counts = (held.reviews, len(held.annotators), held.readings, held.opinions, held.gold)
        return Response(ExportContents(result.file_name, *counts, held.parts, held.left_out, result.pseudonyms))


class ProjectArchive(ProjectView):
    @extend_schema(responses=A_FILE)
    def get(self, request: Request) -> FileResponse:
        """The whole project as a zip, for another installation. You are then assisted on its reviews."""
        return download(lambda file: write_archive(self.project, file, self.user))[0]


class OpenedArchive(Struct):
    slug: str
    notices: list[str]


class Archives(ApiView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=form_body(ArchiveForm), responses={201: OpenedArchive})
    def post(self, request: Request) -> Response:
        """For admins: make a new project from an archive. 409 if its name is taken."""
        require_admin(self.user)
        refuse_unknown(request.POST, ArchiveForm.base_fields)
        restored = ArchiveForm(request.POST, request.FILES).restore(self.user)
        return Response(OpenedArchive(restored.project.slug, restored.summary.notices), status=201)
