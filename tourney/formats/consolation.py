"""A single elimination that is fed by the losers of another, as they lose."""

from collections import defaultdict
from collections.abc import Mapping

from .base import rounds_to_one
from .knockout import (
    PLAY_OFF_SLOTS,
    PLAY_OFFS,
    Bracket,
    byes_in,
    called_beside,
    crossed_over,
    play_round,
    results_in,
)
from .lengths import CountedBack, length_of
from .values import (
    Feed,
    Meeting,
    Node,
    Plan,
    Referee,
    Settings,
    Side,
    StageState,
    State,
    StoredPairing,
    TakeBack,
    Vicinity,
)

FIRST_MATCH = "first-match"

Losers = tuple[int, ...] | None
"""Who comes to a line from the source; None while that is not known."""


class Consolation(CountedBack):
    key = "single-elimination"
    name = "Consolation"
    summary = "Losers get a second life here. Lose again and you are out."

    def plan(self, state: StageState) -> Plan:
        return self.bracket_of(state).plan()

    def bracket_of(self, state: StageState, referee: Referee | None = None) -> Bracket:
        """`state.players` are the source's. Those who have arrived are the ones in the standings."""
        results = results_in(state.pairings)
        seated = {seat for result in results.values() for seat in result[:2]}
        entering = {player.id for player in state.players if player.active or player.id in seated}
        waves = [
            [losers and tuple(loser for loser in losers if loser in entering) for losers in wave]
            for wave in _waves(state.source, state.settings.losers)
        ]
        arrived = {loser for wave in waves for losers in wave for loser in losers or ()}
        bracket = Bracket(
            [player for player in state.players if player.id in arrived], results, referee=referee
        )
        if waves:
            self._play_waves(bracket, waves, state.settings.points)
        return bracket

    def _play_waves(self, bracket: Bracket, waves: list[list[Losers]], points: tuple[int, ...]) -> None:
        rounds = rounds_to_one(len(waves[0])) + len(waves) - 1
        number = 0

        def arrivals(wave: list[Losers]) -> list[Feed]:
            length = length_of(points, rounds - number - 1)
            return [
                bracket.drop(losers, None, Node(Side.TOP, number + 1, PLAY_OFF_SLOTS + slot), length)
                for slot, losers in enumerate(wave)
            ]

        def next_round(feeds: list[Feed]) -> list[Feed]:
            nonlocal number
            number += 1
            side = Side.FINAL if number == rounds else Side.TOP
            nodes = play_round(bracket, side, number, feeds, length_of(points, rounds - number))
            for node in nodes:
                bracket.knock_out(bracket.meetings[node], 2 * number + 1)
            return [bracket.winner_of(node) for node in nodes]

        feeds = arrivals(waves[0])
        if len(feeds) == 1:
            feeds.append((None, None, False))
        for wave, losers in enumerate(waves[1:], start=2):
            holders = next_round(feeds)
            feeds = next_round(crossed_over(wave, arrivals(losers), holders))
        while len(feeds) > 1:
            feeds = next_round(feeds)

    def vicinity(self, state: StageState, result: StoredPairing) -> Vicinity | None:
        return None

    def take_back(self, state: StageState, latest: StoredPairing | None) -> TakeBack | None:
        return latest and TakeBack(called_beside(latest, state.pairings), latest.node, state.released)

    def entrants_from(self, source_field: int, settings: Settings) -> tuple[int, int]:
        rounds, byes = rounds_to_one(source_field), byes_in(source_field)
        lines = 1 << rounds
        if settings.losers != FIRST_MATCH:
            entrants = max(0, source_field - (lines >> _last_wave(settings.losers, rounds)))
            return entrants, entrants
        meet_each_other = max(0, byes - lines // 4)
        certain = source_field - lines // 2 + meet_each_other
        return certain, certain + byes - 2 * meet_each_other

    def label(self, node: Node, lines: int) -> str:
        if node.slot >= PLAY_OFF_SLOTS:
            return "Play-off"
        return "Final" if node.side is Side.FINAL else super().label(node, lines)

    def section(self, node: Node, lines: int) -> str:
        return PLAY_OFFS if node.slot >= PLAY_OFF_SLOTS else super().section(node, lines)


def _last_wave(losers: str, rounds: int) -> int:
    return min(int(losers), rounds) if losers else rounds - 1


def _waves(source: Mapping[Node, Meeting], losers: str) -> list[list[Losers]]:
    """For each round of the source that feeds this stage, who comes from each of its slots."""
    by_round: defaultdict[int, list[Meeting]] = defaultdict(list)
    last = max((node.round for node in source), default=0)
    for node, meeting in source.items():
        if node.round < last or node.side is Side.FINAL:  # Not the match for third place.
            by_round[node.round].append(meeting)
    rounds = list(by_round.values())
    if not rounds:
        return []
    if losers == FIRST_MATCH:
        return [[_first_match_losers(rounds, slot) for slot in range(len(rounds[0]))]]
    return [[meeting.losers for meeting in wave] for wave in rounds[: _last_wave(losers, len(rounds))]]


def _first_match_losers(rounds: list[list[Meeting]], slot: int) -> Losers:
    """Whoever has a bye keeps its line until they have played."""
    opening = rounds[0][slot]
    if opening.state is not State.BYE:
        return opening.losers
    for number, meetings in enumerate(rounds):
        meeting = meetings[slot >> number]
        if meeting.state is not State.BYE or meeting.winner != opening.winner:
            return meeting.losers and tuple(loser for loser in meeting.losers if loser == opening.winner)
    return ()
