from .bux import BuxEntry, CarriedBux, Rating, RatingChange
from .events import Entrant, Event, Exclusion
from .invitations import Invitation
from .log import Announcement, Confirmation, DirectorCall, Ruling
from .pairings import Appearance, Pairing, ServedPenalty
from .stages import Round, Stage, StageEntry

__all__ = [
    "Announcement",
    "Appearance",
    "BuxEntry",
    "CarriedBux",
    "Confirmation",
    "DirectorCall",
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
