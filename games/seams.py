"""Where other apps attach. `games` knows nothing of events, or of how a computer player thinks."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.dispatch import Signal
from django.http import HttpRequest

from . import engine

if TYPE_CHECKING:
    from .models import Match

match_ended = Signal()
"""Sent with `match_id` after the commit that ended a match, outside any transaction.

It is sent again until every receiver has returned without raising, so receivers must be idempotent.
A receiver reads the row afresh: a ruling may have reopened it since.
"""

match_changed = Signal()
"""Sent with `match` after a commit that changed its status, score, readiness or presence. Only a hint."""

Panel = Callable[[HttpRequest, "Match"], str]
"""Returns safe HTML, or "" where it has nothing to show."""

table_panels: list[Panel] = []
replay_panels: list[Panel] = []
"""On the replay page, an input with `data-replay-action` is kept at the number of the action shown."""
lobby_panels: list[Callable[[HttpRequest], str]] = []

Computer = Callable[[str, engine.Match], engine.Action]
"""Decides for the match's actor at a level. A roll comes back without dice."""

computers: dict[str, Computer] = {}
"""By level, weakest first. The weakest plays timed-out turns."""


def weakest_level() -> str:
    return next(iter(computers))
