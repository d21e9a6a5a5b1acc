"""Creating an event, changing its settings, and saying who directs it."""

import math
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.limits import Rate
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..clubs.models import Club
from ..clubs.services import account_named
from ..formats.outline import PRESETS
from ..models import Announcement, Event, Stage
from ..models.pacing import PACINGS, Auto, Director
from ..roster import tidy
from . import log
from .editing import OPEN, directing, editing, refusing, require_status
from .stages.stage_settings import PLAY_SETTINGS, clean_fields, holder_of
from .stages.stage_setup import SETTINGS as STAGE_SETTINGS
from .stages.stage_setup import check_stages, new_stage

#: What may still change once the event has started. Timing applies to matches called from then on.
RUNNING_SETTINGS = (
    *("name", "description", "pacing", "boards", "first_table", "round_cap_minutes", "timed_minutes"),
    *("no_show_minutes", "timer", "clock_seconds_per_point", "clock_delay_seconds", "reconnect_seconds"),
    *("variant_pool", "weight", "hide_chances"),
)
EVENT_SETTINGS = (
    *(name for name in RUNNING_SETTINGS if name not in PLAY_SETTINGS),
    *("venue", "seeding", "days_per_round", "starts_at", "entry_cap", "start_when_full", "check_in_minutes"),
    *("entry", "min_rating", "max_rating", "min_entrants", "bux_fee"),
)
SETTINGS = (*EVENT_SETTINGS, *PLAY_SETTINGS)
MAX_DIRECTORS = 20
NEW_EVENTS = Rate("new events", 300, 600)


def create_event(
    *, by: User, preset: str = "", qualifiers: str = "", stages_like: Event | None = None, **settings: Any
) -> Event:
    """Later stages come from a `preset`, with the places of its `qualifiers`, or from another event."""
    club: Club | None = settings.get("club")
    if club and not club.is_run_by(by):
        raise Forbidden(f"Only the staff of {club} can list an event under its name.")
    NEW_EVENTS.spend(by.pk)
    if stages_like:
        return build_event(
            by, settings | {"stage_name": stages_like.first_stage.name}, later_stages_of(stages_like)
        )
    return build_event(by, *with_preset(settings, preset, qualifiers))


def settings_of(event: Event) -> dict[str, Any]:
    return {name: getattr(holder_of(name, event), name) for name in SETTINGS}


def later_stages_of(event: Event) -> list[dict[str, Any]]:
    """As `build_event` takes them."""
    return [
        {name: getattr(stage, name) for name in STAGE_SETTINGS if name != "source"}
        | {"source": event.stage(stage.source_id).name}
        for stage in event.stage_list
        if stage.source_id
    ]


