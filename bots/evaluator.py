"""A network's judgement of one variant: at a glance, or one roll ahead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots import bulk_plays, positions
from bots.bearoff import BearOffs
from bots.network import (
    LOSE_BACKGAMMON,
    LOSE_GAMMON,
    OUTPUTS,
    ROLL_ODDS,
    SIDE,
    WIN,
    WIN_BACKGAMMON,
    WIN_GAMMON,
    Floats,
    Network,
    Positions,
    certain,
    for_opponent,
)
from bots.positions import Expansion, Results, Rolls, best_of_groups
from bots.stakes import CubeValues, Stakes, Values
from games.engine import BAR, Aim, Board, Play, State, Variant
from games.engine.board import HOME

TIDINESS = 0.001  # in points a checker borne off, so that a game already decided is still finished briskly
BEAR_OFF_TIDINESS = 0.00001  # there the values are exact, and only a tie needs breaking
DECIDED = 100.0  # in points: a win is always taken, and a loss avoided


class Breadth(NamedTuple):
    """Which plays are looked at one roll ahead."""

    candidates: int
    margin: float
    """In points behind the best at a glance."""
    replies: int
    """No further candidate is begun after so many, which bounds the time."""


BREADTH = Breadth(candidates=6, margin=0.08, replies=12_000)
# Those variants scatter the checkers, and reach the bound on most turns.
BREADTH_WITHOUT_GAMMONS = BREADTH._replace(replies=3_000)


class BestPlays(NamedTuple):
    """One for each of the 21 rolls, with the mover's chances after it."""

    rows: Positions
    results: Results
    chances: Floats
    weighed: int


