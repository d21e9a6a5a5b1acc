"""Who is due which Bux, and which matches are rated. Paying, previews and `audit` all ask here."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from games.engine.variants import variant_classes

from ..events.advancing import place_holders
from ..formats.event_places import overall_places
from ..formats.prizes import parse_split, share_purse
from ..formats.qualifying import parse_places
from ..formats.stages import Progress, ReconciledStage, ReconciledStages
from ..formats.values import Status, StoredPairing
from ..models import Appearance, BuxEntry, Entrant, Event, Pairing, RatingChange, Stage


class Claim(NamedTuple):
    """What a payment is for: a win or, with no pairing, a place. The ledger's columns."""

    stage_id: int
    pairing_id: int | None
    entrant_id: int
    user_id: int


class Accounts(NamedTuple):
    """Bux and ratings belong to whoever played, who may since have handed their entry on."""

    holders: Mapping[int, int | None]
    disqualified: set[int]
    appearances: Mapping[tuple[int, int], int | None]

    def of_player(self, pairing: StoredPairing, entrant: int | None) -> int | None:
        return self.appearances.get((pairing.id, entrant or 0), self.holders.get(entrant or 0))

    def payee(self, entrant: int, pairing: StoredPairing | None = None) -> int | None:
        if pairing and (pairing.id, entrant) in self.appearances:
            return self.appearances[pairing.id, entrant]
        return None if entrant in self.disqualified else self.holders.get(entrant)


def load_holders(event: Event, only: Iterable[int] | None = None) -> Accounts:
    """Enough for pairings that have no result yet, since only a result can have been another holder's."""
    entrants = event.entrants.all() if only is None else Entrant.objects.filter(pk__in=only)
    rows = list(entrants.values_list("pk", "user", "status"))
    disqualified = {pk for pk, _, status in rows if status == Entrant.Status.DISQUALIFIED}
    return Accounts({pk: user for pk, user, _ in rows}, disqualified, {})


def load_accounts(event: Event, only: Collection[StoredPairing] | None = None) -> Accounts:
    """Of the whole event, or of these pairings' players."""
    if only is None:
        holders, appearances = load_holders(event), Appearance.objects.filter(pairing__event=event)
    else:
        holders = load_holders(
            event, [seat for stored_pairing in only for seat in stored_pairing.seats if seat]
        )
        appearances = Appearance.objects.filter(pairing__in=[stored_pairing.id for stored_pairing in only])
    rows = appearances.values_list("pairing", "entrant", "user")
    return holders._replace(appearances={(pairing, entrant): user for pairing, entrant, user in rows})


def pay_for_a_win(stage: Stage) -> int:
    return stage.bux_per_win if "bux_per_win" in stage.get_format().options else 0


def purse_of(stage: Stage, field: int) -> int:
    purse = stage.get_format().purse_per_entrant * field if stage.purse is None else stage.purse
    if takes_fees(stage):
        purse += sum(fees_paid(stage.event).values()) - sum(refunds_due(stage.event).values())
    return purse


def takes_fees(stage: Stage) -> bool:
    return stage.event.bux_fee > 0 and stage.pk == _deciding_stage(stage.event).pk


def _deciding_stage(event: Event) -> Stage:
    """The one whose winner wins the event. Its purse takes the fees."""
    stage = event.first_stage
    while later := [s for s in event.stage_list if s.source_id == stage.pk and s.takes == Stage.Takes.PLACES]:
        stage = min(later, key=lambda each: parse_places(each.places).first)
    return stage


def fees_paid(event: Event) -> dict[int, int]:
    """By account, less refunds."""
    totals = event.bux_entries.filter(kind=BuxEntry.Kind.FEE).values_list("user").annotate(Sum("amount"))
    return {user: -total for user, total in totals if total}


