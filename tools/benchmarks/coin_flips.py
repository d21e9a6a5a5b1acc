"""Whole events played out with coin flips, for benchmarks."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.formats.base import Format
from tourney.formats.double_elimination import DoubleElimination
from tourney.formats.knockout import Bracket, Recorded, seed_lines
from tourney.formats.single_elimination import SingleElimination
from tourney.formats.stages import EventRecord, ReconciledStages, StageRecord, Takes, reconcile_event
from tourney.formats.swiss import ReleasedPairing, Scoreboard, Swiss
from tourney.formats.values import (
    Feed,
    Meeting,
    Node,
    Player,
    Settings,
    Side,
    StageState,
    Status,
    StoredPairing,
)


class CoinFlipBracket(Bracket):
    """Decides each match as the format reaches it, so one pass plays the whole event."""

    coin: random.Random

    def meet(self, node: Node, upper: Feed, lower: Feed, points: int) -> Meeting:
        first, second = upper[0], lower[0]
        if isinstance(first, int) and isinstance(second, int):
            self.results = {node: Recorded(first, second, self.coin.choice((first, second)))}
        return super().meet(node, upper, lower, points)


def rematches_before_finals(field: int, coin: random.Random) -> int:
    bracket = CoinFlipBracket([Player(number) for number in range(field)], {})
    bracket.coin = coin
    DoubleElimination().play(bracket, seed_lines(field), (1, 1, 1))
    pairs = [
        frozenset((meeting.first, meeting.second))
        for node, meeting in bracket.meetings.items()
        if node.side is not Side.FINAL and None not in (meeting.first, meeting.second)
    ]
    return len(pairs) - len(set(pairs))


def swiss_rounds(swiss: Swiss, field: int, rounds: int | None, coin: random.Random) -> Iterator[Scoreboard]:
    """The scoreboard before each round."""
    players = [Player(number) for number in range(field)]
    results: list[ReleasedPairing] = []
    while not swiss.is_over(board := Scoreboard(players, results), rounds):
        yield board
        draw = swiss.pair(board)
        results += [ReleasedPairing(board.rounds + 1, a, b, coin.choice((a, b))) for a, b in draw.pairs]
        if draw.bye is not None:
            results.append(ReleasedPairing(board.rounds + 1, draw.bye, None, draw.bye))


def first_stage(rules: Format, field: int, settings: Settings) -> StageRecord:
    return StageRecord(1, rules, StageState(settings, [Player(n) for n in range(1, field + 1)]), closed=True)


def later_stage(number: int, rules: Format, takes: Takes, settings: Settings) -> StageRecord:
    return StageRecord(number, rules, StageState(settings), takes, source=1)


def play_out(stages: Sequence[StageRecord], coin: random.Random) -> ReconciledStages:
    def decided(pairing: StoredPairing) -> StoredPairing:
        if pairing.status is not Status.READY:
            return pairing
        return pairing._replace(status=Status.FINISHED, winner=coin.choice(pairing.seats), outcome="played")

    while True:
        reconciled = reconcile_event(EventRecord(stages, {}, auto=True))
        records = [stage.record for stage in reconciled.values()]
        if not any(pairing.status is Status.READY for record in records for pairing in record.state.pairings):
            return reconciled
        stages = [
            replace(r, state=replace(r.state, pairings=[*map(decided, r.state.pairings)])) for r in records
        ]


def consolation_rematches(field: int, coin: random.Random) -> int:
    """In a progressive consolation, before its final."""
    main, settings = SingleElimination(), Settings((1, 1))
    stages = [first_stage(main, field, settings), later_stage(2, main.consolation(), Takes.LOSERS, settings)]
    pairings = [
        pairing for stage in play_out(stages, coin).values() for pairing in stage.record.state.pairings
    ]
    pairs = [
        frozenset(pairing.seats)
        for pairing in pairings
        if pairing.status is Status.FINISHED and pairing.node.side is Side.TOP
    ]
    return len(pairs) - len(set(pairs))
