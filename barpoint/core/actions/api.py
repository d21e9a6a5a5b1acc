"""A resource of the API, which routes and documents its subject's actions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from django.db.models import Model
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from ..api_input import validated
from ..effects import EffectsChanged
from .action import Actions, Attempt
from .forms import Body, arguments_in, body_of

Row = TypeVar("Row", bound=Model)
Answer = Callable[[Any], Response]
"""Makes the response from what the service returned."""

#: The handlers that DRF routes to a resource's own address.
OWN_HANDLERS = {"patch": "partial_update", "delete": "destroy"}


class Confirmable(Body):
    preview = serializers.BooleanField(required=False, help_text="Change nothing, and say what it would do.")
    confirmation = serializers.CharField(
        max_length=64,
        required=False,
        help_text="From a preview: do it only if that still holds, and only once.",
    )


class EffectsSerializer(serializers.Serializer[Any]):
    confirmation = serializers.CharField(help_text="Send it with the same call to carry this out.")
    effects = serializers.ListField(child=serializers.CharField(), source="sentences")


@dataclass(frozen=True)
class Route:
    """By default an action is a POST to its key, and answers with its resource."""

    path: str = ""
    #: The shape of what the service returns, if that is the answer.
    answer: type[Body] | None = None
    status: int = 200
    many: bool = False
    method: str = "post"
    is_upload: bool = False
    #: By default, the action's label.
    summary: str = ""


class Resource(viewsets.GenericViewSet[Row]):
    """A method such as `do_add_stage` takes the place of that action's usual handler."""

    lookup_value_regex = "[0-9]{1,18}"
    pagination_class = None
    declared: ClassVar[Actions]
    #: By key, where the default does not suit. With None, this resource has no call for that action.
    routes: ClassVar[Mapping[str, Route | None]] = {}
    preview_class: ClassVar[type[Body]] = EffectsSerializer
    bodies: ClassVar[dict[str, type[Body]]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "declared" in vars(cls):
            cls.bodies = {}
            for key in cls.declared:
                if route := cls.routes.get(key, Route()):
                    _route(cls, key, route)

    @property
    def caller(self) -> Any:
        return self.request.user

    def subject(self) -> Any:
        """What its actions are done to."""
        return self.get_object()

    def body(self, shape: type[Body], *, partial: bool = False) -> dict[str, Any]:
        return validated(shape, self.request.data, partial=partial)

    def afresh(self, returned: object = None) -> Response:
        """A service that returns the resource has it as it now is."""
        is_own = self.queryset is not None and isinstance(returned, self.queryset.model)
        return Response(self.get_serializer(returned if is_own else self.get_object()).data)

    def perform(self, key: str, answer: Answer | None = None) -> Response:
        attempt = self.declared.attempt(key, self.subject(), self.caller)
        body = self.body(self.bodies[key])
        attempt.arguments |= arguments_in(body, attempt.action.inputs)
        route = self.routes.get(key) or Route()
        return self.respond(attempt, body, answer or (lambda returned: self.answer(route, returned)))

    def respond(self, attempt: Attempt, body: Mapping[str, Any], answer: Answer) -> Response:
        """Carry it out, preview it, or carry out a preview, as a `Confirmable` body says."""
        if body.get("preview"):
            return Response(self.preview_class(attempt.preview()).data)
        try:
            done = attempt.confirm(body["confirmation"]) if "confirmation" in body else attempt.carry_out()
        except EffectsChanged as changed:
            shown = self.preview_class(changed.preview).data
            return Response(
                {"code": changed.code, "detail": changed.message, "preview": shown}, changed.status
            )
        return self.afresh() if done.is_repeat else answer(done.returned)

    def answer(self, route: Route, returned: Any) -> Response:
        if route.status == 204:
            return Response(status=204)
        shown = route.answer(returned, many=route.many) if route.answer else self.afresh(returned)
        return Response(shown.data, route.status)


def either(name: str, usual: Any, preview: Any) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(f"{name}OrPreview", [usual, preview], resource_type_field_name=None)


def _route(resource: type[Resource[Any]], key: str, route: Route) -> None:
    def usual(self: Resource[Any], request: Request, **path: str) -> Response:
        return self.perform(key)

    name = usual.__name__ = OWN_HANDLERS.get(route.method, "do_" + key.replace("-", "_"))
    handler: Any = vars(resource).get(name, usual)
    if route.method == "post":
        if mapping := getattr(vars(resource).get(route.path), "mapping", None):  # It adds to a list.
            mapping.post(handler)
        else:
            options: dict[str, Any] = {"parser_classes": [MultiPartParser]} if route.is_upload else {}
            handler = action(detail=True, methods=["post"], url_path=route.path or key, **options)(handler)
    setattr(resource, name, _documentation(resource, key, route)(handler))


def _documentation(resource: type[Resource[Any]], key: str, route: Route) -> Callable[[Any], Any]:
    declared, noun = resource.declared[key], resource.__name__.removesuffix("s")
    has_preview = resource.declared.attempts.has_preview(declared)
    body_name = noun + key.title().replace("-", "") + "Body"
    body = resource.bodies[key] = body_of(body_name, declared.inputs, Confirmable if has_preview else Body)
    shape: Any = None if route.status == 204 else route.answer or resource.serializer_class
    answers = {route.status: shape(many=True) if route.many else shape}
    if has_preview and route.status == 200:
        answers = {200: either(noun, answers[200], resource.preview_class)}
    elif has_preview:
        answers = {200: resource.preview_class} | answers
    return extend_schema(
        summary=route.summary or str(declared.label),
        description=str(declared.explanation),
        request=body if declared.inputs or has_preview else None,
        responses=answers,
    )
