"""What kind of work a view does, which decides what runs first when there is too much.

Other views than pages are marked `@plays`, `@hashes_passwords` or `@export`. `runtime.gates` reads the marks.
"""

from enum import Enum, auto
from typing import TypeVar

View = TypeVar("View")


class Work(Enum):
    HEALTH = auto()
    PLAY = auto()
    WRITE = auto()
    READ = auto()
    PASSWORD = auto()
    EXPORT = auto()
    FORECAST = auto()
    """It may wait a second for another process, and must not hold a page's thread meanwhile."""

    def mark(self, view: View) -> View:
        """Takes a function, a class, or a method of either a view class or a viewset."""
        view.work = self  # type: ignore[attr-defined]
        return view


plays = Work.PLAY.mark
hashes_passwords = Work.PASSWORD.mark
export = Work.EXPORT.mark
