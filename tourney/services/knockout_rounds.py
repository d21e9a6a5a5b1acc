"""Keeps a knockout's stored pairings in step with its bracket."""

from django.db.models import Q

from ..formats.knockout import Bracket, Knockout, State, ways_on
from ..models import Event, Pairing
from ..standings import Fact, bracket_of, load_facts, load_field
from .hints import show_entries
from .outcomes import void

Status = Pairing.Status


def follow_bracket(event: Event) -> Bracket:
    facts = load_facts(event)
    bracket = bracket_of(event, load_field(event), facts)
    stored = {(fact.bracket, fact.round, fact.slot): fact for fact in facts}
    statuses = _statuses_due(event)
    stale, new = [], []
    for node, meeting in bracket.meetings.items():
        fact, status, seats = stored.pop(node, None), statuses[meeting.state], (meeting.first, meeting.second)
        same_seats = fact is not None and (fact.first_id, fact.second_id) == seats
        if fact and same_seats and fact.status == status:
            continue
        if meeting.state is State.READY and event.status == Event.Status.PAUSED and status == Status.READY:
            status = Status.WAITING  # Matches that were called stay so, but no new one is.
        if fact and (status is None or fact.status in (Status.READY, Status.FINISHED)):
            stale.append(fact.id)
            fact = None
        if status is None:
            continue
        winner = meeting.winner if status == Status.BYE else None
        columns = {"first_id": seats[0], "second_id": seats[1], "winner_id": winner, "status": status}
        if fact:
            Pairing.objects.filter(pk=fact.id).update(**columns)
            show_entries(seats)
        else:
            place = {"bracket": node.side, "round": node.round, "slot": node.slot, "points": meeting.points}
            game = {"variant": event.variant, "house_rules": event.house_rules}
            new.append(Pairing(event=event, **game, **place, **columns))
    if stale := stale + [fact.id for fact in stored.values()]:
        event.pairings.filter(pk__in=stale, status=Status.BYE).delete()
        void(event.pairings.filter(pk__in=stale), "An earlier result was changed.")
    Pairing.objects.bulk_create(new)
    return bracket


def _statuses_due(event: Event) -> dict[State, str | None]:
    """None where there should be no pairing."""
    unplayed = None if event.ended_early else Status.WAITING
    return {
        State.EMPTY: None,
        State.WAITING: unplayed,
        State.READY: Status.READY if event.released_rounds and not event.ended_early else unplayed,
        State.BYE: Status.BYE if event.released_rounds else Status.WAITING,
        State.DECIDED: Status.FINISHED,
    }


def pass_players_on(event: Event) -> bool:
    """Seat the players of new results in their next matches, at a cost that does not grow with the field.

    False where a result does more than that, such as making a walkover or ending the event.
    `follow_bracket` then takes over from wherever this stopped.
    """
    new_results = event.pairings.filter(settled=False).values_list(*Fact._fields)
    return event.status == Event.Status.RUNNING and all(_pass_on(event, Fact(*row)) for row in new_results)


def _pass_on(event: Event, result: Fact) -> bool:
    assert isinstance(event.rules, Knockout)
    ways = ways_on(event.rules, event.lines, event.third_place).get(result.node)
    if not ways or result.winner_id is None:
        return False
    loser = result.second_id if result.winner_id == result.first_id else result.first_id
    nodes = [node for way in ways for node in (way.node, way.opposite) if node]
    near = Q(round__in={node.round for node in nodes}, slot__in={node.slot for node in nodes})
    rows = event.pairings.standing().filter(near).values_list(*Fact._fields)
    stored = {fact.node: fact for fact in map(Fact._make, rows)}
    for way in ways:
        target, feeder = stored.get(way.node), way.opposite and stored.get(way.opposite)
        if target is None or target.status != Status.WAITING:
            return False
        seats = [target.first_id, target.second_id]
        seats[way.seat] = loser if way.for_loser else result.winner_id
        if None in seats and not (feeder and feeder.status in (Status.WAITING, Status.READY)):
            return False
        status = Status.WAITING if None in seats else Status.READY
        Pairing.objects.filter(pk=target.id).update(first=seats[0], second=seats[1], status=status)
        show_entries(seats)
    return True
