"""A knockout laid out for drawing: trees of columns of cards."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..formats import Knockout
from ..formats.double_elimination import PLAY_OFF_SLOTS, DoubleElimination
from ..formats.knockout import Bracket, Node, Side
from ..models import Event
from .cards import Card

SINGLE, TOP, BOTTOM = "Bracket", "Top bracket and final", "Bottom bracket"
THIRD_PLACE, PLAY_OFFS = "Third place", "Play-offs after a double forfeit"


@dataclass(slots=True)
class Column:
    """A round of a bracket. `joins` is how it leads to the next: in `pairs`, `straight`, or not at all."""

    label: str
    points: int
    cards: list[Card | None]
    joins: str = ""


@dataclass(slots=True)
class Tree:
    title: str
    columns: list[Column]

    @property
    def is_long(self) -> bool:
        return len(self.columns[0].cards) > 8 and bool(self.columns[0].joins)


def trees_of(event: Event, bracket: Bracket, all_cards: list[Card]) -> list[Tree]:
    assert isinstance(event.rules, Knockout)
    cards = {card.pairing.node: card for card in all_cards}
    groups: defaultdict[str, list[Node]] = defaultdict(list)
    for node in bracket.meetings:
        groups[_title(event, node)].append(node)
        if node in cards:
            _name_empty_seats(node, bracket, cards)
    trees = []
    for title in (SINGLE, THIRD_PLACE, TOP, BOTTOM, PLAY_OFFS):
        rounds = [list(nodes) for _, nodes in groupby(groups[title], key=lambda node: node.round)]
        columns = [
            Column(
                event.rules.label(nodes[0], event.lines),
                bracket.meetings[nodes[0]].points,
                [*map(cards.get, nodes)],
            )
            for nodes in rounds
        ]
        for this, following in pairwise(columns) if title != PLAY_OFFS else ():
            this.joins = "pairs" if len(following.cards) < len(this.cards) else "straight"
        # With many byes, the first rounds of a bottom bracket hold nobody at all.
        while columns and not any(columns[0].cards):
            del columns[0]
        if columns:
            trees.append(Tree(title, columns))
    return trees


def _title(event: Event, node: Node) -> str:
    if not isinstance(event.rules, DoubleElimination):
        return THIRD_PLACE if node.side is Side.TOP and 1 << node.round == event.lines else SINGLE
    if node.slot >= PLAY_OFF_SLOTS:
        return PLAY_OFFS
    return BOTTOM if node.side is Side.BOTTOM else TOP


def _name_empty_seats(node: Node, bracket: Bracket, cards: dict[Node, Card]) -> None:
    """Say who will take a seat, wherever no line leads to it."""
    for seat, (_, source, as_loser) in zip(cards[node].seats, bracket.meetings[node].feeds, strict=True):
        if seat.entrant or seat.placeholder:
            continue
        feeder = cards.get(source) if source else None
        if source is None or feeder is None or bracket.meetings[source].losers is not None:
            seat.placeholder = "bye"
        elif as_loser:
            names = [other.entrant.name for other in feeder.seats if other.entrant]
            seat.placeholder = f"Loser of {' v '.join(names) if len(names) == 2 else feeder.label.lower()}"
        elif source.side is Side.BOTTOM and node.side is Side.FINAL:
            seat.placeholder = "Bottom bracket's winner"
