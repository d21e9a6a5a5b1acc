"""A turn as a person makes it: the steps to offer, and why any other is refused."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .actions import Hop
from .board import BAR, OFF, Board, all_home
from .errors import Illegal
from .match import Match
from .plays import Dice, Play, Step, Verdict, ordinary_plays, point_name
from .routes import Routes, Stage, first_stage, next_stages, routes_to
from .variant import Route, State, Variant

ALL_DICE = "You must play as many dice as you can, and the larger if only one can be played."
ENTER_FIRST = "A checker on the bar must enter first."
NOT_HOME = "You can bear off only when all your checkers are home."
CLOSED = "That point is closed: two or more opposing checkers hold it."
NO_DIE = "No die that is left makes that move."


def find_play(match: Match, hops: Sequence[Hop]) -> Play | None:
    """The legal play that `hops` reach, with the steps as given. None passes an unplayable roll."""
    if match.dice is None:
        raise Illegal("The dice have not been thrown.")
    plays = {play.board: play for play in match.legal_plays()}
    if not plays and not hops:
        return None
    # Bearing off can use either die, so more than one reading may be open.
    readings: dict[Stage, Route] = {first_stage(match.board, match.dice): ()}
    board = match.board
    for source, target in hops:
        readings = {
            after: (*route, step)
            for stage, route in readings.items()
            for step, after in next_stages(stage)
            if (step.source, step.target) == (source, target)
        }
        if not readings:
            cause = _why_impossible(board, source, target)
            raise Illegal(f"{point_name(source)}/{point_name(target)} is not possible. {cause}")
        board = next(iter(readings)).board
    if board in plays:
        return plays[board]._replace(steps=next(iter(readings.values())))
    is_ordinary = any(play.board == board for play in ordinary_plays(match.board, match.dice))
    raise Illegal(match.rules.variant.restriction if is_ordinary else ALL_DICE)


def _why_impossible(board: Board, source: int, target: int) -> str:
    if not (OFF <= target < source <= BAR):
        return "Checkers move towards home, from higher points to lower."
    if not board.mine[source]:
        return "You have no checker there."
    if board.mine[BAR] and source != BAR:
        return ENTER_FIRST
    if target == OFF:
        return NO_DIE if all_home(board.mine) else NOT_HOME
    return CLOSED if board.theirs[BAR - target] > 1 else NO_DIE


@dataclass(slots=True)
class Node:
    """One stage of a turn. With no `steps` left, it is a finished play."""

    board: Board
    steps: dict[Step, int] = field(default_factory=dict)
    """Each allowed step, to the index of the node that it leads to."""
    refused: dict[Step, str] = field(default_factory=dict)
    """Steps that a die would make, to the rule that forbids each."""
    verdict: Verdict | None = None
    runner: int | None = None


def turn_graph(variant: Variant, board: Board, dice: Dice, state: State = None) -> list[Node]:
    """Every way to make a legal play, starting at node 0. Empty if the turn passes."""
    plays = {play.board: play for play in variant.legal_plays(board, dice, state)}
    if not plays:
        return []
    start = first_stage(board, dice)
    ordinary = ordinary_plays(board, dice)
    ordinary_routes = routes_to({play.board for play in ordinary}, start)
    routes: Routes = ordinary_routes if len(plays) == len(ordinary) else routes_to(plays, start)
    stepwise: set[Route] | None = None
    if variant.restricts_steps:
        legal = [play.steps for play in variant.stepwise_plays(board, dice, ordinary) if play.board in plays]
        stepwise = {route[:length] for route in legal for length in range(1, len(route) + 1)}

    nodes: list[Node] = []
    indexes: dict[Stage | Route, int] = {}

    def visit(stage: Stage, route: Route) -> int:
        # Where the order of steps matters, two routes to one stage are different nodes.
        key = stage if stepwise is None else route
        if key not in indexes:
            indexes[key] = len(nodes)
            node = Node(stage.board, runner=variant.runner(stage.board, route))
            nodes.append(node)
            for step, after in next_stages(stage):
                if step in routes[stage] and (stepwise is None or (*route, step) in stepwise):
                    node.steps[step] = visit(after, (*route, step))
                else:
                    node.refused[step] = variant.restriction if step in ordinary_routes[stage] else ALL_DICE
            if not node.steps:
                node.verdict = plays[stage.board].verdict
        return indexes[key]

    visit(start, ())
    return nodes
