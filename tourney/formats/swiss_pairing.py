"""Pairs one Swiss round.

A quick plan pairs each score group top half against bottom half. Most of a large group's pairs cannot be
bettered and are kept; the rest, with every small group, go to an exact minimum-cost matching.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby

import rustworkx

#: So many of the lowest candidates for the bye always reach the exact matching.
OPEN_BYE_CANDIDATES = 6


@dataclass(frozen=True, slots=True, eq=False)
class Contender:
    id: int
    wins: int
    #: How often they have met each earlier opponent.
    met: Mapping[int, int] = field(default_factory=dict)
    byes: int = 0
    played_down: bool = False
    #: Set only in formats where the undefeated must meet each other.
    undefeated: bool = False


Pair = tuple[Contender, Contender]


@dataclass(frozen=True, slots=True)
class RoundDraw:
    """Pairs in board order, the better-placed player first."""

    pairs: list[tuple[int, int]]
    bye: int | None


def pair_round(contenders: Sequence[Contender]) -> RoundDraw:
    """Pair everyone. ``contenders`` are in the order of the standings."""
    candidates = bye_candidates(contenders)
    plan = _plan([c for c in contenders if not candidates or c is not candidates[0]])
    kept = _safe_pairs(contenders, plan, set(candidates[:OPEN_BYE_CANDIDATES]))
    settled = {contender for pair in kept for contender in pair}
    pairs, bye = best_matching([c for c in contenders if c not in settled], candidates, plan)
    rank = {contender: position for position, contender in enumerate(contenders)}
    boards = sorted(sorted((rank[a], rank[b])) for a, b in kept + pairs)
    return RoundDraw([(contenders[a].id, contenders[b].id) for a, b in boards], bye.id if bye else None)


def bye_candidates(contenders: Sequence[Contender]) -> list[Contender]:
    """Those with fewest byes, lowest first; never one whose bye would part the undefeated."""
    if len(contenders) % 2 == 0:
        return []
    undefeated_pair_up = sum(c.undefeated for c in contenders) % 2 == 0
    eligible = [c for c in reversed(contenders) if not (c.undefeated and undefeated_pair_up)]
    fewest = min(c.byes for c in eligible)
    return [c for c in eligible if c.byes == fewest]


def _plan(contenders: Sequence[Contender]) -> list[Pair]:
    """A good pairing without rematches, made greedily. It may leave some players out."""
    pairs: list[Pair] = []
    floaters: list[Contender] = []

    def seat(seekers: list[Contender], pool: list[Contender]) -> list[Contender]:
        unseated = []
        for seeker in seekers:
            index = next((i for i, other in enumerate(pool) if other.id not in seeker.met), None)
            if index is None:
                unseated.append(seeker)
            else:
                pairs.append((seeker, pool.pop(index)))
        return unseated

    for _, members in groupby(contenders, key=lambda c: c.wins):
        group = list(members)
        floaters = seat(floaters, group)
        if len(group) % 2:
            floaters.append(next((c for c in reversed(group) if not c.played_down), group[-1]))
            group.remove(floaters[-1])
        lower = group[len(group) // 2 :]
        floaters += seat(group[: len(group) // 2], lower) + lower
    return pairs


def _safe_pairs(contenders: Sequence[Contender], plan: list[Pair], keep_open: set[Contender]) -> list[Pair]:
    """The planned pairs that the exact matching has no use for.

    If nobody has met more than d of a group, any 2d + 2 of its members can be paired without a rematch
    (Dirac's theorem) and hold a new opponent for any outsider. A few more are left open to play up or down.
    """
    wins = {contender.id: contender.wins for contender in contenders}
    most_met: Counter[int] = Counter()
    for contender in contenders:
        most_met |= Counter(wins[other] for other in contender.met if other in wins)
    groups: defaultdict[int, list[Pair]] = defaultdict(list)
    for a, b in plan:
        if (a.wins, a.undefeated) == (b.wins, b.undefeated) and keep_open.isdisjoint((a, b)):
            groups[a.wins].append((a, b))
    kept: list[Pair] = []
    for score, pairs in groups.items():
        # Those who may still play down are the most useful to leave open, so they go last.
        pairs.sort(key=lambda pair: -pair[0].played_down - pair[1].played_down)
        kept += pairs[: -(most_met[score] + 3)]
    return kept


def best_matching(
    contenders: Sequence[Contender], candidates: Sequence[Contender], plan: Sequence[Pair] = ()
) -> tuple[list[Pair], Contender | None]:
    """The exact best pairing, on the complete graph. Ties go to the plan."""
    planned = {a: b for pair in plan for a, b in (pair, pair[::-1])}
    # One column for each penalty, gravest first: parting the undefeated, a rematch, passing someone over
    # for the bye, the gap in wins, its square, playing down again, a third meeting, leaving the plan.
    edges: list[tuple[int, int, tuple[int, ...]]] = []
    for (i, a), (j, b) in combinations(enumerate(contenders), 2):
        gap, meetings = abs(a.wins - b.wins), a.met.get(b.id, 0)
        again = gap > 0 and (a if a.wins > b.wins else b).played_down
        parted, unplanned = a.undefeated != b.undefeated, planned.get(a) is not b
        edges.append((i, j, (parted, meetings > 0, 0, gap, gap * gap, again, meetings, unplanned)))
    index = {contender: position for position, contender in enumerate(contenders)}
    bye_node = len(contenders)
    for passed_over, candidate in enumerate(c for c in candidates if c in index):
        edges.append((index[candidate], bye_node, (candidate.undefeated, 0, passed_over, 0, 0, 0, 0, 0)))

    costs = _ranked_costs({penalties for _, _, penalties in edges}, len(contenders) // 2 + 1)
    ceiling = max(costs.values(), default=0) + 1
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(bye_node + 1))
    graph.add_edges_from([(i, j, ceiling - costs[penalties]) for i, j, penalties in edges])
    matching = [sorted(pair) for pair in rustworkx.max_weight_matching(graph, True, weight_fn=int)]
    bye = next((contenders[i] for i, j in matching if j == bye_node), None)
    return [(contenders[i], contenders[j]) for i, j in matching if j != bye_node], bye


def _ranked_costs(kinds: set[tuple[int, ...]], boards: int) -> dict[tuple[int, ...], int]:
    """One number for each row of penalties, such that no sum of lesser ones outweighs a graver one."""
    bases = [max(column) * boards + 1 for column in zip(*kinds, strict=True)]
    costs = {}
    for penalties in kinds:
        cost = 0
        for base, penalty in zip(bases, penalties, strict=True):
            cost = cost * base + penalty
        costs[penalties] = cost
    return costs
