from .events import Entrant, Event, Pairing
from .ladder import BuxEntry, Rating, RatingChange
from .log import Announcement, Call, Ruling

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
