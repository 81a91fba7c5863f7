from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.services.access import leads

SNIPPET_CHARACTERS = 180

register = template.Library()
register.filter("is_led", leads)

# Raw HTML stays text and script links are refused, so the output needs no further cleaning.
_markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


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
def snippet(text: str) -> str:
    return text if len(text) <= SNIPPET_CHARACTERS else text[:SNIPPET_CHARACTERS].rstrip() + "…"


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would find a user's key named "items" first."""
    return list(mapping.items())
