"""A director's work on whole rounds: adjusting, releasing, lengthening and taking back."""

from collections.abc import Mapping

from django.db.models import Max, Q

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User

from ...formats import Node, Side
from ...formats.labels import round_label
from ...formats.stages import ReconciledStage
from ...formats.values import StoredPairing, TakeBack
from ...models import Entrant, Event, Pairing, Stage, StageEntry
from .. import log, wording
from ..editing import STARTED, directing, directing_stage, reloaded_entrant, reloaded_stage, require_status
from ..loading import as_it_stands, load_pairings, state_of
from ..results.outcomes import void
from . import releases
from .stage_settings import check_length

Status = Pairing.Status


def _proposing(event: Event, stage_id: int | None) -> Stage:
    stages = event.stage_list if stage_id is None else [reloaded_stage(event, stage_id)]
    if (found := next((stage for stage in stages if stage.proposed_round), None)) is None:
        raise Conflict("No round is waiting to be released.")
    return found


def release(
    *,
    event: Event,
    by: User,
    variant: str | None = None,
    house_rules: Mapping[str, str] | None = None,
    stage: int | None = None,
) -> None:
    """By default, in the first stage that has a round to release."""
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        found = _proposing(event, stage)
        number = found.proposed_round or 0
        if found.get_format().changes_variant:
            releases.announce_game(found, number, variant, house_rules)
        elif house_rules or variant not in (None, "", found.variant):
            raise Refusal(
                f"Every round of this event is {found.get_variant().name}, so it takes no other variant."
            )
        if event.has_stages and not found.proposal_label:
            log.record(event, by, "release-stage", stage=found.name)
        else:
            this_round = wording.round_data(found, Node(Side.NONE, found.released_rounds + 1, 0))
            log.record(event, by, "release", round=this_round, draw=not found.proposal_label)
        found.released_rounds, found.proposed_round, found.held = number, None, False
        found.save()
        releases.open_round(event)


def swap(*, event: Event, by: User, first: int, second: int, stage: int | None = None) -> None:
    """Two entrants change places in the proposed round."""
    with directing(event, by) as event:
        require_status(event, *Event.UNDER_WAY)
        found = _proposing(event, stage)
        if not found.get_format().can_swap(found.released_rounds):
            raise Conflict("Players can be swapped only before the draw is released.")
        one, other = reloaded_entrant(event, first), reloaded_entrant(event, second)
        entries = list(found.entries.filter(entrant__in=(one, other), entrant__status=Entrant.Status.ACTIVE))
        proposed = found.pairings.filter(status=Status.WAITING, round__gt=found.released_rounds)
        if len(entries) != 2 or not (proposed.of(one).exists() and proposed.of(other).exists()):
            raise Refusal("Choose two different players who are in the proposed round.")
        log.record(event, by, "swap", first=one.name, second=other.name)
        # A format goes by the draw, or by the pairings that it proposed.
        a, b = entries
        (a.line, a.group), (b.line, b.group) = (b.line, b.group), (a.line, a.group)
        StageEntry.objects.bulk_update(entries, ["line", "group"])
        trade: dict[int | None, int] = {one.pk: other.pk, other.pk: one.pk}
        for pairing in proposed.of(one) | proposed.of(other):
            pairing.first_id, pairing.second_id = (trade.get(seat, seat) for seat in pairing.seats)
            pairing.save()


def _take_back_in(stage: Stage) -> TakeBack | None:
    own = stage.pairings.without_play_offs()
    pairings = load_pairings(stage.event, own.exclude(status=Status.WAITING))[stage.pk]
    latest = (
        own.filter(status=Status.FINISHED).order_by("decided_at", "pk").values_list("pk", flat=True).last()
    )
    return stage.get_format().take_back(
        state_of(stage, (), pairings), next((f for f in pairings if f.id == latest), None)
    )


def _by_latest_play(event: Event) -> list[Stage]:
    played = event.pairings.filter(status__in=(Status.READY, Status.FINISHED)).values_list("stage")
    latest = {
        stage: (max(filter(None, times), default=event.created_at), stage)
        for stage, *times in played.annotate(Max("called_at"), Max("decided_at"))
    }
    return sorted(
        event.stage_list, key=lambda stage: latest.get(stage.pk, (event.created_at, 0)), reverse=True
    )


