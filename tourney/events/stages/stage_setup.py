"""Adding, changing and dropping the later stages of an event."""

from typing import Any

from barpoint.core.errors import Conflict
from barpoint.core.models import User

from ...formats.outline import fields
from ...models import Event, Pairing, Stage
from ...models.stages import MAX_STAGES
from .. import log
from ..editing import OPEN, directing, directing_stage, require_status
from ..loading import outline_of
from .stage_settings import INTAKE_SETTINGS, PLAY_SETTINGS, check_intake, check_play

SETTINGS = ("name", *INTAKE_SETTINGS, *PLAY_SETTINGS)


def add_stage(*, event: Event, by: User, **settings: Any) -> Stage:
    """`source` is a stage's id, by default the first's. The game is the source's unless another is given."""
    with directing(event, by) as event:
        require_status(event, *OPEN)
        stage = new_stage(event, settings)
        log.record(event, by, "add-stage", stage=stage.name)
    return stage


def new_stage(event: Event, settings: dict[str, Any]) -> Stage:
    if len(event.stage_list) >= MAX_STAGES:
        raise Conflict(f"An event has at most {MAX_STAGES} stages.")
    stage = Stage(event=event, source=event.first_stage)
    _assign(stage, settings)
    source = next((other for other in event.stage_list if other.pk == stage.source_id), None)
    if source and "variant" not in settings and not source.get_format().changes_variant:
        stage.variant, stage.cube = source.variant, settings.get("cube", source.cube)
        stage.house_rules = settings.get("house_rules", source.house_rules)
    event.stage_list.append(stage)
    check_stages(event)
    stage.save()
    return stage


def _assign(stage: Stage, settings: dict[str, Any]) -> dict[str, list[Any]]:
    if unknown := settings.keys() - set(SETTINGS):
        raise TypeError(f"{min(unknown)} is not a setting of a stage.")
    if "losers" in settings:
        settings = settings | {"losers": str(settings["losers"] or "")}
    columns = {"source_id" if name == "source" else name: value for name, value in settings.items()}
    before = {name: getattr(stage, name) for name in columns}
    for name, value in columns.items():
        setattr(stage, name, value)
    return log.changes(before, columns)


def check_stages(event: Event) -> None:
    """What depends on the field is judged at the start, and from then on at each change."""
    for stage in event.stage_list:
        check_play(stage)
        if stage is not event.first_stage:
            check_intake(stage, event.stage_list)
    if event.started_at:
        fields(outline_of(event.stage_list), event.first_stage.entries.count())


def has_begun(stage: Stage) -> bool:
    called = stage.pairings.filter(status__in=(Pairing.Status.READY, Pairing.Status.FINISHED))
    return stage.source_id is None or called.exists()


def _require_unbegun(stage: Stage) -> None:
    require_status(stage.event, *OPEN)
    if stage.source_id is None:
        raise Conflict("The first stage takes every entrant. Change it in the event's settings.")
    if has_begun(stage):
        raise Conflict(f"{stage.name} has begun, so it can no longer be changed or dropped.")


def change_stage(*, stage: Stage, by: User, **settings: Any) -> None:
    with directing_stage(stage, by) as stage:
        if settings.keys() <= {"name"}:
            require_status(stage.event, Event.Status.FINISHED, *OPEN)
        else:
            _require_unbegun(stage)
        name = stage.name
        if settings.get("takes", stage.takes) != stage.takes:
            settings = {"places": "", "losers": ""} | settings
        if not (changes := _assign(stage, settings)):
            return
        check_stages(stage.event)
        log.record(stage.event, by, "change-stage", stage=name, changes=changes)
        if changes.keys() - {"name"}:
            _unmake(stage, keep_sign_ups="takes" not in changes)
        stage.save()


def _unmake(stage: Stage, *, keep_sign_ups: bool) -> None:
    """Forget a draw to which nobody has been called, so that it is made afresh."""
    stage.pairings.not_void().delete()
    stage.round_set.all().delete()
    if keep_sign_ups and stage.takes != Stage.Takes.PLACES:
        stage.entries.update(seed=None, line=None, group=None)
    else:
        stage.entries.all().delete()
    stage.status, stage.closed, stage.lines, stage.released_rounds = Stage.Status.WAITING, False, 0, 0


def drop_stage(*, stage: Stage, by: User) -> None:
    with directing_stage(stage, by) as stage:
        event = stage.event
        _require_unbegun(stage)
        if fed := next((other for other in event.stage_list if other.source_id == stage.pk), None):
            raise Conflict(f"{fed.name} takes its players from {stage.name}. Change or drop it first.")
        if stage.pairings.filter(status=Pairing.Status.VOID).exists() or stage.bux_entries.exists():
            raise Conflict(f"{stage.name} has matches or Bux on record, so it cannot be dropped.")
        log.record(event, by, "drop-stage", stage=stage.name)
        event.stage_list.remove(stage)
        stage.delete()
