"""What drf-spectacular needs to describe this API in OpenAPI."""
# mypy: disable-error-code="no-untyped-call, override"

from typing import Any

import msgspec
from django import forms
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter

_REFERENCE = "#/components/schemas/{name}"
_FIELD_TYPES: list[tuple[type, dict[str, Any]]] = [
    (forms.BooleanField, {"type": "boolean"}),
    (forms.IntegerField, {"type": "integer"}),
    (forms.FileField, {"type": "string", "format": "binary"}),
]
_ERROR = {
    "type": "object",
    "required": ["detail", "field"],
    "properties": {
        "detail": {"type": "string"},
        "field": {"type": ["string", "null"], "description": "Where the fault is, such as opinions[0].target."},
    },
}


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        """A call is listed under the name of its module, or of its app where that is api.py."""
        *_, parent, module = type(self.view).__module__.split(".")
        return [parent.removesuffix("_ml") if module == "api" else module]

    def get_summary(self) -> str:
        return self.get_description().partition(". ")[0].rstrip(".")

    def get_description(self) -> str:
        """The handler's or the view's own docstring. Those of base classes are for developers."""
        handler = getattr(type(self.view), self.method.lower())
        own = handler.__doc__ or (type(self.view).__doc__ if self.method == "GET" or _is_function(self.view) else "")
        return " ".join((own or "").split())


def _is_function(view: Any) -> bool:
    return type(view).__qualname__ == "WrappedAPIView"


class StructSchema(OpenApiSerializerExtension):
    target_class = msgspec.Struct
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: Any) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: AutoSchema, direction: Any) -> Any:
        return self.target.__name__

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> dict[str, Any]:
        _, components = msgspec.json.schema_components([self.target], ref_template=_REFERENCE)
        _pairs_as_lists(components)
        own: dict[str, Any] = components.pop(self.target.__name__)
        for name, schema in components.items():
            auto_schema.registry.register_on_missing(ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name))
        return own


def _pairs_as_lists(schema: Any) -> None:
    """Swagger UI would show a span as [null, null]. Its two ends have one type, so `items` says as much."""
    if isinstance(schema, dict):
        if (places := schema.get("prefixItems")) and all(place == places[0] for place in places):
            schema["items"] = schema.pop("prefixItems")[0]
        schema = list(schema.values())
    for inner in schema if isinstance(schema, list) else ():
        _pairs_as_lists(inner)


class BrowserScheme(SessionScheme):
    target_class = "annotation.api.authentication.BrowserAuthentication"


def add_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = _ERROR
    refusal = {"application/json": {"schema": {"$ref": _REFERENCE.format(name="Error")}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused.", "content": refusal}
    return result


def form_parameters(form: type[forms.Form]) -> list[OpenApiParameter]:
    """The query parameters of a call that is checked by the same form as its page."""
    return [
        OpenApiParameter(name, _field_schema(field), required=field.required, description=_about(field))
        for name, field in form.base_fields.items()
    ]


def form_body(form: type[forms.Form]) -> dict[str, Any]:
    fields = form.base_fields
    properties = {name: _field_schema(field) | {"description": _about(field)} for name, field in fields.items()}
    required = [name for name, field in fields.items() if field.required]
    return {"multipart/form-data": {"type": "object", "properties": properties, "required": required}}


def _field_schema(field: forms.Field) -> dict[str, Any]:
    schema: dict[str, Any] = next(
        (dict(schema) for kind, schema in _FIELD_TYPES if isinstance(field, kind)), {"type": "string"}
    )
    if choices := [value for value, _ in getattr(field, "choices", ()) if value]:
        schema["enum"] = choices
    is_many = isinstance(field.widget, forms.MultipleHiddenInput) or getattr(
        field.widget, "allow_multiple_selected", False
    )
    return {"type": "array", "items": schema} if is_many else schema


def _about(field: forms.Field) -> str:
    return str(field.help_text or field.label or "")
