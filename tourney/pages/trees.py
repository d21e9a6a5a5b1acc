"""A draw sheet's parts, filled in with the event's cards and the words that lead from match to match."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.text import slugify

from ..formats import Node
from ..formats.draw_sheet import Inlet
from ..formats.sheet_layout import Box, Part
from ..formats.values import UNKNOWN
from ..models import Entrant, Pairing, Stage
from .cards import Card, cards_with_ids, lone_card
from .match_numbers import match_number, wiring
from .snapshot import Snapshot


@dataclass(slots=True)
class Entry:
    """A card in its place."""

    card: Card
    classes: str
    style: str
    #: Where its players go, wherever no line shows it.
    onward: str


@dataclass(slots=True)
class Column:
    label: str
    points: int
    entries: list[Entry]


@dataclass(slots=True)
class Tree:
    part: Part
    anchor: str
    columns: list[Column]
    is_in_play: bool

    @property
    def rounds(self) -> str:
        return " to ".join(dict.fromkeys((self.columns[0].label, self.columns[-1].label)))


def anchor_of(stage: Stage, part: Part) -> str:
    words = [part.section, stage.source_id and stage.pk, part.number > 1 and f"part {part.number}"]
    return slugify(" ".join(map(str, filter(None, words))))


class Trees:
    def __init__(self, stage: Stage, snapshot: Snapshot, parts: list[Part], in_play: list[Part]) -> None:
        self.stage, self.snapshot, self.own = stage, snapshot, snapshot.stages[stage.pk]
        self.sheet, self.parts, self.in_play = self.own.sheet, parts, in_play

    def filled_in(self) -> list[Tree]:
        ids = (
            self.own.pairings[node].id
            for part in self.parts
            for node in part.nodes
            if node in self.own.pairings
        )
        cards = {card.pairing.node: card for card in cards_with_ids(self.stage.event, ids)}
        trees = []
        for part in self.parts:
            columns = []
            for boxes in part.columns:
                entries = [self._entry(box, cards.get(box.node) or self._blank(box.node)) for box in boxes]
                pairing = entries[0].card.pairing
                columns.append(Column(pairing.label, pairing.points, entries))
            trees.append(Tree(part, anchor_of(self.stage, part), columns, part in self.in_play))
        return trees

    def _blank(self, node: Node) -> Card:
        """For a match that is not stored: it may not be needed, has no players, or the event ended first."""
        meeting, (side, number, slot) = self.sheet.meetings[node], node
        place = {"stage": self.stage, "bracket": side, "round": number, "slot": slot}
        first, second = (self._stranded.get(seat or 0) for seat in (meeting.first, meeting.second))
        pairing = Pairing(event=self.stage.event, points=meeting.points, first=first, second=second, **place)
        card = lone_card(pairing)
        card.note = "If needed" if node in self.sheet.if_needed else "Not played"
        return card

    @cached_property
    def _stranded(self) -> dict[int, Entrant]:
        """Those in view who were still in when the event was ended or cancelled."""
        unplayed = (node for part in self.parts for node in part.nodes if node not in self.own.pairings)
        meetings = [self.sheet.meetings[node] for node in unplayed]
        return self.stage.event.entrants.in_bulk(
            {seat for m in meetings for seat in (m.first, m.second) if seat}
        )

    def _entry(self, box: Box, card: Card) -> Entry:
        feeds = self.sheet.meetings[box.node].feeds
        for seat, inlet, (who, _, _) in zip(card.seats, self.sheet.inlets[box.node], feeds, strict=False):
            if not seat.entrant:
                seat.placeholder = self._who_comes(inlet) if who is UNKNOWN else "walkover"
                seat.is_wired = inlet.source in box.feeders and not inlet.as_loser
        classes = ["fed"] * bool(box.feeders) + ["up" if box.down < 0 else "down"] * bool(box.across)
        style = f"grid-row: {box.row + 2} / span {box.rows}"
        if box.across:
            style += f"; --across: {box.across}; --drop: {abs(box.down) / box.rows:.2%}"
        return Entry(card, " ".join(classes), style, self._onward(box))

    def _who_comes(self, inlet: Inlet) -> str:
        if inlet.source:
            return f"{'Loser' if inlet.as_loser else 'Winner'} of {_called(self.stage, inlet.source)}"
        shape = wiring(self.stage)
        if shape is None or inlet.start not in shape.intake:
            return ""
        source, origin = self.stage.event.stage(self.stage.source_id or 0), shape.intake[inlet.start]
        if origin in self.snapshot.stages[source.pk].sheet.inlets:
            return f"Loser of {_called(source, origin)}"
        # Whoever has a bye keeps its line until they have played.
        name, first_match = self._after_byes[origin]
        return f"{name}, if they lose {_called(source, first_match)}"

    @cached_property
    def _after_byes(self) -> dict[Node, tuple[str, Node]]:
        """For each bye of the source: who had it, and their first match."""
        sheet = self.snapshot.stages[self.stage.source_id or 0].sheet
        names: dict[object, str] = dict(self.stage.event.entrants.values_list("pk", "name"))
        found: dict[Node, tuple[str, Node]] = {}
        for node in reversed(sheet.meetings):
            for _, bye, _ in sheet.meetings[node].feeds:
                if bye and bye not in sheet.inlets:
                    first_match = found[node][1] if node in found else node
                    found[bye] = names.get(sheet.meetings[bye].winner, ""), first_match
        return found

    def _onward(self, box: Box) -> str:
        winner, loser = (self.sheet.onward.get((box.node, as_loser)) for as_loser in (False, True))
        words = []
        if winner and not box.across and winner not in self.sheet.if_needed:
            words.append(f"Winner to {_called(self.stage, winner)}.")
        if loser and loser not in self.sheet.if_needed:
            words.append(f"Loser to {_called(self.stage, loser)}.")
        elif box.node in self._consolations:
            words.append(f"Loser to {_called(*self._consolations[box.node])}.")
        return " ".join(words)

    @cached_property
    def _consolations(self) -> dict[Node, tuple[Stage, Node]]:
        """Where the loser of each of this stage's matches plays on."""
        found = {}
        for later in self.stage.event.stage_list:
            if later.source_id == self.stage.pk and (shape := wiring(later)) and shape.intake:
                for node, inlets in self.snapshot.stages[later.pk].sheet.inlets.items():
                    starts = (inlet.start for inlet in inlets if inlet.start in shape.intake)
                    found.update({shape.intake[start]: (later, node) for start in starts})
        return found


def _called(stage: Stage, node: Node) -> str:
    return match_number(stage, node) or "the play-off"
