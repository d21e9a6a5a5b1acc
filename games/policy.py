"""What a table does when its players do not simply play. Whoever opens a match chooses, and it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any


class Leaving(StrEnum):
    """When leaving forfeits the match. At any other time it closes the table, with no result."""

    ALWAYS_FORFEITS = "always"
    FORFEITS_ONCE_BEGUN = "once-begun"
    FORFEITS_IN_PLAY = "in-play"


class Desertion(StrEnum):
    """What happens when both players have lost their connections."""

    PAUSES = "pauses"
    CLOSES = "closes"


class NoShow(StrEnum):
    """What happens when a player is not ready in time."""

    LOSES = "loses"
    FORFEITS_ONCE_BEGUN = "once-begun"
    """If the other player is ready. Otherwise the table closes."""
    CLOSES = "closes"


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The defaults suit a match that somebody has called its players to."""

    leaving: Leaving = Leaving.ALWAYS_FORFEITS
    desertion: Desertion = Desertion.PAUSES
    no_show: NoShow = NoShow.LOSES
    excused_while_playing: bool = True
    """The no-show time waits while the missing player is playing another match that is not casual."""
    waits_for_start: bool = True
    """A timed game with no `starts_at` is held until START is called."""
    listed: bool = False
    """Shown on the home page."""
    casual: bool = False
    """The players' own table: it counts towards their limit, and waits when one is called elsewhere."""

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Policy":
        choices = {"leaving": Leaving, "desertion": Desertion, "no_show": NoShow}
        rebuilt: dict[str, Any] = {name: choice(stored[name]) for name, choice in choices.items()}
        return cls(**{**stored, **rebuilt})


CALLED = Policy()
FRIENDLY = Policy(
    leaving=Leaving.FORFEITS_IN_PLAY,
    desertion=Desertion.CLOSES,
    no_show=NoShow.CLOSES,
    excused_while_playing=False,
    waits_for_start=False,
    listed=True,
    casual=True,
)
RANKED = replace(FRIENDLY, leaving=Leaving.FORFEITS_ONCE_BEGUN, no_show=NoShow.FORFEITS_ONCE_BEGUN)
