"""What an entrant's news can say, and for how long each piece of it is true."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from barpoint.core.statements import Wording

from ...models import Entrant, Event, Pairing
from ..event_kinds import TABLES, entries_of
from ..kinds import Data, Kind, Topic, define
from ..models import Notice
from .situations import NO_PLACE, OPEN, phase_of

EVENTS = Topic("changes", _("An event that you entered is moved or cancelled"))
FINISHES = Topic("finishes", _("An event that you played in has finished"))
ENTRIES = Topic("entries", _("You are entered, left out or taken out"))
MATCHES = Topic("matches", _("A match of yours is awarded, forfeited, corrected or off"))
PLAYED = Topic("played", _("The result of a match that you played"), ways=())

LIFETIME = timedelta(days=3)


def _kind(key: str, topic: Topic, title: Wording, text: Wording, holds: Callable[[Notice], bool]) -> Kind:
    return define(Kind(key, topic, title, text, holds, times=("at",), lifetime=LIFETIME))


def _by(name: str, sentences: dict[str, Any]) -> Callable[[Data], str]:
    return lambda data: sentences[data[name]]


def _in_phase(phase: str) -> Callable[[Notice], bool]:
    def holds(notice: Notice) -> bool:
        return any(phase_of(event) == phase for event in Event.objects.filter(pk=notice.data["event_id"]))

    return holds


def _start_stands(notice: Notice) -> bool:
    at = notice.data["at"] and datetime.fromisoformat(notice.data["at"])
    return Event.objects.filter(pk=notice.data["event_id"], status="registering", starts_at=at).exists()


def _status_stands(notice: Notice) -> bool:
    status = notice.data["status"]
    return entries_of(notice).filter(status=Entrant.Status.WAITING if status == NO_PLACE else status).exists()


def _result_stands(notice: Notice) -> bool:
    decided = Pairing.objects.filter(pk=notice.data["pairing_id"], status=Pairing.Status.FINISHED)
    return decided.filter(winner=notice.data["winner_id"]).exists()


def _finish(data: Data) -> Any:
    if data["place"] is None:
        return _("{event} was ended early.") if data["ended_early"] else _("{event} has finished.")
    if data["ended_early"]:
        return _("{event} was ended early, with you in place {place}.")
    return _("{event} has finished, with you in place {place}.")


CANCELLED = _kind(
    "event.cancelled",
    EVENTS,
    _("{event} is cancelled"),
    lambda data: (
        _("{event} is cancelled, because too few players were there at the start time.")
        if data["too_few"]
        else _("{event} is cancelled.")
    ),
    _in_phase(Event.Status.CANCELLED),
)
PAUSED = _kind(
    "event.paused",
    EVENTS,
    _("{event} is paused"),
    _("{event} is paused. You can agree times, but no table opens until it goes on."),
    _in_phase(Event.Status.PAUSED),
)
GOES_ON = _kind(
    "event.goes-on",
    EVENTS,
    _("{event} is on again"),
    _by(
        "was",
        {
            Event.Status.CANCELLED: _("{event} is no longer cancelled."),
            Event.Status.PAUSED: _("{event} is no longer paused."),
            Event.Status.FINISHED: _("{event} is back in play, so its places are not final."),
        },
    ),
    _in_phase(OPEN),
)
START_MOVED = _kind(
    "event.moved",
    EVENTS,
    _("The start of {event} has changed"),
    lambda data: _("{event} now starts on {at}.") if data["at"] else _("{event} no longer has a start time."),
    _start_stands,
)
FINISHED = _kind("event.finished", FINISHES, _("{event} is over"), _finish, _in_phase(Event.Status.FINISHED))
PLACE_CHANGED = _kind(
    "event.place-changed",
    FINISHES,
    _("Your place in {event} has changed"),
    _("You are now in place {place} in {event}."),
    lambda notice: entries_of(notice).filter(final_place=notice.data["place"]).exists(),
)
IN = _kind(
    "entry.in",
    ENTRIES,
    _("You are in {event}"),
    lambda data: (
        _("You have been entered in {event}.") if data["is_new"] else _("You have been admitted to {event}.")
    ),
    _status_stands,
)
OUT = _kind(
    "entry.out",
    ENTRIES,
    _("You are not playing in {event}"),
    _by(
        "status",
        {
            Entrant.Status.WAITING: _("You are on the waiting list of {event}."),
            NO_PLACE: _("{event} has started, and no place came free for you."),
            Entrant.Status.ABSENT: _("{event} has started without you, because you had not checked in."),
            Entrant.Status.WITHDRAWN: _("You have been withdrawn from {event}."),
            Entrant.Status.DISQUALIFIED: _("You have been disqualified from {event}."),
        },
    ),
    _status_stands,
)
GONE = _kind(
    "entry.gone",
    ENTRIES,
    _("You are not playing in {event}"),
    lambda data: (
        _("Somebody else has taken your place in {event}.")
        if data["is_replaced"]
        else _("The director has taken you off the list for {event}.")
    ),
    lambda notice: not entries_of(notice).exists(),
)

_RESULT = _by(
    "outcome",
    {
        "won": _("You beat {opponent} in {event}."),
        "lost": _("You lost to {opponent} in {event}."),
        "awarded-won": _("Your match against {opponent} in {event} is awarded to you."),
        "awarded-lost": _("Your match in {event} is awarded to {opponent}."),
        "forfeit-won": _("You win your match against {opponent} in {event} by forfeit."),
        "forfeit-lost": _("You lose your match against {opponent} in {event} by forfeit."),
        "forfeit-both": _("You and {opponent} both forfeit your match in {event}."),
        "opponent-left": _("{opponent} has left {event}, so you win your match by forfeit."),
    },
)
RESULT = _kind("match.played", PLAYED, _("Your result in {event}"), _RESULT, _result_stands)
DECIDED = _kind("match.decided", MATCHES, _("Your match in {event} is decided"), _RESULT, _result_stands)
CORRECTED = _kind("match.corrected", MATCHES, _("A result in {event} is corrected"), _RESULT, _result_stands)
SET_ASIDE = _kind(
    "match.set-aside",
    MATCHES,
    _("A result in {event} is set aside"),
    _("Your result against {opponent} in {event} no longer counts."),
    lambda notice: not _result_stands(notice),
)
OFF = _kind(
    "match.off",
    MATCHES,
    _("Your match against {opponent} is off"),
    lambda data: (
        _("{opponent} has left {event}, so your match is off.")
        if data["opponent_left"]
        else _("Your match against {opponent} in {event} is off.")
    ),
    _in_phase(OPEN),
)
BYE = define(
    Kind(
        "match.bye",
        TABLES,
        _("You have a bye"),
        lambda data: ngettext(
            "You have a bye in {event}.", "You have {count} byes in {event}.", data["count"]
        ),
        _in_phase(OPEN),
    )
)
