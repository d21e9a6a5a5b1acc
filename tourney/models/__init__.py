from .events import Entrant, Event
from .ladder import BuxEntry, Rating, RatingChange
from .log import Announcement, Call, Ruling
from .pairings import Pairing

__all__ = [
    "Announcement",
    "BuxEntry",
    "Call",
    "Entrant",
    "Event",
    "Pairing",
    "Rating",
    "RatingChange",
    "Ruling",
]
