"""Proposes and releases the rounds of the Swiss formats."""

import secrets
from collections.abc import Mapping

from django.db.models import F

from barpoint.core.errors import Refusal
from games.engine import all_variants, get_variant

from ..formats import Swiss
from ..formats.twisted_sister import variants_on_offer
from ..models import Entrant, Event, Pairing
from ..models.events import variant_with
from ..standings import load_facts, load_field, scoreboard_of

STAND_IN_NAME = "House computer"
STAND_IN_LEVEL = "normal"


def one_point_variants() -> list[str]:
    return [variant.key for variant in all_variants() if variant.fixed_length in (None, 1)]


def variants_played(event: Event) -> list[str]:
    announced = event.pairings.standing().exclude(variant="")
    return [variant for _, variant in announced.values_list("round", "variant").distinct().order_by("round")]


def pool_on_offer(event: Event) -> list[str]:
    return variants_on_offer(event.variant_pool or one_point_variants(), variants_played(event))


def propose(event: Event) -> bool:
    """Between rounds: make sure that the next is proposed. False if the event is over instead."""
    assert isinstance(event.rules, Swiss)
    facts = load_facts(event)
    if any(fact.status == Pairing.Status.WAITING for fact in facts):
        return True
    board = scoreboard_of(load_field(event), facts)
    if event.rules.is_over(board, event.rounds):
        return False
    draw = event.rules.pair(board, tie_breaks=event.tie_breaks)
    seats: list[tuple[int, int | None]] = list(draw.pairs)
    if draw.bye is not None:
        seats.append((draw.bye, None))
    (points,) = event.points
    Pairing.objects.bulk_create(
        Pairing(
            event=event,
            round=event.released_rounds + 1,
            slot=slot,
            points=points,
            variant="" if event.rules.changes_variant else event.variant,
            house_rules=event.house_rules,
            first_id=first,
            second_id=second,
            rematch=second in board.cards[first].met,
        )
        for slot, (first, second) in enumerate(seats)
    )
    return True


def release(event: Event, variant: str | None = None, house_rules: Mapping[str, str] | None = None) -> None:
    proposed = event.pairings.filter(status=Pairing.Status.WAITING)
    if event.rules.changes_variant:
        key = _announced_variant(event, variant)
        chosen = get_variant(key, **(house_rules or {}))
        house = variant_with(key, event.house_rules | dict(house_rules or {})).house
        proposed.update(variant=chosen.key, house_rules=house)
    if event.bye_filler and (bye := proposed.filter(second=None).first()):
        bye.second, _ = event.entrants.get_or_create(
            status=Entrant.Status.STAND_IN, defaults={"name": STAND_IN_NAME, "bot": STAND_IN_LEVEL}
        )
        bye.save()
    proposed.filter(second=None).update(status=Pairing.Status.BYE, winner=F("first"))
    proposed.update(status=Pairing.Status.READY)


def _announced_variant(event: Event, key: str | None) -> str:
    on_offer = pool_on_offer(event)
    if not key:
        # Not from the stored seed of the draw, or players could work it out beforehand.
        return secrets.choice(on_offer)
    variant = get_variant(key)
    choices = f"Choose from: {', '.join(on_offer)}."
    if key not in one_point_variants():
        raise Refusal(f"{variant.name} is no 1-point match, so it is not on offer. {choices}")
    if key not in on_offer and key in variants_played(event):
        raise Refusal(f"{variant.name} has already been played in this event. {choices}")
    return key
