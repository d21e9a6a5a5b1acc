from typing import Any

from barpoint.core.actions.api import Resource, Row

from ..events.acting import directors
from ..events.entries.services import entry_for_link
from ..models import Entrant
from .serializers import PreviewSerializer

#: Where a private link's resources are registered.
PASS = r"passes/(?P<key>[-\w]+)"


class EventResource(Resource[Row]):
    """An event, or a part of one."""

    preview_class = PreviewSerializer

    def directed(self) -> Row:
        """Checked before the body is read, so that a stranger is told the real cause."""
        row: Any = self.get_object()
        directors(row, self.caller)
        return row  # type: ignore[no-any-return]


class ByPrivateLink(Resource[Any]):
    """The `key` in its path is the only credential."""

    def get_authenticators(self) -> list[Any]:
        return []

    def get_permissions(self) -> list[Any]:
        return []

    @property
    def caller(self) -> Entrant:
        return entry_for_link(self.kwargs["key"])


class OnePass(ByPrivateLink):
    """Registered at `passes`, for what needs no id beside the key."""

    lookup_field, lookup_value_regex = "key", r"[-\w]+"
