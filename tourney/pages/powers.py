"""What a director can do from a page. One view serves them all, and the admin links to the same pages."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.urls import reverse

from games.models import Match

from ..models import Entrant, Event, Pairing
from ..services import adjudication, entries, match_rulings, reports, running, setup, transcripts
from . import forms, receipts

Status = Pairing.Status


class Power(NamedTuple):
    label: str
    service: Callable[..., object]
    form: type[forms.Plain] = forms.Plain
    explanation: str = ""
    #: When its subject's page offers it; without this it has a button of its own.
    offered: Callable[[Any], object] | None = None
    #: Whether it first shows what it will void.
    previewed: bool = False
    #: What the desk then says, given the subject and what the service returned.
    receipt: Callable[[Any, Any], str] | None = None


def _is_open(event: Event) -> bool:
    return event.status in entries.OPEN


def _is_live(pairing: Pairing) -> bool:
    return pairing.status == Status.READY and pairing.match is not None


def _is_paused(pairing: Pairing) -> bool:
    return _is_live(pairing) and pairing.match is not None and pairing.match.status == Match.Status.PAUSED


EVENT_POWERS = {
    "start": Power("Start the event", running.start),
    "release": Power("Release the round", running.release, forms.Release),
    "swap": Power("Swap two players", running.swap, forms.Swap),
    "call-start": Power("START", running.call_start),
    "call-stop": Power("STOP", running.call_stop),
    "roster": Power(
        "Add players",
        entries.add_roster,
        forms.Roster,
        "One name a line, or a file with a name column.",
        receipt=receipts.for_entrants,
    ),
    "add-bots": Power("Add computer players", entries.add_bots, forms.Bots, receipt=receipts.for_entrants),
    "add-account": Power("Add a player by account", entries.add_entrant, forms.Username),
    "announce": Power("Announce", setup.announce, forms.Announcement, receipt=receipts.for_announcement),
    "add-director": Power("Add a co-director", setup.add_director, forms.Username),
    "remove-director": Power("Remove a co-director", setup.remove_director, forms.Username),
    "pause": Power(
        "Pause the event",
        adjudication.pause_event,
        forms.Reason,
        "Every match stops, and no new one is called, until you resume.",
        lambda event: event.status == Event.Status.RUNNING,
    ),
    "resume": Power(
        "Resume the event",
        adjudication.resume_event,
        forms.Reason,
        "Every paused match goes on from where it stood.",
        lambda event: event.status == Event.Status.PAUSED,
    ),
    "take-back": Power(
        "Take back a round",
        adjudication.take_back_round,
        forms.Reason,
        "The latest round is voided with its Bux and ratings, and is paired again.",
        lambda event: event.released_rounds and event.status != Event.Status.CANCELLED,
        previewed=True,
    ),
    "end": Power(
        "End the event early",
        adjudication.end_event,
        forms.Reason,
        "Unfinished matches are voided. Places and the purse follow the standings as they are.",
        lambda event: event.is_under_way,
        previewed=True,
    ),
    "cancel": Power(
        "Cancel the event",
        adjudication.cancel_event,
        forms.Reason,
        "There will be no champion and no purse. Results so far stand. This cannot be undone.",
        _is_open,
        previewed=True,
    ),
}

PAIRING_POWERS = {
    "call-start": Power("START", running.start_table),
    "call-stop": Power("STOP", running.stop_table),
    "result": Power(
        "Decide the match",
        running.enter_result,
        forms.Result,
        "Name the winner, or forfeit one player or both.",
        lambda pairing: pairing.status == Status.READY,
        receipt=receipts.for_result,
    ),
    "correct": Power(
        "Correct the result",
        adjudication.correct,
        forms.Result,
        "Bux, ratings, places and the champion follow.",
        lambda pairing: pairing.status == Status.FINISHED,
        previewed=True,
    ),
    "transcript": Power(
        "Attach a transcript",
        transcripts.attach,
        forms.Transcript,
        "Every move is checked. It fills in the result, and can then be replayed and reviewed.",
        lambda pairing: not pairing.event.is_online and pairing.status in (Status.READY, Status.FINISHED),
        receipt=receipts.for_result,
    ),
    "pause": Power(
        "Pause the match",
        match_rulings.pause_match,
        forms.Reason,
        offered=lambda p: _is_live(p) and not _is_paused(p),
    ),
    "resume": Power(
        "Resume the match",
        match_rulings.resume_match,
        forms.Reason,
        offered=lambda p: _is_paused(p) and p.event.status == Event.Status.RUNNING,
    ),
    "add-time": Power(
        "Add time",
        match_rulings.add_time,
        forms.AddedTime,
        "It goes to their clock, to their turn, or to their time to come to the table.",
        _is_live,
    ),
    "reinstate": Power(
        "Reinstate the match",
        match_rulings.reinstate,
        forms.Reason,
        "The forfeit or award is undone, and play goes on from where it stood.",
        lambda pairing: pairing.status == Status.FINISHED and pairing.outcome != Pairing.Outcome.PLAYED,
        previewed=True,
    ),
    "restart": Power(
        "Restart the match",
        match_rulings.restart,
        forms.Reason,
        "Its result and score are cleared, and it is played again from the start.",
        lambda pairing: pairing.status == Status.FINISHED or _is_live(pairing),
        previewed=True,
    ),
    "resume-from": Power(
        "Resume from this turn",
        match_rulings.resume_from,
        forms.Rewind,
        "Play goes back to the start of that turn, with fresh dice.",
        previewed=True,
    ),
}

ENTRANT_POWERS = {
    "check-in": Power("Check in", entries.check_in),
    "check-out": Power("Undo check-in", partial(entries.check_in, present=False)),
    "edit": Power(
        "Edit name, rating or seed", entries.edit_entrant, forms.EntrantDetails, offered=lambda _: True
    ),
    "remove": Power(
        "Remove",
        entries.remove,
        explanation="The entry is struck off.",
        offered=lambda entrant: entrant.rank is None,
    ),
    "withdraw": Power(
        "Withdraw",
        entries.withdraw,
        forms.Reason,
        "They forfeit a match that they have been called to, and are not paired again. Their results stand.",
        lambda entrant: entrant.status == Entrant.Status.ACTIVE and entrant.event.is_under_way,
    ),
    "admit": Power(
        "Admit",
        entries.admit,
        forms.Reason,
        "In a Swiss they play from the next round. In a knockout, walkovers that they gave are voided.",
        lambda entrant: entrant.status != Entrant.Status.ACTIVE,
        previewed=True,
    ),
    "replace": Power(
        "Replace",
        adjudication.replace,
        forms.Replacement,
        "Somebody else takes over this entry and its results. A match in progress starts again.",
        lambda entrant: entrant.event.is_under_way,
    ),
    "mute": Power(
        "Mute",
        match_rulings.mute,
        forms.Reason,
        offered=lambda e: e.event.is_online and e.user and not e.muted,
    ),
    "unmute": Power(
        "Unmute", partial(match_rulings.mute, muted=False), forms.Reason, offered=lambda e: e.muted
    ),
    "disqualify": Power(
        "Disqualify",
        adjudication.disqualify,
        forms.Reason,
        "They are not paired again, are placed last, and lose this event's Bux.",
        lambda entrant: entrant.status != Entrant.Status.DISQUALIFIED,
        previewed=True,
    ),
}

#: By the name of the subject's model, which is also the name of the services' argument.
POWERS = {
    "event": EVENT_POWERS,
    "pairing": PAIRING_POWERS,
    "entrant": ENTRANT_POWERS,
    "call": {"answer": Power("Mark as answered", reports.answer_call)},
}


def offers(subject: Event | Pairing | Entrant) -> list[tuple[str, str]]:
    """Labels and addresses of what a director can do to this, as things stand."""
    kind = str(subject._meta.model_name)
    return [
        (power.label, reverse(f"tourney:{kind}-power", args=[subject.pk, key]))
        for key, power in POWERS[kind].items()
        if power.offered and power.offered(subject)
    ]
