"""Keeps a knockout's stored pairings in step with its bracket."""

from ..formats.knockout import Bracket, Meeting, State
from ..models import Event, Pairing
from ..standings import Fact, bracket_of, load_facts, load_field
from .outcomes import void

Status = Pairing.Status


def follow_bracket(event: Event) -> Bracket:
    facts = load_facts(event)
    bracket = bracket_of(event, load_field(event), facts)
    stored = {fact.node: fact for fact in facts}
    met = {frozenset((f.first_id, f.second_id)) for f in facts if f.status == Status.FINISHED}
    stale, new = [], []
    for node, meeting in bracket.meetings.items():
        fact = stored.pop(node, None)
        status = _status_due(event, meeting, fact)
        seats = meeting.first, meeting.second
        if fact and (fact.first_id, fact.second_id) == seats and fact.status == status:
            continue
        if fact and (status is None or fact.status in (Status.READY, Status.FINISHED)):
            stale.append(fact.id)
            fact = None
        if status is None:
            continue
        columns = {
            "first_id": meeting.first,
            "second_id": meeting.second,
            "winner_id": meeting.winner if status == Status.BYE else None,
            "status": status,
            "rematch": frozenset(seats) in met,
        }
        if fact:
            Pairing.objects.filter(pk=fact.id).update(**columns)
        else:
            place = {"bracket": node.side, "round": node.round, "slot": node.slot, "points": meeting.points}
            new.append(Pairing(event=event, variant=event.variant, **place, **columns))
    if stale := stale + [fact.id for fact in stored.values()]:
        event.pairings.filter(pk__in=stale, status=Status.BYE).delete()
        void(event.pairings.filter(pk__in=stale), "An earlier result was changed.")
    for pairing in new:
        pairing.house_rules = event.house_rules
    Pairing.objects.bulk_create(new)
    return bracket


def _status_due(event: Event, meeting: Meeting, fact: Fact | None) -> str | None:
    """None where there should be no pairing."""
    if meeting.state is State.DECIDED:
        return Status.FINISHED
    if meeting.state is State.EMPTY or (event.ended_early and meeting.state is not State.BYE):
        return None
    if meeting.state is State.WAITING or not event.released_rounds:
        return Status.WAITING
    if meeting.state is State.BYE:
        return Status.BYE
    seats = meeting.first, meeting.second
    called = fact is not None and fact.status == Status.READY and (fact.first_id, fact.second_id) == seats
    return Status.READY if called or event.status != Event.Status.PAUSED else Status.WAITING
