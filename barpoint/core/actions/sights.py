"""What a button was about when its page showed it, so that a stale press does nothing that was not on screen.

A form carries a digest of each thing that its action would have touched. It is refused if the action would
now touch anything else. That something has merely gone, as when a table ends before STOP, does not matter.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.functional import Promise

from ..errors import Conflict

FIELD = "seen"


class Stale(Conflict):
    code = "stale"


@dataclass(frozen=True)
class Sight:
    #: Plain values, for a subject.
    things: Callable[[Any], Iterable[object]]
    #: For whoever presses after they have changed.
    refusal: str | Promise

    def digest(self, subject: Any) -> str:
        return " ".join(hashlib.sha256(repr(each).encode()).hexdigest()[:8] for each in self.things(subject))

    def check(self, subject: Any, seen: str | None) -> None:
        """A script that posts by hand has seen nothing, and means things as they are."""
        if seen is not None and not set(self.digest(subject).split()) <= set(seen.split()):
            raise Stale(str(self.refusal) % {"subject": subject})


NOTHING = Sight(lambda subject: (), "")
