from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from django.db.models import Model
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.models import User

from ..services.editing import check_director

Row = TypeVar("Row", bound=Model)


class Resource(viewsets.GenericViewSet[Row]):
    lookup_value_regex = "[0-9]{1,18}"
    pagination_class = None
    #: The name of the service argument that takes this resource.
    argument: ClassVar[str]

    @property
    def caller(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def body(
        self, shape: type[serializers.Serializer[Any]] | None, *, partial: bool = False
    ) -> dict[str, Any]:
        if shape is None:
            return {}
        parsed = shape(data=self.request.data, partial=partial)
        parsed.is_valid(raise_exception=True)
        return dict(parsed.validated_data)

    def directed(self) -> Row:
        """Checked before the body is read, so that a stranger is told the real cause."""
        row = self.get_object()
        check_director(getattr(row, "event", row), self.caller)  # type: ignore[arg-type]
        return row

    def afresh(self) -> Response:
        return Response(self.get_serializer(self.get_object()).data)


def command(
    path: str,
    service: Callable[..., object],
    shape: type[serializers.Serializer[Any]] | None,
    summary: str,
    *,
    directors_only: bool = True,
) -> Any:
    """A POST that hands the resource, the caller and the body to a service, and returns the resource."""

    def post(self: Resource[Any], request: Request, pk: str) -> Response:
        row = self.directed() if directors_only else self.get_object()
        service(**{self.argument: row}, by=self.caller, **self.body(shape))
        return self.afresh()

    post.__name__ = path.replace("-", "_")
    return extend_schema(request=shape, summary=summary)(
        action(detail=True, methods=["post"], url_path=path)(post)
    )
