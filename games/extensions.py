"""What other apps add to `games`: panels on its pages, and computer players."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.http import HttpRequest

from barpoint.core.models import User

from . import engine

if TYPE_CHECKING:
    from .models import Match

Panel = Callable[[HttpRequest, "Match"], str]
"""Returns safe HTML, or "" where it has nothing to show."""

table_panels: list[Panel] = []
replay_panels: list[Panel] = []
"""On the replay page, an input with `data-replay-action` is kept at the number of the action shown."""
home_panels: list[Callable[[HttpRequest], str]] = []
chat_checks: list[Callable[["Match", User], None]] = []
"""Each raises a `Refusal` where that account may not chat at that table."""

Computer = Callable[[str, engine.Match], engine.Action]
"""Decides for the match's actor at a level. A roll comes back without dice."""

computers: dict[str, Computer] = {}
"""By level, weakest first. The weakest plays timed-out turns."""


def weakest_level() -> str:
    return next(iter(computers))
