"""What a change does to players besides voiding and calling their matches. Each answer is by stage."""

from .stages import EventRecord, ReconciledStage, ReconciledStages, Takes
from .values import Status, StoredPairing


def taken_out(before: ReconciledStages, after: ReconciledStages) -> dict[int, list[int]]:
    """Of the stages that players sign up for."""
    return {
        key: sorted(_taking_part(before[key]) - _taking_part(stage))
        for key, stage in after.items()
        if key in before and stage.record.takes is Takes.SIGN_UP
    }


def _taking_part(stage: ReconciledStage) -> set[int]:
    return {player.id for player in stage.record.state.players if player.active} | stage.record.signed_up


def walkovers(stored: EventRecord, after: ReconciledStages) -> dict[int, list[int]]:
    """The winners of the matches that settling decides. A bye that is simply part of the draw is none."""
    found = {}
    for record in stored.stages:
        known, stage = set(record.state.pairings), after[record.id]
        new = (pairing for pairing in stage.record.state.pairings if pairing not in known)
        winners = (pairing.winner for pairing in new if pairing.winner and _is_walkover(pairing, stage))
        found[record.id] = list(dict.fromkeys(winners))
    return found


def _is_walkover(pairing: StoredPairing, stage: ReconciledStage) -> bool:
    meetings = stage.plan.meetings
    if pairing.status is not Status.BYE or pairing.node not in meetings:
        return pairing.status is Status.FINISHED
    meeting = meetings[pairing.node]
    nobody_comes_from = (source for who, source, _ in meeting.feeds if who is None and source)
    return bool(meeting.losers) or any(meetings[source].losers for source in nobody_comes_from)


def outdated_seedings(before: ReconciledStages, after: ReconciledStages) -> dict[int, list[int]]:
    """The new order of the same qualifiers, where their draw stands in the old one."""
    found = {}
    for key, stage in after.items():
        order, drawn = _seeding(after, key), [player.id for player in stage.record.state.players]
        if key in before and order not in (drawn, _seeding(before, key)) and set(order) == set(drawn):
            found[key] = order
    return found


def _seeding(stages: ReconciledStages, key: int) -> list[int]:
    record = stages[key].record
    qualifying = stages[record.source].qualifying if record.source else None
    if record.places is None or qualifying is None or qualifying.undecided:
        return []
    return list(qualifying.qualifiers(record.places))
