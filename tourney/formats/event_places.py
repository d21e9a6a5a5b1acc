"""The places of a whole event, from those of its stages."""

from collections import Counter
from dataclasses import replace

from .base import share_places
from .stages import ReconciledStage, ReconciledStages
from .values import Side, Standing, Status


def overall_places(stage: ReconciledStage) -> dict[int, int]:
    """Places in the whole stage. Those who are as high in their groups share one."""
    places = {row.entrant: row.place for row in stage.plan.standings}
    players = [player for player in stage.record.state.players if player.id in places]
    shared = share_places(players, lambda entrant: (-places[entrant],), is_won=1 in places.values())
    return {player.id: place for place, player in shared}


def event_standings(stages: ReconciledStages) -> list[Standing]:
    """Whoever went on by their place ranks above whoever did not. Wins and losses count every stage."""
    first = next(iter(stages.values()))
    rows = {row.entrant: row for row in first.plan.standings}
    merits = _merits(first, stages)
    wins: Counter[int | None] = Counter()
    losses: Counter[int | None] = Counter()
    for stage in stages.values():
        for row in stage.plan.standings:
            wins[row.entrant] += row.wins
            losses[row.entrant] += row.losses
        for pairing in stage.record.state.pairings:
            if pairing.node.side is Side.TIE_BREAK and pairing.status is Status.FINISHED:
                wins[pairing.winner] += 1
                losses.update(seat for seat in pairing.seats if seat != pairing.winner)
    players = {player.id: player for player in first.record.state.players}
    # A merit ends with the place in the last stage that was reached.
    is_won = max(merits.values(), default=(-1,))[-1] == -1
    return [
        replace(rows[player.id], place=place, wins=wins[player.id], losses=losses[player.id])
        for place, player in share_places(
            [players[entrant] for entrant in rows], merits.__getitem__, is_won=is_won
        )
    ]


def _merits(stage: ReconciledStage, stages: ReconciledStages) -> dict[int, tuple[int, ...]]:
    merits: dict[int, tuple[int, ...]] = {row.entrant: (0, -row.place) for row in stage.plan.standings}
    for later in stages.values():
        if later.record.source == stage.record.id and later.record.places:
            for entrant, merit in _merits(later, stages).items():
                merits[entrant] = (1, -later.record.places.first, *merit)
    return merits