def with_preset(
    settings: dict[str, Any], preset: str, qualifiers: str = ""
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The settings with what the preset asks of the first stage, and those of its later stages."""
    if not preset:
        return settings, []
    if preset not in PRESETS:
        raise Refusal(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    chosen = PRESETS[preset]
    first = (
        chosen.suggests
        | {name: value for name, value in settings.items() if value is not None}
        | chosen.first
    )
    return first, [
        stage | ({"places": qualifiers} if qualifiers and "places" in stage else {}) for stage in chosen.later
    ]


def build_event(owner: User, settings: Mapping[str, Any], later: list[dict[str, Any]]) -> Event:
    """`settings` may give a `club` and a first `stage_name`. Each of `later` may name its `source`."""
    settings = dict(settings)
    event = Event(owner=owner, club=settings.pop("club", None))
    event.stage_list = [Stage(event=event, name=settings.pop("stage_name", "Main"))]
    _apply_settings(event, settings)
    with transaction.atomic(), refusing():
        event.save()
        event.first_stage.save()
        if event.club is None:  # A club's event is directed by whoever its staff are at the time.
            event.directors.add(owner)
        _add_stages(event, later)
        with editing(event.pk) as created:
            return created


def rebuild_event(event: Event, settings: Mapping[str, Any], later: list[dict[str, Any]]) -> Event:
    """Set up afresh, as `build_event` would, an event that nobody has entered. It keeps its address."""
    settings = {name: getattr(Event(), name) for name in EVENT_SETTINGS} | dict(settings)
    with editing(event.pk) as event:
        for stage in reversed(event.stage_list[1:]):
            stage.delete()
        event.stage_list = [Stage(event.first_stage.pk, event=event, name=settings.pop("stage_name", "Main"))]
        _apply_settings(event, settings)
        event.first_stage.save()
        _add_stages(event, later)
    return event


def _add_stages(event: Event, later: list[dict[str, Any]]) -> None:
    for stage in later:
        sources = {earlier.name: earlier.pk for earlier in event.stage_list}
        new_stage(event, stage | {"source": sources.get(stage.get("source", ""), event.first_stage.pk)})


def change_event(*, event: Event, by: User, **settings: Any) -> Event:
    with directing(event, by) as event:
        before = settings_of(event)
        changes = {name: value for name, value in settings.items() if value != before[name]}
        if event.status != Event.Status.REGISTERING and (
            fixed := sorted(set(changes) - set(RUNNING_SETTINGS))
        ):
            raise Conflict(f"The event has started, so these are fixed: {', '.join(fixed)}.")
        if event.started_at and "pacing" in changes:
            for key, pacing in PACINGS.items():
                if pacing.why_fixed_at_the_start and key in (event.pacing, changes["pacing"]):
                    raise Conflict(str(pacing.why_fixed_at_the_start))
        if "venue" in changes and event.entrants.filter(user=None).exists():
            raise Conflict("Remove the computer players and the names without accounts to change the venue.")
        if "bux_fee" in changes and event.entrants.filter(bot="").exists():
            raise Conflict("People have entered, so the fee in Bux is fixed.")
        _apply_settings(event, changes)
        event.first_stage.save()
        after = settings_of(event)
        if logged := log.changes(before, {name: after[name] for name in changes}):
            log.record(event, by, "settings", changes=logged)
    return event


def _apply_settings(event: Event, settings: Mapping[str, Any]) -> None:
    """Fill in the defaults that depend on other settings, and refuse what cannot work."""
    for name, value in settings.items():
        if name not in SETTINGS:
            raise TypeError(f"{name} is not a setting of an event.")
        setattr(holder_of(name, event), name, value)
    event.name = tidy(event.name)
    if settings.get("starts_at") and event.is_online and settings["starts_at"] < now() - timedelta(minutes=1):
        raise Refusal("The start time has already passed.")
    clean_fields(event, exclude=["owner"])
    with refusing():
        check_stages(event)
    if event.starts_at and not 2000 <= event.starts_at.year < 2200:
        raise Refusal("The start time must be in this century or the next.")
    if event.check_in_minutes and event.starts_at is None:
        raise Refusal("A check-in window needs a start time to lead up to.")
    if event.start_when_full and (event.entry_cap is None or event.check_in_minutes):
        raise Refusal("To start when full, an event needs an entry cap and no check-in.")
    if event.boards and event.is_online:
        raise Refusal("A number of boards applies only to an in-person event.")
    if event.boards and (why_not := event.get_pacing().why_no_boards):
        raise Refusal(str(why_not))
    _check_terms_of_entry(event, is_new_fee="bux_fee" in settings)
    if not event.pacing:
        called = event.first_stage.get_format().changes_variant or event.first_stage.get_variant().timed
        event.pacing = Director.key if called else Auto.key


def _check_terms_of_entry(event: Event, *, is_new_fee: bool) -> None:
    if event.entry == Event.Entry.MEMBERS and event.club is None:
        raise Refusal("Only a club's event can be for members.")
    if event.min_rating is not None and event.max_rating is not None and event.min_rating > event.max_rating:
        raise Refusal("The lowest rating cannot be above the highest.")
    if event.min_entrants and event.entry_cap and event.min_entrants > event.entry_cap:
        raise Refusal("The fewest entrants cannot be more than the most.")
    if math.isnan(event.weight):
        raise Refusal("The weight must be a number.")
    if is_new_fee and event.bux_fee and not (event.club and event.club.approved):
        raise Refusal("Only a club that a site admin has approved can charge Bux to enter.")


def add_director(*, event: Event, by: User, username: str) -> None:
    with directing(event, by) as event:
        if event.directors.count() >= MAX_DIRECTORS:
            raise Conflict(f"An event can have {MAX_DIRECTORS} directors.")
        if not event.has_director(director := account_named(username)):
            log.record(event, by, "add-director", username=director.username)
            event.directors.add(director)


def remove_director(*, event: Event, by: User, username: str) -> None:
    with directing(event, by) as event:
        director = User.objects.named(username).filter(directed_events=event).first()
        if director is None:
            raise Refusal(f'"{username}" is not a director of this event.')
        if director.pk == event.owner_id and event.club is None:
            raise Forbidden("Whoever created the event stays its director.")
        log.record(event, by, "remove-director", username=director.username)
        event.directors.remove(director)


def announce(*, event: Event, by: User, text: str) -> Announcement:
    with directing(event, by) as event:
        require_status(event, Event.Status.FINISHED, *OPEN)
        text = log.message_text(text, "Write the announcement.")
        log.record(event, by, "announce", text=text)
        return event.announcements.create(
            by=by, text=text, delivered=not (event.is_online and event.is_under_way)
        )
