"""The interface of a format, which is all that the rest of the code knows of one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import ClassVar

from .reconciler import reconcile
from .values import (
    Draw,
    Ending,
    Meeting,
    Node,
    Origin,
    PlaceRange,
    Plan,
    Player,
    Presence,
    Referee,
    Settings,
    Side,
    StageState,
    StoredPairing,
    TakeBack,
    Vicinity,
)

MIN_ENTRANTS = 2
MAX_ENTRANTS = 4096
MAX_POINTS = 99


class FormatError(ValueError):
    """An organiser's mistake, worded for the organiser."""


class Layout(StrEnum):
    TREE = "tree"
    ROUNDS = "rounds"
    CROSS_TABLE = "cross-table"


class Format:
    key: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]
    #: What each number of the match points stands for, and how the league writes them.
    point_parts: ClassVar[tuple[str, ...]] = ("every round",)
    points_example: ClassVar[str] = "3"
    #: The settings that mean something in this format only.
    options: ClassVar[frozenset[str]] = frozenset()
    #: Whether each round is a different game, announced as it starts.
    changes_variant: ClassVar[bool] = False
    #: Whether each round is paired from the standings, so that a new pairing would take in a changed field.
    pairs_afresh: ClassVar[bool] = False
    #: Whether a round's tables begin together, so that one START serves them all.
    starts_together: ClassVar[bool] = False
    #: Whether somebody who does not come to an online match is also withdrawn.
    withdraws_no_shows: ClassVar[bool] = False
    #: Bux for each entrant, where the director names no purse.
    purse_per_entrant: ClassVar[int] = 0
    layout: ClassVar[Layout] = Layout.ROUNDS
    late_entry_rule: ClassVar[str] = "They play from the next round."

    # Playing.

    def draw(self, players: Sequence[Player], settings: Settings, origins: Mapping[int, Origin]) -> Draw:
        """Give each player a line, and a group if there are any. Qualifiers have `origins`."""
        return Draw([player._replace(line=line) for line, player in enumerate(players)], len(players))

    def plan(self, state: StageState) -> Plan:
        """With no lines there is no draw, and only the standings are wanted."""
        raise NotImplementedError

    def is_released(self, node: Node, released: int) -> bool:
        return node.round <= released

    def pairs_whole_round(self, node: Node) -> bool:
        """Whether this node's round is seated all at once, so that an empty seat is a bye."""
        return self.layout is not Layout.TREE and node.side is not Side.TIE_BREAK

    def vicinity(self, state: StageState, result: StoredPairing) -> Vicinity | None:
        """For speed: which pairings `plan_near` needs. `state` has no players or pairings yet."""
        return None

    def plan_near(self, state: StageState, result: StoredPairing) -> Mapping[Node, Meeting] | None:
        """What a new result changes while other matches are still on, or None if it may reach further."""
        return None

    # Looking ahead.

    def play_on(self, state: StageState, referee: Referee, plan: Plan | None = None) -> Ending:
        """Have `referee` decide all that is left of a drawn stage. `plan` is the state's, if it is at hand.

        This way suits any format. A simulation asks thousands of times, so ours have quicker ones.
        """
        while not (plan := self.plan(state)).finished:
            released = partial(self.is_released, released=state.released)
            pairings, playable, has_forfeits = reconcile(state.pairings, plan.meetings, released, {})
            for index in playable:
                pairings[index] = referee.result(pairings[index].node, plan.meetings[pairings[index].node])
            if not (playable or has_forfeits or plan.proposal):
                break
            state = replace(state, pairings=pairings, released=plan.proposal or state.released)
        return Ending(plan, state.pairings)

    def waits_for_rounds(self, state: StageState) -> bool:
        """Whether no match begins until the whole round before it is over."""
        return True

    def place_ranges(self, state: StageState, plan: Plan) -> Mapping[int, PlaceRange]:
        """What is proved, if nobody else enters or leaves. A shared place may fall either way."""
        return {}

    # Putting things right.

    def seat_late(self, state: StageState, entrant: int, begun: Iterable[int]) -> Draw:
        """A late entrant's line, and the draw's new size. Dice have been thrown at the pairings `begun`."""
        return Draw([Player(entrant, line=state.lines)], state.lines + 1)

    def take_back(self, state: StageState, latest: StoredPairing | None) -> TakeBack | None:
        """What taking back a round means. `latest` is the result that came in last."""
        if not state.released:
            return None
        taken = [pairing for pairing in state.pairings if pairing.node.round >= state.released]
        return TakeBack(taken, Node(Side.NONE, state.released, 0), state.released - 1)

    def can_swap(self, released: int) -> bool:
        """Whether the director may swap players in the proposal that follows this round."""
        return True

    def why_not_replay(self, node: Node, released: int) -> str:
        """Why this match, which may be a play-off for a place, cannot be played again, if it cannot."""
        return ""

    # Setting up.

    def check(self, field: int, settings: Settings) -> None:
        """Refuse if these settings cannot work with so many players."""

    def consolation(self) -> "Format | None":
        """The format for this one's losers, if it can feed a consolation."""
        return None

    def entrants_from(self, source_field: int, settings: Settings) -> tuple[int, int]:
        """In a consolation: the fewest and the most who enter."""
        raise NotImplementedError

    def match_count(self, field: int, settings: Settings) -> tuple[int, int]:
        """The fewest and the most matches that so many players play."""
        return field - 1, field - 1

    def rounds_ahead(self, state: StageState) -> list[Node]:
        """Rounds that may come, but are in no plan yet."""
        return []

    # Words.

    def label(self, node: Node, lines: int) -> str:
        """What players call this node's round, in a draw of so many lines."""
        return f"Round {node.round}"

    def section(self, node: Node, lines: int) -> str:
        """The title of the tree in which this node is drawn."""
        return "Bracket"

    def proposal_label(self, released: int) -> str:
        """What the next release is called; "" for the whole draw."""
        return f"Round {released + 1}"

    def parse_points(self, text: str) -> tuple[int, ...]:
        """Read the league's notation (``3``, ``3-5``, ``3/2/3``) into one number for each part."""
        points = read_lengths(text)
        if len(points) not in (1, len(self.point_parts)):
            wanted = "one number"
            if len(self.point_parts) > 1:
                wanted += f", or {len(self.point_parts)} ({', '.join(self.point_parts)})"
            raise FormatError(f"Match points for {self.name} are {wanted}, such as {self.points_example}.")
        return points * (len(self.point_parts) // len(points))

    def points_in_words(self, points: Sequence[int]) -> str:
        parts = zip(self.point_parts, points, strict=True)
        return ", ".join(f"{part} to {length}" for part, length in parts).capitalize() + "."

    def forecast(self, field: int, rounds: int | None) -> str:
        """What follows from a field of this size, such as "4 rounds, 3 byes"."""
        return count_of(self.match_count(field, Settings(rounds=rounds))[1], "match", "matches")

    def forecast_for(self, field: int, settings: Settings) -> str:
        """For a format whose forecast needs more of its settings."""
        return self.forecast(field, settings.rounds)


def read_lengths(text: str) -> tuple[int, ...]:
    """The numbers in match points; none if it is anything else."""
    parts = [part.strip() for part in re.split("[-–/]", text)]
    if not all(re.fullmatch("[0-9]{1,9}", part) for part in parts):
        return ()
    points = tuple(map(int, parts))
    if not all(1 <= number <= MAX_POINTS for number in points):
        raise FormatError(f"Match points are 1 to {MAX_POINTS}.")
    return points


def check_field_size(field: int) -> None:
    if not MIN_ENTRANTS <= field <= MAX_ENTRANTS:
        raise FormatError(
            f"An event needs {MIN_ENTRANTS} to {MAX_ENTRANTS:,} entrants; this one has {field:,}."
        )


def count_of(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number or 'no'} {noun if number == 1 else plural or noun + 's'}"


def rounds_to_one(field: int) -> int:
    """How many halvings leave a single player."""
    return max(1, (field - 1).bit_length())


def share_places(
    players: Sequence[Player], merit: Callable[[int], tuple[int, ...]], *, is_won: bool = True
) -> Iterable[tuple[int, Player]]:
    """Places by falling merit, shared and skipping (1, 2, 3, 3, 5), with the disqualified last.

    Unless it `is_won`, nobody is first: two finalists who both forfeit are 2, 2, and then come 3, 3.
    """

    def worth(player: Player) -> tuple[int, ...]:
        return (0,) if player.presence is Presence.DISQUALIFIED else (1, *merit(player.id))

    place, previous = 0 if is_won else 1, None
    for position, player in enumerate(sorted(players, key=worth, reverse=True), start=1):
        if worth(player) != previous:
            place, previous = max(position, place + 1), worth(player)
        yield place, player


def ranges_by_wins(wins: Mapping[int, int], to_play: Mapping[int, int]) -> dict[int, PlaceRange]:
    """Where most wins rank first, and each player may win all or none of the matches that they have left."""
    fewest = sorted(wins.values())
    most = sorted(won + to_play[entrant] for entrant, won in wins.items())
    return {
        entrant: PlaceRange(
            1 + len(wins) - bisect_right(fewest, won + to_play[entrant]), len(wins) - bisect_left(most, won)
        )
        for entrant, won in wins.items()
    }
