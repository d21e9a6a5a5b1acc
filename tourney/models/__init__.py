from .bux import BuxEntry, CarriedBux, Rating, RatingChange
from .events import Entrant, Event, Exclusion
from .invitations import Invitation
from .log import Announcement, Call, Confirmation, Ruling
from .pairings import Appearance, Pairing, ServedPenalty
from .stages import Round, Stage, StageEntry

__all__ = [
    "Announcement",
    "Appearance",
    "BuxEntry",
    "Call",
    "CarriedBux",
    "Confirmation",
    "Entrant",
    "Event",
    "Exclusion",
    "Invitation",
    "Pairing",
    "Rating",
    "RatingChange",
    "Round",
    "Ruling",
    "ServedPenalty",
    "Stage",
    "StageEntry",
]
