"""What the workers are doing for a project."""

from typing import Annotated, Any, Literal

from django.http import Http404
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Listing, ProjectView
from annotation.models import Job, Project
from annotation.services import jobs


class JobRow(Struct):
    kind: str
    state: Literal["idle", "working", "overdue", "failed"]
    error: str
    progress: Annotated[float, Meta(description="From 0 to 1.")] | None
    step: str


def job_row(project: Project, kind: str) -> JobRow:
    status = jobs.status(project, kind)
    return JobRow(kind, status.state, status.error, status.progress, status.step)


@extend_schema(responses=JobRow)
class JobList(Listing, ProjectView):
    """The state of each kind of job. `overdue` means that it has waited a minute for a worker."""

    queryset = Job.objects.none()

    def get_queryset(self) -> Any:
        return [job_row(self.project, kind) for kind in jobs.kinds()]


class JobDetail(ProjectView):
    @extend_schema(responses=JobRow)
    def get(self, request: Request, kind: str) -> Response:
        """One kind of job. It is `idle` once its work is done."""
        if kind not in jobs.kinds():
            raise Http404
        return Response(job_row(self.project, kind))
