"""A call accepts what its schema declares, and nothing else.

So a view takes a field or a query parameter by naming it in `extend_schema`. DRF imports this module while
it loads its views, so it imports none.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer
from rest_framework import negotiation, serializers, throttling
from rest_framework.request import Request

from .errors import Refusal

Fields = Mapping[str, "serializers.Field[Any, Any, Any, Any]"]

#: DRF reads these itself.
RENDERER_PARAMETER, CSRF_FIELD = "format", "csrfmiddlewaretoken"
MOST_NAMED = 20
LONGEST_NAME = 100


class Declared(NamedTuple):
    parameters: frozenset[str]
    fields: Fields
    #: The names in what it answers with.
    returned: frozenset[str]
    is_published: bool


_declared: dict[tuple[type, Any, str], Declared] = {}


def validated(shape: type[serializers.Serializer[Any]], data: Any, **options: Any) -> dict[str, Any]:
    """A body or a query as its serializer reads it, or else the API's usual 400."""
    given = shape(data=data, **options)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


class OnlyWhatIsDeclared(throttling.BaseThrottle):
    """It stands among the throttles because they run last before every handler, and no view replaces them."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if request.method != "OPTIONS" and request.method in view.allowed_methods:
            refuse_unknown(request, view)
        return True


class Negotiation(negotiation.DefaultContentNegotiation):
    def filter_renderers(self, renderers: Any, format: str) -> Any:
        """Or `?format=swiss` would be a bare 404."""
        if found := [renderer for renderer in renderers if renderer.format == format]:
            return found
        raise serializers.ValidationError({RENDERER_PARAMETER: _("This call has no such query parameter.")})


def refuse_unknown(request: Request, view: Any) -> None:
    declared = _declaration(view, str(request.method))
    if not declared.is_published and request.method in ("GET", "HEAD"):
        return  # The reference itself.
    body = request.data or {}
    if not isinstance(body, Mapping):
        raise Refusal(_("The body is one JSON object."), code="malformed")
    unknown = {
        name: _("This goes in the body, and not in the address.")
        if name in declared.fields
        else _("This call has no such query parameter.")
        for name in request.query_params
        if name not in declared.parameters and name != RENDERER_PARAMETER
    }
    for name in _unknown_fields(body, declared.fields, _sent_back(body, view, declared)):
        unknown[name] = (
            _("This call has no preview. Nothing was changed.")
            if name == "preview"
            else _("This call has no such field.")
        )
        if len(unknown) >= MOST_NAMED:
            break
    if unknown:
        raise serializers.ValidationError({name[:LONGEST_NAME]: why for name, why in unknown.items()})


def _sent_back(body: Mapping[str, Any], view: Any, declared: Declared) -> Collection[str]:
    """A change may hold any part of what was read. In another call a lone field is meant to do something."""
    if view.request.method in ("PUT", "PATCH") and hasattr(view, "get"):
        return declared.returned | _declaration(view, "GET").returned
    return declared.returned if declared.returned <= body.keys() else ()


def _unknown_fields(body: Mapping[str, Any], fields: Fields, ignored: Collection[str] = ()) -> Iterator[str]:
    for name in body:
        is_known = name in fields or name in ignored
        if not (is_known or (isinstance(body, MultiValueDict) and _is_part_of_a_form(name, fields))):
            yield name
    for name, field in fields.items():
        if not field.read_only and _holds_more(field):
            yield from _unknown_within(field, field.get_value(body), name)


def _unknown_within(field: Any, value: Any, path: str) -> Iterator[str]:
    """A value of the wrong type is left for the field to refuse."""
    if isinstance(field, serializers.Serializer):
        if isinstance(value, Mapping):
            yield from (f"{path}.{name}" for name in _unknown_fields(value, field.fields))
    elif isinstance(value, list | Mapping) and _holds_more(field.child):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield from _unknown_within(field.child, item, f"{path}.{key}")


def _holds_more(field: Any) -> bool:
    return isinstance(field, serializers.Serializer) or hasattr(field, "child")


def _is_part_of_a_form(name: str, fields: Fields) -> bool:
    """A form spells what is nested as `event.name` or `pots[0]fee`."""
    stem = re.fullmatch(r"(\w+)(\.\w.*|\[[0-9]+\].*)", name)
    return name == CSRF_FIELD or bool(stem and _holds_more(fields.get(stem[1])))


def _declaration(view: Any, method: str) -> Declared:
    handler = getattr(view, method.lower())
    key = type(view), handler.__func__, method
    if key not in _declared:
        schema = getattr(handler, "kwargs", {}).get("schema") or view.schema
        inspector = (schema if isinstance(schema, type) else type(schema))()
        inspector.view, inspector.method = view, method
        _declared[key] = Declared(
            frozenset(name for each in inspector.get_override_parameters() for name in _parameters_in(each)),
            _fields_of(inspector.get_request_serializer()),
            frozenset(_fields_of(inspector.get_response_serializers())),
            not inspector.is_excluded(),
        )
    return _declared[key]


def _parameters_in(parameter: Any) -> Collection[str]:
    if isinstance(parameter, OpenApiParameter):
        return [parameter.name] if parameter.location == OpenApiParameter.QUERY else []
    return _fields_of(parameter).keys()


def _fields_of(shape: Any) -> Fields:
    """Of several answers, the last status's first shape is the usual one. The others are previews."""
    if isinstance(shape, dict):
        return _fields_of(list(shape.values())[-1])
    if isinstance(shape, PolymorphicProxySerializer):
        return _fields_of(shape.serializers[0])
    kind = shape if isinstance(shape, type) else type(shape)
    return dict(kind().fields) if issubclass(kind, serializers.Serializer) else {}
