"""What a lobby shows: its chat, and among it what has happened in the event.

Only the chat is stored here. The rest is read from the event, so it follows a round that is taken back.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Min
from django.utils.translation import gettext as _

from barpoint.core.timekeeping import now
from games.services.chat import HISTORY

from ..events import wording
from ..formats import Node, Side
from ..formats.labels import round_label, round_title
from ..models import Entrant, Event, Round
from ..models.fields import variant_with
from .models import Line
from .timed_calls import calls_of

#: The kinds of log entry that everybody in the lobby should hear of.
LOGGED = (
    *("start", "start-stage", "pause", "resume", "end", "cancel", "reopen"),
    *("take-back", "pair-again", "postpone"),
)


@dataclass(frozen=True)
class Item:
    kind: str
    """chat, announcement, round, start, stop or event."""
    at: datetime
    text: str
    author: str = ""
    line: int | None = None
    by_staff: bool = False
    play_by: datetime | None = None

    @property
    def is_recent(self) -> bool:
        """So its time of day says enough."""
        return now() - self.at < timedelta(hours=12)

    @property
    def deleted(self) -> bool:
        return self.line is not None and not self.text


def stream_of(event: Event) -> list[Item]:
    """The latest, oldest first."""
    items = [
        *_logged(event),
        *_rounds(event),
        *_announcements(event),
        *_starts_and_stops(event),
        *_chat(event),
        *_finish(event),
    ]
    return sorted(items, key=lambda item: item.at)[-HISTORY:]


def item_of(line: Line) -> Item:
    return Item("chat", line.at, line.text, line.author, line.pk, line.by_staff)


def _chat(event: Event) -> Iterator[Item]:
    return map(item_of, reversed(event.lobby_lines.order_by("-pk")[:HISTORY]))


def _announcements(event: Event) -> Iterator[Item]:
    for announcement in reversed(event.announcements.order_by("-pk")[:HISTORY]):
        yield Item("announcement", announcement.created_at, str(announcement), by_staff=True)


def _logged(event: Event) -> Iterator[Item]:
    for entry in reversed(event.rulings.filter(kind__in=LOGGED).order_by("-pk")[:HISTORY]):
        yield Item("event", entry.created_at, entry.text)


def _rounds(event: Event) -> Iterator[Item]:
    """From the moment of each one's first match, whether the director released it or the server did."""
    if event.get_pacing().calls_matches:
        since, called = "called_at", _("Now called: {round}.")
    else:
        since, called = "queued_at", _("Now open: {round}.")
    begun = event.pairings.not_void().filter(**{f"{since}__isnull": False})
    rounds = begun.values_list("stage", "bracket", "round").annotate(at=Min(since), first=Min("slot"))
    rows = {(row.stage_id, row.bracket, row.number): row for row in Round.objects.filter(stage__event=event)}
    for stage_id, bracket, number, at, slot in rounds.order_by("stage", "round"):
        stage = event.stage(stage_id)
        label = round_label(stage.get_format(), Node(Side(bracket), number, slot), stage.lines)
        title = round_title(label, stage.name if event.has_stages else "", None)
        row, said = rows.get((stage_id, bracket, number)) or Round(), [called.format(round=title)]
        if row.variant:
            said.append(_("The game is {game}.").format(game=variant_with(row.variant, row.house_rules).name))
        yield Item("round", at, " ".join(said), play_by=row.play_by)


def _starts_and_stops(event: Event) -> Iterator[Item]:
    return (Item(call.kind, call.at, call.text) for call in calls_of(event))


def _finish(event: Event) -> Iterator[Item]:
    if event.finished_at and event.status == Event.Status.FINISHED:
        firsts = event.entrants.filter(final_place=1).exclude(status=Entrant.Status.DISQUALIFIED)
        names = list(firsts.order_by("pk").values_list("name", flat=True))
        shared = _("The event has finished. {names} share first place.")
        sentence = {0: _("The event has finished."), 1: _("The event has finished. {names} is the champion.")}
        text = sentence.get(len(names), shared).format(names=wording.READINGS["names"](names))
        yield Item("event", event.finished_at, text)
