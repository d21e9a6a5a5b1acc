"""A pot's terms as staff write them: plain JSON, with stages by name, so that a series can carry them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision

from barpoint.core.errors import Refusal

from ..formats.prizes import percentages
from ..roster import name_key, tidy

Terms = dict[str, Any]
"""`name`, `side`, `fee` (a decimal, as text), `club_share`, `split` (text, by stage) and perhaps `id`."""

MAX_POTS = 8
MAX_FEE = 10**8


def split_in(text: str) -> tuple[int, ...]:
    if (split := percentages(text)) is None:
        raise Refusal("Write a split as whole percentages from first place down, such as 50/25.")
    return split


def checked(pots: Sequence[Mapping[str, Any]], stages: Sequence[str], currency: str) -> list[Terms]:
    """In their usual spelling. A `split` that is only text is the first stage's."""
    if len(pots) > MAX_POTS:
        raise Refusal(f"An event can have {MAX_POTS} pots.")
    found = [_checked(pot, stages, currency) for pot in pots]
    if sum(not pot["side"] for pot in found) > 1:
        raise Refusal("An event has one entry fee. Any other pot is a side pool.")
    if len({name_key(pot["name"]) for pot in found}) < len(found):
        raise Refusal("Each pot needs a name of its own.")
    return found


def _checked(pot: Mapping[str, Any], stages: Sequence[str], currency: str) -> Terms:
    side, fee = bool(pot.get("side")), Decimal(pot["fee"])
    name = tidy(pot.get("name", "")) or ("Side pool" if side else "Entry fee")
    if not 0 < fee <= MAX_FEE:
        raise Refusal(f"{name}: the fee must be above 0, and {MAX_FEE:,} at most.")
    decimals = get_currency_precision(currency)
    if fee != (exact := round(fee, decimals)):
        raise Refusal(f"{name}: an amount in {currency} has {decimals} decimal places.")
    written = {stages[0]: pot["split"]} if isinstance(pot["split"], str) else pot["split"]
    if unknown := written.keys() - set(stages):
        raise Refusal(f"{name} pays a stage called {min(unknown)}, and there is none. Change its split.")
    split = {stage: split_in(written[stage]) for stage in stages if written.get(stage, "").strip()}
    if (total := sum(map(sum, split.values()))) != 100:
        raise Refusal(f"{name}: the split adds up to {total}, not 100.")
    return {
        "id": pot.get("id"),
        "name": name,
        "side": side,
        "fee": str(exact),
        "club_share": pot.get("club_share") or 0,
        "split": {stage: "/".join(map(str, percents)) for stage, percents in split.items()},
    }
