"""What other apps add to `games`: who may chat, and computer players."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from barpoint.core.models import User

from . import engine

if TYPE_CHECKING:
    from .models import Match

chat_checks: list[Callable[["Match", User], None]] = []
"""Each raises a `Refusal` where that account may not chat at that table."""

Computer = Callable[[str, engine.Match], engine.Action]
"""Decides for the match's actor at a level. A roll comes back without dice."""

computers: dict[str, Computer] = {}
"""By level, weakest first. The weakest plays timed-out turns."""


def weakest_level() -> str:
    return next(iter(computers))
