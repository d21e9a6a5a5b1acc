"""What releasing a round brings with it, whether the director or the server does it."""

import secrets
from collections.abc import Mapping
from datetime import timedelta

from barpoint.core.errors import Refusal
from barpoint.core.timekeeping import now
from games.engine import all_variants, get_variant

from ...formats.twisted_sister import variants_on_offer
from ...models import Entrant, Event, Stage
from ...models.fields import variant_with
from ..broadcasts import show_everyone

COUNTDOWN = timedelta(seconds=10)


def open_round(event: Event) -> None:
    show_everyone(event)
    people = event.entrants.filter(status=Entrant.Status.ACTIVE, bot="")
    is_called = event.is_online and event.get_pacing().calls_matches
    event.round_opens_at = now() + COUNTDOWN if is_called and people.exists() else now()
    event.save(update_fields=["round_opens_at"])


def one_point_variants() -> list[str]:
    return [variant.key for variant in all_variants() if variant.fixed_length in (None, 1)]


def variants_played(stage: Stage) -> list[str]:
    announced = stage.round_set.filter(number__lte=stage.released_rounds).exclude(variant="")
    return list(announced.order_by("number").values_list("variant", flat=True))


def pool_on_offer(stage: Stage) -> list[str]:
    return variants_on_offer(stage.variant_pool or one_point_variants(), variants_played(stage))


def announce_game(
    stage: Stage, number: int, key: str | None = None, house_rules: Mapping[str, str] | None = None
) -> None:
    """With no key, a round that is paired again keeps its game, and any other gets one at random."""
    this_round, _ = stage.round_set.get_or_create(bracket="", number=number)
    if this_round.variant and not key and not house_rules:
        return
    key = _checked_variant(stage, key or this_round.variant)
    get_variant(key, **(house_rules or {}))
    this_round.variant = key
    this_round.house_rules = dict(variant_with(key, stage.house_rules | dict(house_rules or {})).house)
    this_round.save()


def _checked_variant(stage: Stage, key: str) -> str:
    on_offer = pool_on_offer(stage)
    if not key:
        # Not from the stored seed of the draw, or players could work it out beforehand.
        return secrets.choice(on_offer)
    variant = get_variant(key)
    choices = f"Choose from: {', '.join(on_offer)}."
    if key not in one_point_variants():
        raise Refusal(f"{variant.name} is no 1-point match, so it is not on offer. {choices}")
    if key not in on_offer and key in variants_played(stage):
        raise Refusal(f"{variant.name} has already been played in this event. {choices}")
    return key
