"""A locked match being changed: its log, its clocks and its status. `store` loads and saves it."""

import logging
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

from barpoint.core.statements import Statement
from barpoint.core.timekeeping import from_seconds, now

from .. import codec, engine, seeds, wording
from ..engine import Kind, Phase, dice
from ..engine.clock import Clock
from ..engine.plays import can_move
from ..models import Action, Match, Remark, Seat
from ..policy import Leaving

logger = logging.getLogger(__name__)

Status, Outcome = Match.Status, Match.Outcome


def new_clock(match: Match) -> Clock:
    reserve = match.reserve_seconds
    return Clock(match.turn_seconds, None if reserve is None else (reserve, reserve))


class Table:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.now = now()
        self.game = codec.state_from_json(match.rules, match.state)
        self.seats = match.players
        self.clock = codec.clock_from_json(match.clock)
        self.logged: list[Action] = []
        self.remarks: list[Remark] = []
        self.missed_by: list[int] = []
        """Seats that have just lost while away."""
        self.stored = dict(vars(match))

    @property
    def seconds(self) -> float:
        return self.now.timestamp()

    def after(self, seconds: float) -> datetime:
        return self.now + timedelta(seconds=seconds)

    @property
    def people(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if not seat.bot]

    @property
    def has_begun(self) -> bool:
        return self.game != engine.Match.new(self.game.rules)

    @property
    def leaving_forfeits(self) -> bool:
        if self.match.status in (Status.PLAYING, Status.FINISHED):
            return not self.match.is_finished
        leaving = self.match.policy.leaving
        return leaving is Leaving.ALWAYS_FORFEITS or (
            leaving is Leaving.FORFEITS_ONCE_BEGUN and self.has_begun
        )

    @property
    def automatic(self) -> engine.Action | None:
        """What the server does next by itself, because there is nothing to decide."""
        game = self.game
        if game.choices == (Kind.PLAY,):
            stuck = game.dice and not can_move(game.board, game.dice)
            return engine.Action(Kind.PLAY, game.turn) if stuck else None
        return engine.Action(game.choices[0], game.actor) if len(game.choices) == 1 else None

    def log(self, kind: str, seat: int | None = None, **data: object) -> None:
        self.match.version += 1
        entry = Action(
            match=self.match, number=self.match.version, kind=kind, seat=seat, data=data, at=self.now
        )
        self.logged.append(entry)

    def log_statement(self, kind: str, seat: int | None, text: Statement, **data: object) -> None:
        self.log(kind, seat, statement=text.to_json(), **data)

    def note(self, text: Statement) -> None:
        remark = Remark(match=self.match, kind=Remark.Kind.NOTE, after_action=self.match.version, at=self.now)
        remark.statement = text.to_json()
        self.remarks.append(remark)

    # Playing.

    def record(self, action: engine.Action, **marks: object) -> None:
        """Apply an action and log it."""
        before = self.game
        self.game = engine.apply(before, action)
        self.log(action.kind.value, action.seat, **codec.action_data(before, action), **marks)
        if len(self.game.games) > len(before.games):
            result = self.game.games[-1]
            why = wording.ending(self.match.names, result.ending)
            self.log_statement("game", result.winner, why, points=result.points, level=result.level)

    def perform(self, action: engine.Action, *, by: str = "") -> None:
        """Record an action, throwing its dice if it is a roll, and move on. `by` says who, if no player."""
        marks: dict[str, object] = {"by": by} if by else {}
        if action.kind is Kind.ROLL:
            seed = self._seed_to_throw()
            values = [seat.dice_value for seat in self.seats]
            action = replace(action, dice=dice.roll(seed, values, self.match.rolls))
            marks["roll"] = self.match.rolls
        self.record(action, **marks)
        self.match.rolls += action.kind is Kind.ROLL
        self.match.waiting_since = self.now
        if self.game.ending:
            outcome = Outcome.FORFEIT if action.kind is Kind.FORFEIT else Outcome.PLAYED
            self.finish(outcome, self.game.winner, wording.ending(self.match.names, self.game.ending))
        else:
            self._move_on()

    def _move_on(self) -> None:
        automatic = self.automatic
        # A person's timer runs on from their cube decision into their play.
        actor = None if automatic or self.game.actor not in self.people else self.game.actor
        if self.game.offer and self.game.offer.seat == self.clock.seat:
            self.clock = self.clock.interrupt(actor, self.seconds)
        elif actor != self.clock.seat or (self.clock.interrupted and not self.game.offer):
            self.clock = self.clock.start(actor, self.seconds)
        if automatic and self.game.phase is Phase.ROLL and automatic.kind is Kind.ROLL:
            self.perform(automatic, by="server")

    def forfeit(self, seat: int, reason: str) -> None:
        self.perform(engine.Action(Kind.FORFEIT, seat, reason=reason))

    # The seed of the dice.

    def commit_to_seed(self) -> str:
        match, seed = self.match, secrets.token_hex(32)
        match.sealed_seed, match.commitment = seeds.seal(seed), dice.commitment(seed)
        match.rolls, match.seed_exposed = 0, False
        for seat in self.seats:
            seat.dice_value = ""
        self.log("commit", commitment=match.commitment)
        return seed

    def reveal_seed(self) -> None:
        if seed := self.match.seed:
            self.log("reveal", seed=seed, values=[seat.dice_value for seat in self.seats])
        else:
            logger.warning("The seed of match %s was sealed with another dice key.", self.match.pk)
            self.log("seed-lost")

    def renew_seed(self, why: Statement) -> str:
        self.reveal_seed()
        self.log_statement("ruling", None, why)
        return self.commit_to_seed()

    def _seed_to_throw(self) -> str:
        """No dice come from a seed that a backup may hold, and a lost key stops no match."""
        if self.match.seed_exposed:
            return self.renew_seed(wording.say("upgraded"))
        return self.match.seed or self.renew_seed(wording.say("moved"))

    # Starting, stopping and ending.

    def call_players(self) -> None:
        """Stop the table until every person at it says that they are ready."""
        self.freeze()
        for seat in self.seats:
            seat.ready = bool(seat.bot)
        self.proceed()

    def proceed(self) -> None:
        """Go as far towards playing as the table can."""
        match = self.match
        match.ready_by = None
        if not all(seat.ready for seat in self.seats):
            match.status = Status.CALLED
            match.ready_by = self.after(match.no_show_seconds + self._reading_seconds)
        elif self._awaits_start:
            match.status = Status.HELD
        else:
            self.run(since=self.now)

    def is_reading(self, seat: Seat) -> bool:
        return seat.connected and not seat.ready and (seat.reading_until or 0) > self.seconds

    @property
    def _reading_seconds(self) -> float:
        ends = [seat.reading_until or 0 for seat in self.seats if self.is_reading(seat)]
        return max(ends, default=self.seconds) - self.seconds

    @contextmanager
    def allowing_for_readers(self) -> Iterator[None]:
        """Around a change to who is reading the rules. `ready_by` includes the time that they have left."""
        before = self._reading_seconds
        yield
        if self.match.status == Status.CALLED and self.match.ready_by:
            self.match.ready_by += timedelta(seconds=self._reading_seconds - before)

    @property
    def _awaits_start(self) -> bool:
        match = self.match
        if match.starts_at is not None:
            return match.starts_at > self.now
        return self.game.rules.variant.timed and match.policy.waits_for_start

    def run(self, *, since: datetime) -> None:
        match = self.match
        match.status, match.pause, match.waiting_since = Status.PLAYING, "", self.now
        if match.time_left is not None:
            match.stops_at, match.time_left = since + timedelta(seconds=match.time_left), None
        self.renew_grace()
        self.clock = self.clock.resume(self.seconds)
        self.log("start")
        self._move_on()

    def renew_grace(self) -> None:
        for seat in self.seats:
            seat.gone_since = seat.gone_since and self.seconds

    def freeze(self) -> None:
        match = self.match
        self.clock = self.clock.pause(self.seconds)
        if match.stops_at is not None:
            match.time_left, match.stops_at = max((match.stops_at - self.now).total_seconds(), 0), None

    def pause(self, why: Match.Pause, *, seconds: float | None = None) -> None:
        """Add a reason. One that holds already is never shortened, and a timed one is not renewed."""
        match = self.match
        if why in match.pauses and (seconds is not None or match.pauses[why] is None):
            return
        self.freeze()
        match.status, match.waiting_since = Status.PAUSED, self.now
        self.set_pauses(match.pauses | {why.value: None if seconds is None else self.seconds + seconds})
        self.log_statement("pause", None, wording.say("paused", why=why.value))

    def resume(self, lifted: Collection[str] = Match.Pause.values) -> None:
        """Lift these reasons. The table goes on once none is left."""
        match = self.match
        left = {why: until for why, until in match.pauses.items() if why not in lifted}
        if left == match.pauses:
            return
        self.set_pauses(left)
        if not left:
            self.log("resume")
            self.proceed()

    def set_pauses(self, pauses: dict[str, float | None]) -> None:
        match = self.match
        match.pauses = pauses
        match.pause = next(iter(match.pause_reasons), "")
        ends = [until for until in pauses.values() if until is not None]
        match.resumes_at = from_seconds(max(ends)) if ends and len(ends) == len(pauses) else None

    def finish(self, outcome: Match.Outcome, winner: int | None, ending: Statement) -> None:
        match = self.match
        self.freeze()
        self.set_pauses({})
        match.status, match.ended_at, match.announced = Status.FINISHED, self.now, False
        self._set_result(outcome, winner, ending)
        if match.sealed_seed:
            self.reveal_seed()

    def replace_result(self, outcome: Match.Outcome, winner: int | None, ending: Statement) -> None:
        """Put a ruling in place of a finished match's own result, which is kept."""
        match = self.match
        own = {"winner": match.winner, "outcome": match.outcome, "ending": match.stored_ending}
        match.stored_original = match.stored_original or own
        self._set_result(outcome, winner, ending, replaces=True)

    def restore_result(self) -> None:
        own, self.match.stored_original = self.match.stored_original, None
        assert own
        self._set_result(Outcome(own["outcome"]), own["winner"], Statement.from_json(own["ending"]))

    def _set_result(
        self, outcome: Match.Outcome, winner: int | None, ending: Statement, **marks: object
    ) -> None:
        match = self.match
        match.outcome, match.winner = outcome, winner
        match.stored_ending = ending.to_json()
        self.log_statement("end", winner, ending, outcome=outcome.value, **marks)