@dataclass(frozen=True)
class Evaluator:
    variant: Variant
    network: Callable[[Positions], Floats]
    expand: Callable[[Positions, Rolls], Expansion]

    @classmethod
    def of(cls, variant: Variant, network: Network) -> "Evaluator":
        expand = bulk_plays.expand if bulk_plays.moves_ordinarily(variant) else positions.expand
        return cls(variant, network, partial(expand, variant))

    @property
    def bear_offs(self) -> BearOffs:
        return BearOffs(self.variant)

    def chances(self, rows: Positions) -> Floats:
        """For the player about to roll: from the bear-off table where it applies, else from the network."""
        exact = self.bear_offs.covers(rows)
        if not exact.any():
            return self._estimate(rows)
        chances = np.empty((len(rows), OUTPUTS), np.float32)
        chances[exact] = self.bear_offs.chances(rows[exact])
        if not exact.all():
            chances[~exact] = self._estimate(rows[~exact])
        return chances

    def _estimate(self, rows: Positions) -> Floats:
        """The network's chances, with whatever the rules exclude set to nothing."""
        chances = self.network(rows)
        can_win_gammon = (rows[:, SIDE] == 0) & self.variant.gammons
        can_lose_gammon = (rows[:, 0] == 0) & self.variant.gammons
        chances[:, WIN_GAMMON] = np.minimum(chances[:, WIN_GAMMON], chances[:, WIN]) * can_win_gammon
        chances[:, LOSE_GAMMON] = np.minimum(chances[:, LOSE_GAMMON], 1 - chances[:, WIN]) * can_lose_gammon
        mine, theirs = positions.rearmost(rows)
        contact = mine + theirs > BAR
        for backgammon, gammon, losers in (
            (WIN_BACKGAMMON, WIN_GAMMON, theirs),
            (LOSE_BACKGAMMON, LOSE_GAMMON, mine),
        ):
            possible = contact | (losers >= BAR - HOME)
            chances[:, backgammon] = np.minimum(chances[:, backgammon], chances[:, gammon]) * possible
        return chances

    def movers_chances(self, rows: Positions, results: Results) -> Floats:
        chances = for_opponent(self.chances(rows))
        if results.any():
            chances[results != 0] = certain(results[results != 0])
        return chances

    def by_roll(self, row: Positions, stakes: Stakes) -> tuple[Floats, int]:
        """The chances after the best play of each of the 21 rolls, and how many plays were weighed."""
        best = self.best_plays(row, stakes)
        return best.chances, best.weighed

    def best_plays(self, row: Positions, stakes: Stakes) -> BestPlays:
        rows, results, starts = self.expand(row, positions.every_roll(row))
        chances = self.movers_chances(rows, results)
        best = best_of_groups(stakes.cubeless(chances), starts)
        return BestPlays(rows[best], results[best], chances[best], len(rows))

    def glance(self, plays: Sequence[Play], state: State, stakes: Stakes) -> Values:
        """Each play's value to the mover."""
        return self._glance(*positions.after_plays(self.variant, plays, [state] * len(plays)), stakes)

    def play_at_a_glance(
        self, rows: Positions, rolls: NDArray[np.int64], stakes: Stakes
    ) -> tuple[Positions, Results]:
        """Normal's play of one roll in each of many positions at once."""
        children, results, starts = self.expand(rows, rolls[:, None])
        values = np.empty(len(children))
        covered = np.logical_and.reduceat(self.bear_offs.covers(children), starts)
        bearing_off = covered.repeat(np.diff(starts, append=len(children)))
        for alike in filter(np.any, (bearing_off, ~bearing_off)):  # They are kept tidy by different amounts.
            values[alike] = self._glance(children[alike], results[alike], stakes)
        best = best_of_groups(values + DECIDED * np.sign(results), starts)
        return children[best], results[best]

    def search(
        self,
        plays: Sequence[Play],
        state: State,
        stakes: Stakes,
        include: int | None = None,
        breadth: Breadth | None = None,
    ) -> dict[int, float]:
        """The likeliest plays' values after every roll that could follow, by index, with play `include`.

        A play with no close rival keeps its value at a glance.
        """
        rows, results = positions.after_plays(self.variant, plays, [state] * len(plays))
        breadth = breadth or (BREADTH if self.variant.gammons else BREADTH_WITHOUT_GAMMONS)
        glance = self._glance(rows, results, stakes)
        ranked = np.argsort(-glance, kind="stable")[: breadth.candidates].tolist()
        floor = glance[ranked[0]] - breadth.margin * stakes.point
        candidates = [index for index in ranked if glance[index] >= floor]
        if include is not None and include not in candidates:
            candidates.append(include)
        values = {}
        replies, theirs = 0, stakes.flipped()
        for index in candidates:
            if results[index] or len(candidates) == 1:
                values[index] = float(glance[index])
            elif replies < breadth.replies or index == include:
                chances, weighed = self.by_roll(rows[index : index + 1], theirs)
                replies += weighed
                cube = cube_values(chances, theirs)
                values[index] = float(
                    self.tidiness(rows, stakes)[index] - theirs.best(cube.no_double, cube.take)
                )
        return values

    def cube(self, board: Board, state: State, stakes: Stakes, *, ahead: bool) -> CubeValues:
        """The values before the roll of the owner of `board.mine`, whose stakes these are."""
        row = positions.before_roll(self.variant, board, state)
        if exact := self.bear_offs.cube(row, stakes):
            return exact
        if ahead:
            return cube_values(self.by_roll(row, stakes)[0], stakes)
        chances = self.chances(row)
        no_double, take = stakes.holding(chances)[0], stakes.doubled().holding(chances)[0]
        return CubeValues(float(no_double), float(take), float(stakes.outcome(stakes.cube)))

    def _glance(self, rows: Positions, results: Results, stakes: Stakes) -> Values:
        values: Values = stakes.after_play(self.movers_chances(rows, results))
        return np.add(values, self.tidiness(rows, stakes))

    def tidiness(self, rows: Positions, stakes: Stakes) -> Values:
        """What each play is docked for the checkers that it could have borne off."""
        each = BEAR_OFF_TIDINESS if self.bear_offs.covers(rows).all() else TIDINESS
        left_behind: Values = rows[:, SIDE].max() - rows[:, SIDE]
        return left_behind * -(each * stakes.point * (self.variant.aim is not Aim.LINGER))


def cube_values(chances_by_roll: Floats, stakes: Stakes) -> CubeValues:
    """From the chances after each roll. With no cube to turn, `take` only repeats `no_double`."""
    no_double = float(ROLL_ODDS @ stakes.after_play(chances_by_roll))
    take = (
        float(ROLL_ODDS @ stakes.doubled().after_play(chances_by_roll)) if stakes.i_may_double else no_double
    )
    return CubeValues(no_double, take, float(stakes.outcome(stakes.cube)))
