import re
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from annotation.models import Project
from annotation.models.readings import NEEDS_REPLY
from annotation.scripts import script_of
from annotation.services.access import leads

SNIPPET_CHARACTERS = 180

register = template.Library()
register.filter("is_led", leads)


@cache
def _markdown() -> Any:
    """Raw HTML stays text and script links are refused, so the output needs no further cleaning."""
    from markdown_it import MarkdownIt  # Imported late, to keep start-up quick.

    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(_markdown().render(text))


@register.filter
def count(number: int | None) -> str:
    return f"{number or 0:,}"


@register.simple_tag(takes_context=True)
def with_query(context: template.Context, name: str, value: Any) -> str:
    """The page's query string with one parameter changed, whose name is a variable."""
    request: HttpRequest = context["request"]
    query = request.GET.copy()
    query[name] = str(value)
    query.pop("seen", None)
    return f"?{query.urlencode()}"


@register.filter
def ago(moment: datetime) -> str:
    if timezone.now() - moment < timedelta(minutes=1):
        return _("just now")
    return _("%(span)s ago") % {"span": timesince(moment, depth=1)}


@register.filter
def unanswered(project: Project) -> int:
    return project.readings.filter(NEEDS_REPLY).count()


@register.filter
def snippet(text: str) -> str:
    return text if len(text) <= SNIPPET_CHARACTERS else text[:SNIPPET_CHARACTERS].rstrip() + "…"


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would find a user's key named "items" first."""
    return list(mapping.items())


@register.filter
def for_page(message: str) -> str:
    """A message about a file, without its advice for the command line."""
    return re.sub(r" \(--[^\n]*? on the command line\)", "", message)


@register.simple_tag
def provider_name() -> str:
    """Empty where there is no OpenID Connect provider."""
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""


@register.filter
def logged(value: Any) -> str:
    """One of an audit entry's details."""
    if isinstance(value, dict):
        return " → ".join(logged(value[side]) for side in ("from", "to"))
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if value in (None, "", []):
        return _("none")
    return snippet(", ".join(map(str, value)) if isinstance(value, list) else str(value))


@register.simple_tag
def script_url(page: str) -> str:
    return f"{reverse('script', args=[page])}?v={script_of(page).digest}"