def take_back_round(*, event: Event, by: User, reason: str, stage: int | None = None) -> None:
    """Void the latest round, by default of the stage that played last. It then waits for the director."""
    with directing(event, by) as event:
        require_status(event, *STARTED)
        for found in _by_latest_play(event) if stage is None else [reloaded_stage(event, stage)]:
            if taken := _take_back_in(found):
                log.rule(event, by, "take-back", reason, round=wording.round_data(found, taken.round))
                event.ended_early = False
                void(event, taken.pairings, "taken-back")
                found.round_set.filter(number__gt=taken.released).update(variant="", house_rules={})
                found.held |= taken.released < found.released_rounds
                found.released_rounds = taken.released
                found.save()
                return
        raise Conflict("No round has been released, so there is none to take back.")


def _latest_round(stage: Stage) -> list[StoredPairing]:
    latest = stage.pairings.without_play_offs().filter(round=stage.released_rounds)
    return load_pairings(stage.event, latest)[stage.pk]


def can_pair_again(stage: Stage) -> bool:
    """No result of the round is in, but for forfeits by players who have left."""
    if not (
        stage.get_format().pairs_afresh and stage.released_rounds and stage.status == Stage.Status.RUNNING
    ):
        return False
    both_here = Q(first__status=Entrant.Status.ACTIVE, second__status=Entrant.Status.ACTIVE)
    results = stage.pairings.without_play_offs().filter(round=stage.released_rounds, status=Status.FINISHED)
    return not results.filter(both_here | ~Q(outcome=Pairing.Outcome.FORFEIT)).exists()


def pair_again(*, stage: Stage, by: User, reason: str = "") -> None:
    """With whoever is here now."""
    with directing_stage(stage, by) as stage:
        require_status(stage.event, *Event.UNDER_WAY)
        if not can_pair_again(stage):
            raise Conflict(
                "Only a round that is paired from the standings, and has no result yet, can be paired again."
            )
        this_round = wording.round_data(stage, Node(Side.NONE, stage.released_rounds, 0))
        log.record(stage.event, by, "pair-again", reason, round=this_round)
        void(stage.event, _latest_round(stage), "drawn-again")
        stage.released_rounds -= 1
        stage.save()


def void_unplayed_round(stage: Stage) -> None:
    """A round that nobody played gives no win for its bye."""
    if stage.get_format().pairs_afresh and stage.status == Stage.Status.RUNNING:
        pairings = _latest_round(stage)
        if not any(pairing.outcome for pairing in pairings):
            void(stage.event, pairings, "ended")


def uncalled_rounds(reconciled: ReconciledStage) -> dict[Node, int]:
    """The rounds whose length can still change, each by one of its nodes, with the length that it has."""
    record = reconciled.record
    state = record.state
    called = {pairing.node[:2] for pairing in state.pairings if pairing.is_called}
    rounds: dict[tuple[Side, int], tuple[Node, int]] = {}
    for pairing in state.pairings:
        rounds.setdefault(pairing.node[:2], (pairing.node, pairing.points))
    for node in record.format.rounds_ahead(state) if state.lines else ():
        rounds.setdefault(node[:2], (node, record.lengths.get(node[:2], state.settings.points[-1])))
    return dict(found for key, found in rounds.items() if key not in called)


def set_length(*, stage: Stage, by: User, round: int, points: int, bracket: str | None = None) -> None:
    """`bracket` is needed only where two that have such a round could both be meant."""
    with directing_stage(stage, by) as stage:
        require_status(stage.event, *Event.UNDER_WAY)
        rounds = uncalled_rounds(as_it_stands(stage.event)[stage.pk])
        meant = [node for node in rounds if node.round == round and bracket in (None, node.side)]
        if not meant:
            raise Conflict(f"There is no round {round} in which no match has been called.")
        if len(meant) > 1:
            choices = "; ".join(
                f"{node.side} for {round_label(stage.get_format(), node, stage.lines)}" for node in meant
            )
            raise Refusal(f"Say which bracket's round {round} is meant: {choices}.")
        check_length(stage, points)
        (node,) = meant
        if points != rounds[node]:
            log.record(
                stage.event, by, "length", round=wording.round_data(stage, node), old=rounds[node], new=points
            )
            stage.round_set.update_or_create(bracket=node.side, number=round, defaults={"points": points})
