"""The order of a round robin's group, and what broke each tie."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from .values import Player, Presence, Standing, StoredPairing, TieBreak

Tier = tuple[list[int], TieBreak]
"""Players who share a place, and what parted them from others with as many wins."""


def is_annulled(player: Player, size: int, results: Iterable[StoredPairing], meetings: int) -> bool:
    """They left having played fewer than half of their matches, which then count for nobody."""
    if player.active:
        return False
    played = sum(player.id in pairing.seats and pairing.outcome != "forfeit" for pairing in results)
    return 2 * played < (size - 1) * meetings


def points_differences(results: Iterable[StoredPairing]) -> tuple[Counter[int | None], set[int | None]]:
    """Points for less points against, and the players of any played match that has no score."""
    differences: Counter[int | None] = Counter()
    unscored: set[int | None] = set()
    for pairing in results:
        if pairing.outcome == "played" and pairing.scores:
            differences[pairing.first] += pairing.scores[0] - pairing.scores[1]
            differences[pairing.second] += pairing.scores[1] - pairing.scores[0]
        elif pairing.outcome == "played":
            unscored.update(pairing.seats)
    return differences, unscored


def group_standings(
    players: Sequence[Player], results: Sequence[StoredPairing], meetings: int
) -> list[Standing]:
    by_id = {player.id: player for player in players}
    annulled = {player.id for player in players if is_annulled(player, len(players), results, meetings)}
    disqualified = [player.id for player in players if player.presence is Presence.DISQUALIFIED]
    counted = [pairing for pairing in results if annulled.isdisjoint(pairing.seats)] if annulled else results
    wins = Counter(pairing.winner for pairing in counted)
    matches: defaultdict[int | None, list[StoredPairing]] = defaultdict(list)
    for pairing in counted:
        matches[pairing.first].append(pairing)
        matches[pairing.second].append(pairing)
    differences, unscored = points_differences(counted)

    def part(level: list[int], so_far: TieBreak) -> Iterator[Tier]:
        if len(level) == 1:
            yield level, so_far
            return
        among = set(level)
        between = Counter(f.winner for e in level for f in matches[e] if f.first == e and f.second in among)
        if len(tiers := _tiers(level, between.__getitem__)) > 1:
            for tier in tiers:
                yield from part(tier, TieBreak.HEAD_TO_HEAD)
        elif unscored.isdisjoint(level) and len(tiers := _tiers(level, differences.__getitem__)) > 1:
            yield from ((tier, TieBreak.POINTS) for tier in tiers)
        else:
            yield level, so_far

    ranked = [entrant for entrant in by_id if entrant not in annulled and entrant not in disqualified]
    tiers = [tier for level in _tiers(ranked, wins.__getitem__) for tier in part(level, TieBreak.NONE)]
    left_early = [entrant for entrant in by_id if entrant in annulled and entrant not in disqualified]
    rows: list[Standing] = []
    for tier, parted_by in (*tiers, (left_early, TieBreak.NONE), (disqualified, TieBreak.NONE)):
        place = len(rows) + 1
        for entrant in tier:
            own = [f for f in results if entrant in f.seats] if entrant in annulled else matches[entrant]
            won = sum(pairing.winner == entrant for pairing in own)
            rows.append(
                Standing(
                    entrant,
                    place,
                    won,
                    len(own) - won,
                    by_id[entrant].active,
                    group=by_id[entrant].group,
                    points_difference=None if entrant in unscored else differences[entrant],
                    parted_by=parted_by,
                )
            )
    return rows


def _tiers(entrants: list[int], score: Callable[[int], int]) -> list[list[int]]:
    return [list(tier) for _, tier in groupby(sorted(entrants, key=score, reverse=True), key=score)]
