from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeVar

from django.db.models import Model
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.effects import Effects, EffectsDiffer
from barpoint.core.errors import Conflict
from barpoint.core.models import User

from ..events import previews
from ..events.action_forms import Body, arguments_in, body_of
from ..events.all_actions import ACTIONS, Subject, event_of
from ..events.editing import check_director
from .serializers import EffectsSerializer, PreviewSerializer

Row = TypeVar("Row", bound=Model)
Answer = Callable[[Any], Response]
"""Makes the response from what the service returned."""


class Confirmable(Body):
    preview = serializers.BooleanField(required=False, help_text="Change nothing, and say what it would do.")
    confirmation = serializers.CharField(
        max_length=64,
        required=False,
        help_text="From a preview: do it only if that still holds, and only once.",
    )


@cache
def body_for(kind: str, key: str) -> type[Body]:
    name = "".join(word.title() for word in (kind, *key.split("-"), "body"))
    return body_of(name, ACTIONS[kind][key].inputs, Confirmable)


class Resource(viewsets.GenericViewSet[Row]):
    lookup_value_regex = "[0-9]{1,18}"
    pagination_class = None
    #: Which actions are this resource's.
    kind: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for key, declared in ACTIONS.get(getattr(cls, "kind", ""), {}).items():
            if not declared.has_own_route:
                setattr(cls, key.replace("-", "_"), _route(cls, key))

    @property
    def caller(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def body(self, shape: type[Body], *, partial: bool = False) -> dict[str, Any]:
        parsed = shape(data=self.request.data, partial=partial)
        parsed.is_valid(raise_exception=True)
        return dict(parsed.validated_data)

    def directed(self) -> Row:
        """Checked before the body is read, so that a stranger is told the real cause."""
        row: Any = self.get_object()
        check_director(event_of(row), self.caller)
        return row  # type: ignore[no-any-return]

    def afresh(self, returned: object = None) -> Response:
        """A service that returns the resource has it as it now is."""
        is_own = self.queryset is not None and isinstance(returned, self.queryset.model)
        return Response(self.get_serializer(returned if is_own else self.get_object()).data)

    def perform(self, key: str, answer: Answer | None = None) -> Response:
        """Carry out an action, preview it, or carry out a preview. By default the answer is the resource."""
        declared = ACTIONS[self.kind][key]
        subject: Subject = self.get_object() if declared.for_players else self.directed()  # type: ignore[assignment]
        body = self.body(body_for(self.kind, key))
        change = declared.change(subject, self.caller, arguments_in(body, declared.inputs))
        return self.change_event(event_of(subject).pk, change, body, answer)

    def change_event(
        self, event_id: int, change: previews.Change, body: dict[str, Any], answer: Answer | None = None
    ) -> Response:
        """As the `Confirmable` body says."""
        if body.get("preview"):
            return Response(PreviewSerializer(previews.preview(event_id, change)).data)
        if "confirmation" not in body:
            return (answer or self.afresh)(change())
        try:
            done = previews.confirm(event_id, change, body["confirmation"])
        except previews.EffectsChanged as changed:
            return _shown_again(changed, PreviewSerializer(changed.consequences))
        return self.afresh() if done.is_repeat else (answer or self.afresh)(done.returned)


def _shown_again(changed: Conflict, preview: Body) -> Response:
    answer = {"code": changed.code, "detail": changed.message, "preview": preview.data}
    return Response(answer, status=changed.status)


def preview_or_do(
    body: dict[str, Any],
    foresee: Callable[[], Effects],
    do: Callable[[], Response],
    *,
    is_final: bool = False,
) -> Response:
    """For a `Confirmable` change to anything but an event. A final one needs its confirmation."""
    if body.get("preview"):
        return Response(EffectsSerializer(foresee()).data)
    if is_final or "confirmation" in body:
        try:
            foresee().confirm(body.get("confirmation"))
        except EffectsDiffer as changed:
            return _shown_again(changed, EffectsSerializer(changed.effects))
    return do()


def either(name: str, usual: Any, preview: Any) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(f"{name}OrPreview", [usual, preview], resource_type_field_name=None)


def documented(kind: str, key: str, summary: str, answers: dict[int, Any]) -> Callable[[Any], Any]:
    """The schema of a route that performs an action."""
    if (usual := answers.get(200)) is not None:
        answers = {200: either(kind.title(), usual, PreviewSerializer)}
    return extend_schema(
        request=body_for(kind, key), summary=summary, responses={200: PreviewSerializer} | answers
    )


def _route(resource: type[Resource[Any]], key: str) -> Any:
    def post(self: Resource[Any], request: Request, pk: str) -> Response:
        return self.perform(key)

    declared = ACTIONS[resource.kind][key]
    post.__name__, post.__doc__ = key.replace("-", "_"), str(declared.explanation)
    schema = documented(resource.kind, key, str(declared.label), {200: resource.serializer_class})
    return schema(action(detail=True, methods=["post"], url_path=key)(post))
