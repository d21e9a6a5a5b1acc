"""The released name of `games.signals` and `games.extensions`."""

from .extensions import Computer, Panel, computers, home_panels, replay_panels, table_panels, weakest_level
from .signals import match_changed, match_ended

__all__ = [
    "Computer",
    "Panel",
    "computers",
    "home_panels",
    "match_changed",
    "match_ended",
    "replay_panels",
    "table_panels",
    "weakest_level",
]
