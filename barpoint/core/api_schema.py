"""The published schema, which is also the list of what each call accepts."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction

WITH_A_BODY = ("POST", "PUT", "PATCH")


class Schema(AutoSchema):
    """A DELETE has a body too, if it declares one."""

    def get_request_serializer(self) -> Any:
        return super().get_request_serializer() if self.method in WITH_A_BODY else None

    def _get_request_body(self, direction: Direction = "request") -> Any:
        if self.method != "DELETE" or self.get_request_serializer() is None:
            return super()._get_request_body(direction)  # type: ignore[no-untyped-call]
        body, required = self._get_request_for_media_type(self.get_request_serializer(), direction)  # type: ignore[no-untyped-call]
        return {"content": {"application/json": {"schema": body}}, "required": required}