def refunds_due(event: Event) -> dict[int, int]:
    """Fees are kept only as long as the event has a purse to pay."""
    if event.status == Event.Status.CANCELLED or not event.pays_bux:
        return fees_paid(event)
    holders = set(place_holders(event).values_list("user", flat=True))
    return {user: amount for user, amount in fees_paid(event).items() if user not in holders}


def field_of(reconciled: ReconciledStage) -> int:
    players = reconciled.record.state.players
    return sum(player.line is not None if reconciled.record.closed else player.active for player in players)


def wins_due(stage: Stage, pairings: Iterable[StoredPairing], accounts: Accounts) -> dict[Claim, int]:
    if not (amount := pay_for_a_win(stage)):
        return {}
    return {
        Claim(stage.pk, pairing.id, pairing.winner, user): amount
        for pairing in pairings
        if pairing.status is Status.FINISHED
        and pairing.winner
        and (user := accounts.payee(pairing.winner, pairing))
    }


def prizes_due(event: Event, stages: ReconciledStages, accounts: Accounts) -> dict[Claim, int]:
    due: dict[Claim, int] = {}
    for stage in event.stage_list if event.status != Event.Status.CANCELLED else ():
        reconciled = stages[stage.pk]
        if reconciled.record.progress is Progress.FINISHED and (
            purse := purse_of(stage, field_of(reconciled))
        ):
            drawn = {player.id for player in reconciled.record.state.players if player.line is not None}
            places = {
                entrant: place for entrant, place in overall_places(reconciled).items() if entrant in drawn
            }
            for entrant, amount in share_purse(purse, parse_split(stage.purse_split), places).items():
                if user := accounts.payee(entrant):
                    due[Claim(stage.pk, None, entrant, user)] = amount
    return due


def bux_due(event: Event, stages: ReconciledStages, accounts: Accounts) -> dict[Claim, int]:
    if not event.on_ladder:
        return {}
    due = prizes_due(event, stages, accounts)
    for stage in event.stage_list:
        due |= wins_due(stage, stages[stage.pk].record.state.pairings, accounts)
    return due


def paid(ledger: QuerySet[BuxEntry]) -> dict[Claim, int]:
    winnings = ledger.filter(kind=BuxEntry.Kind.WINNINGS)
    totals = winnings.values_list("stage", "pairing", "entrant", "user").annotate(Sum("amount"))
    return {Claim._make(row[:-1]): row[-1] for row in totals if row[-1]}


def to_reverse(already_paid: Mapping[Claim, int], due: Mapping[Claim, int]) -> dict[Claim, int]:
    return {claim: amount for claim, amount in already_paid.items() if due.get(claim) != amount}


def pairings_of(stages: ReconciledStages) -> list[StoredPairing]:
    return [pairing for stage in stages.values() for pairing in stage.record.state.pairings]


def ratings_due(pairings: Iterable[StoredPairing], accounts: Accounts) -> dict[int, tuple[int, int]]:
    """The winner's and the loser's accounts, for each pairing that counts."""
    due = {}
    for pairing in pairings:
        played = pairing.outcome in (Pairing.Outcome.PLAYED, Pairing.Outcome.RETIRED)
        if pairing.status is Status.FINISHED and played and variant_classes()[pairing.variant].rated:
            seats = pairing.seats if pairing.winner == pairing.first else pairing.seats[::-1]
            winner, loser = (accounts.of_player(pairing, seat) for seat in seats)
            if winner and loser and winner != loser:
                due[pairing.id] = winner, loser
    return due


def ratings_in_force(changes: QuerySet[RatingChange]) -> QuerySet[RatingChange]:
    return changes.filter(reverses=None, reversal=None)


def rated(changes: QuerySet[RatingChange]) -> dict[int, tuple[int, int]]:
    """As `ratings_due`, of what has been rated. A winner's change is stored before the loser's."""
    rows = ratings_in_force(changes).order_by("-pk").values_list("pairing", "user", "opponent")
    return {pairing: (user, opponent) for pairing, user, opponent in rows}
