"""Who goes into a later stage: signing up, declining, ties for a place, and drawing it again."""

from collections.abc import Sequence

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User

from ...formats.base import MIN_ENTRANTS
from ...formats.qualifying import Method, TieRuling, draw_lots
from ...formats.stages import ReconciledStages, engaged
from ...models import Entrant, Event, Pairing, Stage, StageEntry
from .. import log
from ..broadcasts import show_entries
from ..editing import OPEN, STARTED, directing_stage, editing, own_or_directed, reloaded_stage, require_status
from ..loading import as_it_stands, load_pairings
from ..results.outcomes import void


def may_sign_up(stage: Stage, stages: ReconciledStages) -> list[int]:
    """Those who are out of every other stage, in seeding order."""
    if stage.takes != Stage.Takes.SIGN_UP or stage.closed or not stage.event.is_under_way:
        return []
    others = {key: other for key, other in stages.items() if key != stage.pk}
    elsewhere = engaged(others, [other.record for other in stages.values()])
    players = stages[stage.event.first_stage.pk].record.state.players
    return [p.id for p in players if p.active and p.line is not None and p.id not in elsewhere]


def sign_up(
    *, stage: Stage, by: User | None, entrant: int | None = None, entrants: Sequence[int] = ()
) -> None:
    """For a consolation, this takes back a refusal."""
    with editing(stage.event_id) as event:
        stage = reloaded_stage(event, stage.pk)
        wanted = [
            own_or_directed(event, pk, by) for pk in dict.fromkeys([*filter(None, [entrant]), *entrants])
        ]
        if not wanted:
            raise Refusal("Say which entrant signs up.")
        if stage.takes == Stage.Takes.LOSERS:
            require_status(event, *OPEN)
            for one in wanted:
                if stage.entries.filter(entrant=one).delete()[0]:
                    log.record(one, by, "rejoin", name=one.name, stage=stage.name)
            show_entries(one.pk for one in wanted)
            return
        _require_open_sign_up(stage)
        known, out = (
            set(stage.entries.values_list("entrant", flat=True)),
            set(may_sign_up(stage, as_it_stands(event))),
        )
        for one in (new := [one for one in wanted if one.pk not in known]):
            if one.pk not in out:
                raise Conflict(
                    f"{one.name} cannot sign up for {stage.name}: it is for those who are out of the rest."
                )
        if new:
            log.record(event, by, "sign-up", names=[one.name for one in new], stage=stage.name)
            StageEntry.objects.bulk_create(StageEntry(stage=stage, entrant=one) for one in new)
            show_entries(one.pk for one in new)


def _require_open_sign_up(stage: Stage) -> None:
    require_status(stage.event, *Event.UNDER_WAY)
    if stage.takes != Stage.Takes.SIGN_UP:
        raise Conflict(f"{stage.name} is not a stage that players sign up for.")
    if stage.closed:
        raise Conflict(f"{stage.name} has started.")


def decline(*, stage: Stage, by: User | None, entrant: int) -> None:
    """Stay out of a consolation, before or on losing, or take back a sign-up."""
    with editing(stage.event_id) as event:
        stage, player = reloaded_stage(event, stage.pk), own_or_directed(event, entrant, by)
        if stage.takes == Stage.Takes.LOSERS:
            require_status(event, *OPEN)
            if has_played(stage, player):
                raise Conflict(f"{player.name} has begun to play in {stage.name}, so can only withdraw.")
            changed = stage.entries.get_or_create(entrant=player, defaults={"left": True})[1]
        else:
            _require_open_sign_up(stage)
            changed = stage.entries.filter(entrant=player).delete()[0] > 0
        if changed:
            log.record(player, by, "decline", name=player.name, stage=stage.name)
            show_entries([player.pk])


def has_played(stage: Stage, entrant: Entrant) -> bool:
    own = stage.pairings.of(entrant)
    at_table = own.filter(status=Pairing.Status.READY)
    begun = at_table.filter(match__rolls__gt=0) | at_table.filter(reported_by__isnull=False)
    return (own.filter(status=Pairing.Status.FINISHED) | begun).exists()


def start_stage(*, stage: Stage, by: User, entrants: Sequence[int] = ()) -> None:
    """`entrants` are signed up first. With one player or none, the stage simply ends."""
    with directing_stage(stage, by) as stage:
        _require_open_sign_up(stage)
        if entrants:
            sign_up(stage=stage, by=by, entrants=entrants)
        if (size := stage.entries.count()) >= MIN_ENTRANTS:
            stage.get_format().check(size, stage.settings)
        log.record(stage.event, by, "start-stage", stage=stage.name, players=size)
        stage.closed = True
        stage.save()


def break_tie(*, stage: Stage, by: User, method: str, through: Sequence[int] = ()) -> None:
    """Settle a tie that straddles a qualifying line: that of the players picked, or else the first."""
    with directing_stage(stage, by) as stage:
        require_status(stage.event, *Event.UNDER_WAY)
        ties = as_it_stands(stage.event)[stage.pk].open_ties
        if not ties:
            raise Conflict(f"No tie in {stage.name} is waiting to be broken.")
        tie = next((tie for tie in ties if set(through) & set(tie.entrants)), ties[0])
        picked = tuple(sorted(set(through)))
        if method == Method.PICK and (len(picked) != tie.room or not set(picked) <= set(tie.entrants)):
            raise Refusal(f"Pick {tie.room} of the {len(tie.entrants)} players who are level.")
        chosen = {Method.PICK: picked, Method.LOTS: draw_lots(tie.entrants, tie.room, stage.seed)}
        ruling = TieRuling(tie.entrants, tie.room, Method(method), chosen.get(Method(method), ()))
        log.record_tie(stage, by, ruling)
        stage.tie_rulings.append([list(ruling.entrants), ruling.room, method, list(ruling.through)])
        stage.save()


def redraw(*, stage: Stage, by: User, reason: str) -> None:
    """Void a stage of qualifiers, so that it is drawn from its source as that now stands."""
    with directing_stage(stage, by) as stage:
        event = stage.event
        require_status(event, *STARTED)
        if stage.takes != Stage.Takes.PLACES or not stage.closed or event.ended_early:
            raise Conflict("Only a stage of qualifiers that has been drawn can be drawn again.")
        log.rule(event, by, "redraw", reason, stage=stage.name)
        void(event, load_pairings(event, stage.pairings.all())[stage.pk], "drawn-again")
        stage.status, stage.closed, stage.released_rounds = Stage.Status.WAITING, False, 0
        stage.save()
