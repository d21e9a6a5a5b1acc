"""One imagined run of the rest of an event. `formats.stages.reconcile_event` is what it is tested against."""

import random
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ...formats.base import MIN_ENTRANTS
from ...formats.qualifying import Qualifying
from ...formats.stages import Progress, ReconciledStages, StageRecord, Takes
from ...formats.values import (
    Ending,
    Meeting,
    Node,
    Origin,
    Plan,
    Player,
    Presence,
    Side,
    StageState,
    State,
    Status,
    StoredPairing,
)
from .odds import Odds
from .values import Situation

#: Of the field, the share that is taken to sign up for a stage that is still open: those who go out first.
SHARE_WHO_SIGN_UP = 0.25


class Imagined(NamedTuple):
    node: Node
    first: int
    second: int
    points: int
    winner: int


class DiceReferee:
    def __init__(self, odds: Odds, dice: random.Random, *, scored: bool) -> None:
        self._odds, self._dice, self._scored = odds, dice, scored
        self.matches: list[Imagined] = []

    def winner(self, node: Node, first: int, second: int, points: int) -> int:
        points = self._odds.points(node, points)
        winner = first if self._dice.random() < self._odds.of(node, first, second, points) else second
        self.matches.append(Imagined(node, first, second, points, winner))
        return winner

    def result(self, node: Node, meeting: Meeting) -> StoredPairing:
        first, second = meeting.first, meeting.second
        assert first is not None and second is not None
        winner, scores = self.winner(node, first, second, meeting.points), None
        points = self.matches[-1].points
        if self._scored:
            lost_with = int(self._dice.random() * points)
            scores = (points, lost_with) if winner == first else (lost_with, points)
        return StoredPairing(
            0, node, first, second, winner, Status.FINISHED, points, meeting.group, False, "played", scores
        )


class Played(NamedTuple):
    """A stage at the end of a trial."""

    state: StageState
    ending: Ending
    referee: DiceReferee


class Rehearsal:
    """What all the trials of one situation share."""

    def __init__(self, situation: Situation, reconciled: ReconciledStages, dice: random.Random) -> None:
        self.situation, self.reconciled, self.dice = situation, reconciled, dice
        self.records = [stage.record for stage in reconciled.values()]
        self.odds = {record.id: Odds(situation, record) for record in self.records}
        played = [
            pairing
            for record in self.records
            for pairing in record.state.pairings
            if pairing.outcome == "played"
        ]
        self._scored = all(pairing.scores for pairing in played)
        self._states = {record.id: self._state_of(record) for record in self.records}
        #: The stages that decide first place: each after the first takes the best places of the one before.
        self.title_path = [self.records[0]]
        while onward := self.onward(self.title_path[-1]):
            self.title_path.append(onward[0])

    def onward(self, record: StageRecord) -> list[StageRecord]:
        """The stages that take its places, the best first."""
        later = [other for other in self.records if other.source == record.id and other.places]
        return sorted(later, key=lambda other: other.places or ())

    def _state_of(self, record: StageRecord) -> StageState:
        pairings = [pairing for pairing in record.state.pairings if pairing.node.side is not Side.TIE_BREAK]
        go_on = max((other.places.last for other in self.onward(record) if other.places), default=None)
        return replace(record.state, pairings=pairings, go_on=go_on)

    def play(self, *, whole: bool) -> dict[int, Played]:
        """By stage, in playing order. Unless `whole`, only the stages that decide first place."""
        done: dict[int, Played] = {}
        qualifying: dict[int, Qualifying] = {}
        for record in self.records if whole else self.title_path:
            state, plan = self._states[record.id], None
            if record.takes is Takes.LOSERS:
                state = _fed_by(record, state, done[record.source or 0])
            elif state.lines or record.progress is Progress.FINISHED:
                plan = self.reconciled[record.id].plan
            elif record.places and record.source:
                if record.source not in qualifying:
                    qualifying[record.source] = self._qualifying(
                        self.reconciled[record.source].record, done[record.source]
                    )
                origins = qualifying[record.source].qualifiers(record.places)
                state = _drawn(record, state, [Player(entrant) for entrant in origins], origins)
            else:
                state = _drawn(record, state, self._field(record, done), {})
            referee = DiceReferee(self.odds[record.id], self.dice, scored=self._scored)
            if state.lines and not (plan and plan.finished):
                ending = record.format.play_on(state, referee, plan)
            else:
                ending = Ending(plan or record.format.plan(replace(state, ended=True)), state.pairings)
            done[record.id] = Played(state, ending, referee)
        return done

    def champions(self, done: dict[int, Played]) -> list[int]:
        for record in reversed(self.title_path):
            if first := first_places(done[record.id].ending.plan, self.situation):
                return first
        return []

    def _field(self, record: StageRecord, done: dict[int, Played]) -> list[Player]:
        if record.takes is Takes.SIGN_UP:
            players = [Player(entrant) for entrant in self._likely_to_sign_up(record, done)]
        else:
            players = list(record.state.players)
        if record.takes is Takes.SIGN_UP or self.situation.shuffled:
            self.dice.shuffle(players)
        return players

    def _likely_to_sign_up(self, record: StageRecord, done: dict[int, Played]) -> list[int]:
        to_play = Counter(
            seat for stage in done.values() for match in stage.referee.matches for seat in match[1:3]
        )
        active = [e for e, presence in self.situation.event.presences.items() if presence is Presence.ACTIVE]
        active.sort(key=lambda entrant: (entrant not in record.signed_up, to_play[entrant]))
        return active[: max(len(record.signed_up), round(len(active) * SHARE_WHO_SIGN_UP))]

    def _qualifying(self, source: StageRecord, played: Played) -> Qualifying:
        """A tie on the line that the director has not ruled on goes to lots."""
        lines = {
            line for o in self.onward(source) if o.places for line in (o.places.first - 1, o.places.last)
        }
        state, seed = replace(played.state, pairings=played.ending.pairings), self.dice.getrandbits(31)
        play_offs = [
            f for f in source.state.pairings if f.node.side is Side.TIE_BREAK and f.status is Status.FINISHED
        ]
        while True:
            found = Qualifying(
                state, played.ending.plan, play_offs, lines, list(source.tie_rulings), seed, True
            )
            due = [
                played.referee.result(node, m)
                for node, m in found.play_offs.items()
                if m.state is State.READY
            ]
            if not due:
                return found
            play_offs += due


def first_places(plan: Plan, situation: Situation) -> list[int]:
    presences = situation.event.presences
    return [
        row.entrant
        for row in plan.standings
        if row.place == 1 and presences[row.entrant] is not Presence.DISQUALIFIED
    ]


def _fed_by(record: StageRecord, state: StageState, source: Played) -> StageState:
    players = [
        p._replace(presence=Presence.WITHDRAWN) if p.id in record.left else p for p in source.state.players
    ]
    return replace(state, players=players, lines=source.state.lines, source=source.ending.plan.meetings)


def _drawn(
    record: StageRecord, state: StageState, players: list[Player], origins: dict[int, Origin]
) -> StageState:
    playing = [player for player in players if player.active]
    if len(playing) < MIN_ENTRANTS:
        return replace(state, players=playing)
    drawn, lines = record.format.draw(playing, state.settings, origins)
    return replace(state, players=drawn, lines=lines, released=0, pairings=[])
