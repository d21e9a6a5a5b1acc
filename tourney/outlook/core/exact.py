"""Chances by arithmetic, where the event comes down to one tree in which only winners go on."""

from collections import defaultdict
from collections.abc import Mapping

from ...formats.stages import ReconciledStage
from ...formats.values import UNKNOWN, Meeting, Node, Side
from .odds import Odds

#: The work grows with the square of the players still in.
MOST_PLAYERS = 512

Arrivals = dict[int | None, float]
"""The chance of each player, or of nobody, coming to a seat."""


def exact_chances(stage: ReconciledStage, odds: Odds) -> dict[int, float] | None:
    meetings = stage.plan.meetings
    finals = [node for node in meetings if node.side is Side.FINAL]
    if (
        len(finals) != 1
        or len(stage.plan.still_in) > MOST_PLAYERS
        or not _only_winners_reach(finals[0], meetings)
    ):
        return None

    def winners(node: Node) -> Arrivals:
        meeting = meetings[node]
        if meeting.winner is not UNKNOWN:
            return {meeting.winner: 1}
        uppers, lowers = (
            winners(source) if seat is UNKNOWN and source else {seated: 1.0}
            for (seat, source, _), seated in zip(meeting.feeds, (meeting.first, meeting.second), strict=True)
        )
        points = odds.points(node, meeting.points)
        arrivals: Arrivals = defaultdict(float)
        for upper, upper_comes in uppers.items():
            for lower, lower_comes in lowers.items():
                share = (
                    lower is None if upper is None or lower is None else odds.of(node, upper, lower, points)
                )
                arrivals[upper] += upper_comes * lower_comes * share
                arrivals[lower] += upper_comes * lower_comes * (1 - share)
        return arrivals

    return {entrant: chance for entrant, chance in winners(finals[0]).items() if entrant is not None}


def _only_winners_reach(node: Node, meetings: Mapping[Node, Meeting]) -> bool:
    feeds = meetings[node].feeds
    return bool(feeds) and all(
        not as_loser and (source is None or _only_winners_reach(source, meetings))
        for _, source, as_loser in feeds
    )
