"""What the buttons of an event are about."""

from collections.abc import Callable, Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from barpoint.core.actions.sights import Sight

from ..models import Event, Pairing, Ruling, Stage
from .loading import as_it_stands
from .rooms import tables


def _players(pairing: Pairing) -> list[object]:
    """A replacement takes over the entry's id, so the id alone does not say who was meant."""
    return [(entrant.pk, entrant.name) for entrant in pairing.entrants]


def _latest(rulings: QuerySet[Ruling], kind: str) -> int | None:
    return rulings.filter(kind=kind).order_by("pk").values_list("pk", flat=True).last()


def _proposals(event: Event) -> Iterable[object]:
    for stage in event.stage_list:
        if stage.proposed_round:
            proposed = stage.pairings.filter(status=Pairing.Status.WAITING, round=stage.proposed_round)
            seats = proposed.order_by("bracket", "slot").values_list("first__name", "second__name")
            yield stage.pk, stage.proposed_round, list(seats)


def _tables_of(pairings: Iterable[Pairing]) -> Iterable[object]:
    return [(pairing.pk, pairing.match_id) for pairing in pairings]


def _tables(test: Callable[[Pairing], object]) -> Callable[[Event], Iterable[object]]:
    def things(event: Event) -> Iterable[object]:
        seated = event.pairings.filter(status=Pairing.Status.READY).select_related("match").order_by("pk")
        return _tables_of(filter(test, seated))

    return things


def _rounds(event: Event) -> Iterable[object]:
    """A round that is taken back and released again has its number back, but not its pairings."""
    voided = event.pairings.filter(status=Pairing.Status.VOID).count()
    return [(stage.pk, stage.released_rounds, voided) for stage in event.stage_list]


def _ties(stage: Stage) -> Iterable[object]:
    return [sorted(tie.entrants) for tie in as_it_stands(stage.event)[stage.pk].open_ties[:1]]


PLAYERS = Sight(
    _players,
    _("A player has changed since the page showed this match, so nothing was saved. It is now %(subject)s."),
)
TABLE = Sight(
    lambda pairing: [*_players(pairing), pairing.match_id],
    _("This is no longer the match that the page showed, so nothing was changed. It is now %(subject)s."),
)
RESULT = Sight(
    lambda pairing: [
        *_players(pairing),
        (pairing.status, pairing.winner_id, pairing.outcome, pairing.scores),
    ],
    _("This match has changed since the page showed it, so nothing was changed. Look at it again."),
)
RESTART = Sight(
    lambda pairing: [*RESULT.things(pairing), ("restarted", _latest(pairing.rulings.all(), "restart"))],
    RESULT.refusal,
)
REPORT = Sight(
    lambda pairing: [*_players(pairing), (pairing.reported_winner_id, pairing.scores)],
    _("The report has changed since the page showed it, so nothing was confirmed. Look at it again."),
)
PLAY_BY = Sight(
    lambda pairing: [*_players(pairing), pairing.play_by],
    _("This match or its date has changed since the page showed it, so nothing was changed."),
)
ADDED_TIME = Sight(
    lambda pairing: [*TABLE.things(pairing), ("added", _latest(pairing.rulings.all(), "add-time"))],
    _("Since the page showed this match, it has changed or time has been added. Nothing more was added."),
)
HOLDER = Sight(
    lambda entrant: [_latest(entrant.event.rulings.filter(entrant=entrant), "replace")],
    _("%(subject)s has taken over this entry since the page showed it, so nothing was changed."),
)
NAME = Sight(
    lambda entrant: [entrant.name],
    _("This entry has become %(subject)s's since the page showed it, so nothing was changed."),
)
CALL = Sight(
    lambda call: [call.text],
    _("The player has said more since the page showed this call, so it is still open."),
)
PROPOSAL = Sight(
    _proposals,
    _("These are no longer the pairings that the page showed, so nothing was changed. Look them over."),
)
#: For the desk, which has already read the tables that START and STOP are about.
LISTED_TABLES = Sight(_tables_of, "")
HELD_TABLES = Sight(
    _tables(tables.awaits_start),
    _("Tables that the page did not show are waiting now, so START was not called."),
)
RUNNING_TABLES = Sight(
    _tables(tables.stop_time), _("Tables that the page did not show are running now, so STOP was not called.")
)
ROUNDS = Sight(
    _rounds, _("The latest round is no longer the one that the page showed, so nothing was changed.")
)
STAGE_ROUND = Sight(lambda stage: _rounds(stage.event), ROUNDS.refusal)
TIE = Sight(_ties, _("This is no longer the tie that the page showed, so nothing was changed."))
PAUSE = Sight(
    lambda event: [_latest(event.rulings.all(), "pause")],
    _("The event has been paused again since you opened the page, so it was not resumed."),
)
DATES = Sight(
    lambda event: [_latest(event.rulings.all(), "postpone")],
    _("The dates have been put back since you opened the page, so they were not moved again."),
)
