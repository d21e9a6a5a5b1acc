"""How an event's matches come to be played. This is all that the rest of the code knows of a pacing."""

from typing import ClassVar

from django.dispatch import Signal
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from games.policy import Desertion, Leaving, NoShow, Policy

pairings_opened = Signal()
"""Sent by a pacing that calls no matches, with `batches`, under the event's lock: some may be new."""

play_resumed = Signal()
"""Sent by its pacing with `event`, `cancelled_at` and the time `lost`, as a cancellation is undone."""


class Pacing:
    key: ClassVar[str]
    name: ClassVar[str | Promise]
    #: The event's settings that mean nothing in some other pacing.
    options: ClassVar[frozenset[str]] = frozenset({"boards", "first_table", "round_cap_minutes"})
    #: Whether the director releases rounds, calls START and breaks ties. If not, the server does.
    waits_for_director: ClassVar[bool] = False
    #: Whether players are called to a table, for one match at a time. If not, they open their own.
    calls_matches: ClassVar[bool] = True
    #: Whether the players stay from start to finish, so that it has a length and a finishing time.
    is_one_sitting: ClassVar[bool] = True
    #: Whether an online event's match may be played somewhere else, and reported.
    takes_outside_results: ClassVar[bool] = False
    #: What `games` does about absence and leaving at its online tables.
    table_policy: ClassVar[Policy] = Policy(
        leaving=Leaving.ALWAYS_FORFEITS,  # A pairing needs a result, even before its first roll.
        desertion=Desertion.PAUSES,  # The director decides.
        no_show=NoShow.LOSES,
        excused_while_playing=True,
        waits_for_start=True,
        listed=False,
        casual=False,
    )
    #: Refusals. Each is "" where the thing can be done.
    why_no_boards: ClassVar[str | Promise] = ""
    why_no_table_numbers: ClassVar[str | Promise] = ""
    why_fixed_at_the_start: ClassVar[str | Promise] = ""

    def players_page(self, pairing_id: int) -> str:
        """Where its players see to a pairing, if that is not the event's page."""
        return ""


class Auto(Pacing):
    key = "auto"
    name = _("Rounds start by themselves")


class Director(Pacing):
    key = "director"
    name = _("The director releases them")
    waits_for_director = True


PACINGS: dict[str, Pacing] = {}


def register(kind: type[Pacing]) -> None:
    """A higher package registers its own in its `apps.py`."""
    PACINGS[kind.key] = kind()


def get_pacing(key: str) -> Pacing:
    """A new event's key is blank until its format and game decide it."""
    return PACINGS[key or Auto.key]


def pacing_choices() -> list[tuple[str, str]]:
    return [(key, str(pacing.name)) for key, pacing in PACINGS.items()]


def pacing_options() -> list[str]:
    return sorted({option for pacing in PACINGS.values() for option in pacing.options})


register(Auto)
register(Director)
