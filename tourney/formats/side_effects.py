"""What a change does to players besides voiding and calling their matches. Each answer is by stage."""

from .stages import EventRecord, Settled, SettledStage, Takes
from .values import Fact, Status


def taken_out(before: Settled, after: Settled) -> dict[int, list[int]]:
    """Of the stages that players sign up for."""
    return {
        key: sorted(_taking_part(before[key]) - _taking_part(stage))
        for key, stage in after.items()
        if key in before and stage.record.takes is Takes.SIGN_UP
    }


def _taking_part(stage: SettledStage) -> set[int]:
    return {player.id for player in stage.record.state.players if player.active} | stage.record.signed_up


def walkovers(stored: EventRecord, after: Settled) -> dict[int, list[int]]:
    """The winners of the matches that settling decides. A bye that is simply part of the draw is none."""
    found = {}
    for record in stored.stages:
        known, stage = set(record.state.facts), after[record.id]
        new = (fact for fact in stage.record.state.facts if fact not in known)
        winners = (fact.winner for fact in new if fact.winner and _is_walkover(fact, stage))
        found[record.id] = list(dict.fromkeys(winners))
    return found


def _is_walkover(fact: Fact, stage: SettledStage) -> bool:
    meetings = stage.plan.meetings
    if fact.status is not Status.BYE or fact.node not in meetings:
        return fact.status is Status.FINISHED
    meeting = meetings[fact.node]
    nobody_comes_from = (source for who, source, _ in meeting.feeds if who is None and source)
    return bool(meeting.losers) or any(meetings[source].losers for source in nobody_comes_from)


def outdated_seedings(before: Settled, after: Settled) -> dict[int, list[int]]:
    """The new order of the same qualifiers, where their draw stands in the old one."""
    found = {}
    for key, stage in after.items():
        order, drawn = _seeding(after, key), [player.id for player in stage.record.state.players]
        if key in before and order not in (drawn, _seeding(before, key)) and set(order) == set(drawn):
            found[key] = order
    return found


def _seeding(stages: Settled, key: int) -> list[int]:
    record = stages[key].record
    qualifying = stages[record.source].qualifying if record.source else None
    if record.places is None or qualifying is None or qualifying.undecided:
        return []
    return list(qualifying.qualifiers(record.places))
