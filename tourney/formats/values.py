"""The plain values that go into a format, and those that come out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import cached_property
from typing import Final, NamedTuple, Protocol

STAND_IN: Final = -1
"""In place of an entrant's id: the computer that fills a bye."""


class Presence(StrEnum):
    ACTIVE = "active"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"


class Player(NamedTuple):
    """An entrant as a format sees one. Formats take players in seeding order, best first."""

    id: int
    presence: Presence = Presence.ACTIVE
    #: Where the draw put them; None for somebody who left before it.
    line: int | None = None
    group: int | None = None

    @property
    def active(self) -> bool:
        return self.presence is Presence.ACTIVE


class Side(StrEnum):
    NONE = ""
    TOP = "top"
    BOTTOM = "bottom"
    FINAL = "final"
    TIE_BREAK = "tie-break"


class Node(NamedTuple):
    """A pairing's place in its stage."""

    side: Side
    round: int
    slot: int


class Status(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    FINISHED = "finished"
    BYE = "bye"
    #: Kept on record, and never shown to a format.
    VOID = "void"


class StoredPairing(NamedTuple):
    """A stored pairing that is not void. One that is yet to be stored has the id 0."""

    id: int
    node: Node
    first: int | None
    second: int | None
    winner: int | None
    status: Status
    points: int
    group: int | None = None
    rematch: bool = False
    outcome: str = ""
    scores: tuple[int, int] | None = None
    variant: str = ""

    @property
    def seats(self) -> tuple[int | None, int | None]:
        return self.first, self.second

    @property
    def is_called(self) -> bool:
        """Its players have been sent to a table, so it stays on record whatever happens."""
        return self.status in (Status.READY, Status.FINISHED)


class Unknown(Enum):
    """A seat whose player an earlier match has yet to decide. ``None`` is a seat that nobody will take."""

    SEAT = "unknown"


UNKNOWN: Final = Unknown.SEAT
Seat = int | None | Unknown

Feed = tuple[Seat, Node | None, bool]
"""Who takes a seat, the node that they come from, and whether they come as its loser."""


class State(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    DECIDED = "decided"
    #: To be decided without play, because a player has left.
    FORFEITED = "forfeited"
    BYE = "bye"
    EMPTY = "empty"


class Meeting(NamedTuple):
    """A node as it should be. ``losers`` is None until it is settled, and includes players who have left."""

    state: State
    first: int | None
    second: int | None
    winner: Seat = UNKNOWN
    losers: tuple[int, ...] | None = None
    points: int = 1
    feeds: tuple[Feed, ...] = ()
    group: int | None = None
    rematch: bool = False

    @property
    def loser(self) -> Seat:
        """The one loser; nobody after a bye or a double forfeit."""
        if self.losers is None:
            return UNKNOWN
        return self.losers[0] if len(self.losers) == 1 else None


class TieBreak(StrEnum):
    NONE = ""
    HEAD_TO_HEAD = "head-to-head"
    POINTS = "points"


@dataclass(frozen=True, slots=True)
class Standing:
    entrant: int
    place: int
    wins: int
    losses: int
    in_contention: bool
    buchholz: int | None = None
    head_to_head: int | None = None
    #: With a group, `place` is within it.
    group: int | None = None
    points_difference: int | None = None
    parted_by: TieBreak = TieBreak.NONE


@dataclass(frozen=True)
class Settings:
    points: tuple[int, ...] = (1,)
    rounds: int | None = None
    third_place: bool = False
    tie_breaks: bool = False
    bye_filler: bool = False
    groups: int = 1
    meetings: int = 1
    lives: int = 3
    #: In a consolation: "first-match", the last round whose losers enter, or "" for all but the final.
    losers: str = ""


@dataclass(frozen=True)
class StageState:
    """All that a format is told."""

    settings: Settings
    players: Sequence[Player] = ()
    pairings: Sequence[StoredPairing] = ()
    #: The size of the draw; 0 until it is made.
    lines: int = 0
    #: The last round that has been released.
    released: int = 0
    #: The director releases each round.
    paced: bool = False
    #: Nothing more will be played.
    ended: bool = False
    #: The last of the places that go on to later stages.
    go_on: int | None = None
    #: In a consolation, the meetings of the stage that feeds it.
    source: Mapping[Node, Meeting] = field(default_factory=dict)


@dataclass
class Plan:
    """A format's answer: which pairings should exist, and how things stand."""

    meetings: Mapping[Node, Meeting]
    finished: bool
    rank: Callable[[], list[Standing]]
    #: Who has a match here still to come, or may have.
    still_in: Collection[int] = ()
    #: The round up to which the next release goes, if one is due.
    proposal: int | None = None
    #: Who may go on to a later stage, where that is not simply a matter of places.
    survivors: Collection[int] | None = None

    @cached_property
    def standings(self) -> list[Standing]:
        return self.rank()


class Draw(NamedTuple):
    players: list[Player]
    lines: int


class Origin(NamedTuple):
    """Where a qualifier finished in the stage before."""

    place: int
    group: int | None


class TakeBack(NamedTuple):
    """The pairings to void, a node that names their round, and the last round that is then released."""

    pairings: list[StoredPairing]
    round: Node
    released: int


class Vicinity(NamedTuple):
    """The stored pairings that are enough to follow one result: some nodes, or a group."""

    nodes: Collection[Node] = ()
    group: int | None = None


class Referee(Protocol):
    """Decides matches that are only imagined. It is asked about each player's matches in playing order."""

    def winner(self, node: Node, first: int, second: int, points: int) -> int: ...

    def result(self, node: Node, meeting: Meeting) -> StoredPairing:
        """The same, for a format that needs the score."""


class Ending(NamedTuple):
    """A stage played to its end in the imagination. `pairings` need hold only results that have a score."""

    plan: Plan
    pairings: Sequence[StoredPairing] = ()


class PlaceRange(NamedTuple):
    """The best and the worst place still possible, within the group and among those who have not left."""

    best: int
    worst: int
