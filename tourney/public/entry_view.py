"""One entrant's matches, and what they can do next."""

from functools import cached_property
from typing import NamedTuple

from django.core.cache import cache

from ..events.loading import as_it_stands
from ..events.results import reports
from ..events.stages import stage_running
from ..formats.stages import engaged
from ..models import Entrant, Event, Pairing, Stage
from ..models.pairings import is_proposal
from ..pages.cards import Card, card_of

Status = Pairing.Status


class Choice(NamedTuple):
    """A later stage that the player can opt into or out of."""

    stage: Stage
    is_in: bool


def path_of(entrant: Entrant) -> list[Card]:
    """An entrant's pairings in playing order. A round that is only proposed is nobody's yet."""
    known = entrant.event.pairings.not_void().exclude(is_proposal())
    pairings = list(known.of(entrant).select_related("first", "second", "match"))
    players = {player.pk: player for pairing in pairings for player in pairing.entrants}
    pairings.sort(key=lambda pairing: (pairing.playing_order, -pairing.slot))
    return [card_of(pairing, players) for pairing in pairings]


class WhoIsIn(NamedTuple):
    not_out: set[int]
    #: By stage.
    may_sign_up: dict[int, list[int]]


def _who_is_in(event: Event) -> WhoIsIn:
    """Worked out once for all the players' pages."""
    key = f"who-is-in:{event.pk}:{event.version}"
    found: WhoIsIn | None = cache.get(key)
    if found is None:
        stages = as_it_stands(event)
        may_sign_up = {stage.pk: stage_running.may_sign_up(stage, stages) for stage in event.stage_list}
        found = WhoIsIn(engaged(stages, [stage.record for stage in stages.values()]), may_sign_up)
        cache.set(key, found, 60)
    return found


class EntryView:
    def __init__(self, entrant: Entrant) -> None:
        self.entrant, self.event = entrant, entrant.event
        self.path = path_of(entrant)
        ready = [card for card in self.path if card.pairing.status == Status.READY]
        # There may be several, where nobody is called.
        self.current = min(ready, key=lambda card: card.pairing.match_id is None, default=None)
        waiting = (card for card in self.path if card.pairing.status == Status.WAITING)
        self.upcoming = next((card for card in waiting if card.pairing.own_stage.released_rounds), None)
        self.last = next((card for card in reversed(self.path) if card.state in ("finished", "bye")), None)

    @property
    def opponent(self) -> Entrant | None:
        return self.current.pairing.opponent_of(self.entrant) if self.current else None

    @property
    def reports(self) -> list[str]:
        return reports.reports_on(self.current.pairing) if self.current else []

    @cached_property
    def is_out(self) -> bool:
        playing = self.current or self.upcoming or not self.event.is_under_way
        return not playing and self.entrant.pk not in _who_is_in(self.event).not_out

    @property
    def may_accept(self) -> bool:
        """The director entered them, in an event that calls its players to their tables."""
        entrant, event = self.entrant, self.event
        is_open = event.is_under_way or event.status == Event.Status.REGISTERING
        calls = event.is_online and event.get_pacing().calls_matches
        return is_open and calls and not entrant.accepted and entrant.status == Entrant.Status.ACTIVE

    @property
    def has_bye(self) -> bool:
        pairing = self.last.pairing if self.last else None
        return pairing is not None and pairing.status == Status.BYE and pairing.is_in_whole_round

    @cached_property
    def is_calling(self) -> bool:
        return self.entrant.calls.filter(answered_at=None).exists()

    @cached_property
    def choices(self) -> list[Choice]:
        if not self.event.has_stages or self.entrant.status != Entrant.Status.ACTIVE:
            return []
        listed = set(self.entrant.stage_entries.values_list("stage", flat=True))
        return [
            Choice(stage, (stage.pk in listed) != (stage.takes == Stage.Takes.LOSERS))
            for stage in self.event.stage_list
            if self._may_choose(stage, is_listed=stage.pk in listed)
        ]

    def _may_choose(self, stage: Stage, *, is_listed: bool) -> bool:
        """A consolation lists those who decline it, and a sign-up stage those who want it."""
        if stage.takes == Stage.Takes.LOSERS and stage.status != Stage.Status.FINISHED:
            return (is_listed or not self.is_out) and not stage_running.has_played(stage, self.entrant)
        if stage.takes == Stage.Takes.SIGN_UP and not stage.closed:
            return is_listed or (
                self.is_out and self.entrant.pk in _who_is_in(self.event).may_sign_up[stage.pk]
            )
        return False
