"""Decorators that turn a URL's slug into a project that the visitor may use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.forms import BaseForm
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from annotation.errors import ReaderlyError
from annotation.models import User
from annotation.services.access import project_for, require_admin


class Visit(HttpRequest):
    """A request that LoginRequiredMiddleware has let through."""

    user: User


View = Callable[..., HttpResponseBase]


def for_members(view: View, *, lead: bool = False) -> View:
    @wraps(view)
    def guarded(request: Visit, slug: str, **kwargs: Any) -> HttpResponseBase:
        return view(request, project_for(request.user, slug, lead=lead), **kwargs)

    return guarded


def for_leads(view: View) -> View:
    return for_members(view, lead=True)


def for_admins(view: View) -> View:
    @wraps(view)
    def guarded(request: Visit, **kwargs: Any) -> HttpResponseBase:
        require_admin(request.user)
        return view(request, **kwargs)

    return guarded


def posted_number(request: HttpRequest, name: str) -> int:
    """An id or a version that one of our own buttons sent."""
    value = request.POST.get(name, "")
    if not (value.isascii() and value.isdigit() and len(value) < 10):
        raise BadRequest(name)
    return int(value)


@contextmanager
def errors_shown(where: BaseForm | HttpRequest) -> Iterator[None]:
    """Put a service's refusal on the form, or in a message, and go on after the block."""
    try:
        yield
    except ReaderlyError as error:
        if isinstance(where, HttpRequest):
            messages.error(where, str(error))
        elif getattr(error, "field", "") in where.fields:
            where.add_error(error.field, error.message)  # type: ignore[attr-defined]
        else:
            where.add_error(None, str(error))
