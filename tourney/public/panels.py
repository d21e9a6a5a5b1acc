"""What events add to the home page, to a table and to a replay."""

from barpoint.core.additions import Variables
from barpoint.core.models import User
from games.models import Match

from ..models import Pairing
from .own_events import current_events


def home(viewer: object) -> Variables:
    return {"mine": isinstance(viewer, User) and current_events(viewer.pk).exists()}


def pairing(match: Match, viewer: object) -> Variables:
    found = Pairing.objects.select_related("event", "first", "second").filter(match=match).first()
    if found is None:
        return None
    return {
        "pairing": found,
        "event": found.event,
        "is_player": match.seat_of(viewer) is not None,
        "is_director": found.event.is_directed_by(viewer),
    }
