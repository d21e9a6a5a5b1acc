"""An event's standings, derived from its results."""

from ..formats import Standing
from ..formats.event_places import event_standings
from ..models import Event
from .loading import as_it_stands


def standings_of(event: Event) -> list[Standing]:
    return event_standings(as_it_stands(event))
