"""The payout sheet. It is worked out from the standings whenever it is read, so it follows corrections."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from ..events.exports import as_csv
from ..events.loading import as_it_stands
from ..formats.event_places import event_standings, overall_places
from ..formats.stages import Progress
from ..models import Entrant, Event
from .models import Pot
from .pots import among, share
from .services import currency_of

Json = dict[str, Any]
SUMS = {
    "paid_out": "Paid out",
    "kept": "Kept by the club",
    "undecided": "Not yet decided",
    "left_over": "Left over",
    "taken": "Came in",
}


def _places(event: Event) -> dict[int, dict[int, int] | None]:
    """By stage, and None until they are known. The first stage stands for the whole event."""
    if event.started_at is None:
        return {stage.pk: None for stage in event.stage_list}
    stages = as_it_stands(event)

    def is_decided(pk: int) -> bool:
        onward = [other for other, s in stages.items() if s.record.source == pk and s.record.places]
        return stages[pk].record.progress is Progress.FINISHED and all(map(is_decided, onward))

    def places_in(pk: int) -> dict[int, int]:
        if pk == event.first_stage.pk:
            return {row.entrant: row.place for row in event_standings(stages)}
        drawn = {player.id for player in stages[pk].record.state.players if player.line is not None}
        return {entrant: place for entrant, place in overall_places(stages[pk]).items() if entrant in drawn}

    return {pk: places_in(pk) if is_decided(pk) else None for pk in stages}


def _playing(event: Event) -> set[int]:
    """Whoever withdrew before the start is in the standings, but was never drawn."""
    if event.started_at is None:
        found = event.entrants.filter(status=Entrant.Status.ACTIVE)
    else:
        found = event.entrants.filter(status__in=Entrant.IN_STANDINGS, stage_entries__stage=event.first_stage)
    return set(found.values_list("pk", flat=True))


def payout_sheet(event: Event) -> Json:
    places, entrants = _places(event), event.entrants.in_bulk()
    playing = _playing(event)
    pots = [_of_pot(pot, event, places, entrants, playing) for pot in event.pots.all()]
    totals: defaultdict[int, Decimal] = defaultdict(Decimal)
    for line in (line for pot in pots for line in pot["payouts"]):
        totals[line["entrant"]] += line["amount"]
    people = [
        {"entrant": pk, "name": entrants[pk].name, "amount": amount}
        for pk, amount in sorted(totals.items(), key=lambda row: (-row[1], row[0]))
    ]
    return {"currency": currency_of(event), "pots": pots, "people": people}


def _of_pot(
    pot: Pot,
    event: Event,
    places: dict[int, dict[int, int] | None],
    entrants: dict[int, Entrant],
    playing: set[int],
) -> Json:
    payers = set(pot.payments.values_list("entrant", flat=True)) & entrants.keys()
    is_cancelled = event.status == Event.Status.CANCELLED
    # Whoever paid and then got no game, as on the waiting list, has their fee back.
    refunded = payers if is_cancelled else payers - playing if event.started_at else set()
    eligible = {pk for pk in playing if entrants[pk].status != Entrant.Status.DISQUALIFIED}
    eligible &= payers if pot.side else playing
    # A side pool always has a best player. A stage may have no winner, and then its first prize is left over.
    placed = {
        pk: found and among(found, eligible, 1 if pot.side else min(found.values()))
        for pk, found in places.items()
    }
    shares = share(pot.fee * len(payers - refunded), pot.club_share, dict(pot.split), placed)
    lines: list[tuple[int, str | None, int | None, int]] = [
        *((p.entrant, event.stage(p.stage).name, p.place, p.amount) for p in shares.prizes),
        *((pk, None, None, pot.fee) for pk in sorted(refunded)),
    ]
    sums = {
        "fee": pot.fee,
        "taken": pot.fee * len(payers),
        "paid_out": sum(line[-1] for line in lines),
        "kept": shares.kept,
        "undecided": shares.undecided,
        "left_over": shares.left_over,
    }
    owing = set() if pot.side or is_cancelled else playing - payers
    return {
        "id": pot.pk,
        "name": pot.name,
        "paid": sorted(payers),
        "owing": sorted(entrants[pk].name for pk in owing),
        "payouts": [
            {"entrant": pk, "name": entrants[pk].name, "stage": stage, "place": place}
            | {"amount": pot.amount(amount)}
            for pk, stage, place, amount in lines
        ],
        **{name: pot.amount(units) for name, units in sums.items()},
    }


def payouts_csv(event: Event) -> bytes:
    sheet, rows = payout_sheet(event), []
    for pot in sheet["pots"]:
        for line in pot["payouts"]:
            kind = "Prize" if line["place"] else "Refund"
            rows.append([pot["name"], kind, line["stage"], line["place"], line["name"], line["amount"]])
        rows += [[pot["name"], label, None, None, None, pot[name]] for name, label in SUMS.items()]
    columns = ["pot", "item", "stage", "place", "name", "amount", "currency"]
    return as_csv(columns, ([*row, sheet["currency"]] for row in rows))
