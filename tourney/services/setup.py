"""Creating an event, changing its settings, and saying who directs it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.models import User
from barpoint.core.timekeeping import now
from games.engine import Variant, get_variant

from ..formats import FORMATS, get_format
from ..formats.prizes import parse_split
from ..models import Announcement, Event
from ..models.events import variant_with
from ..roster import tidy
from . import tables
from .editing import directing, editing, message_text, refusing, require_status
from .swiss_rounds import one_point_variants

#: What may still change once the event has started. Timing applies to matches called from then on.
RUNNING_SETTINGS = (
    *("name", "description", "pacing", "boards", "round_cap_minutes", "timed_minutes", "no_show_minutes"),
    *("timer", "clock_seconds_per_point", "clock_delay_seconds", "reconnect_seconds", "variant_pool"),
)
SETTINGS = (
    *RUNNING_SETTINGS,
    *("format", "match_points", "rounds", "variant", "house_rules", "cube", "venue", "seeding", "starts_at"),
    *("entry_cap", "start_when_full", "check_in_minutes", "third_place", "tie_breaks", "bye_filler"),
    *("bux_per_win", "purse", "purse_split"),
)
MAX_DIRECTORS = 20


def create_event(*, by: User, **settings: Any) -> Event:
    event = Event(owner=by)
    apply_settings(event, settings)
    with transaction.atomic():
        event.save()
        event.directors.add(by)
        with editing(event.pk) as created:
            return created


def change_event(*, event: Event, by: User, **settings: Any) -> Event:
    with directing(event, by) as event:
        changes = {name: value for name, value in settings.items() if value != getattr(event, name)}
        if event.status != Event.Status.REGISTERING and (
            fixed := sorted(set(changes) - set(RUNNING_SETTINGS))
        ):
            raise Conflict(f"The event has started, so these are fixed: {', '.join(fixed)}.")
        if "venue" in changes and event.entrants.filter(user=None).exists():
            raise Conflict("Remove the computer players and the names without accounts to change the venue.")
        apply_settings(event, changes)
    return event


def apply_settings(event: Event, settings: Mapping[str, Any]) -> None:
    """Fill in the defaults that depend on other settings, and refuse what cannot work."""
    for name, value in settings.items():
        if name not in SETTINGS:
            raise TypeError(f"{name} is not a setting of an event.")
        setattr(event, name, value)
    event.name = tidy(event.name)
    if settings.get("starts_at") and event.is_online and settings["starts_at"] < now() - timedelta(minutes=1):
        raise Refusal("The start time has already passed.")
    with refusing():
        rules = get_format(event.format)
        try:
            event.clean_fields(exclude=["owner"])
        except ValidationError as error:
            raise Refusal(
                " ".join(f"{name}: {why[0]}" for name, why in error.message_dict.items())
            ) from error
        _check_options(event)
        games = _games_played(event)
        event.match_points = "".join(event.match_points.split()) or default_points(
            event.format, event.variant
        )
        for points in event.points:
            for game in (*games, get_variant(event.variant)):
                game.check_length(points)
        parse_split(event.purse_split)
    if not rules.changes_variant and games[0].timed and event.timer == Event.Timer.CLOCK:
        raise Refusal(f"{games[0].name} runs from START to STOP, so it cannot have a match clock.")
    if not event.pacing:
        called = rules.changes_variant or games[0].timed
        event.pacing = Event.Pacing.DIRECTOR if called else Event.Pacing.AUTO


def default_points(format_key: str, variant_key: str) -> str:
    game = get_variant(variant_key)
    if game.fixed_length:
        return str(game.fixed_length)
    return FORMATS[format_key].points_example if game.uses_cube else "1"


def _check_options(event: Event) -> None:
    rules = event.rules
    for option in ("rounds", "third_place", "tie_breaks", "bye_filler", "variant_pool"):
        if getattr(event, option) and option not in rules.options:
            takers = ", ".join(kind.name for kind in FORMATS.values() if option in kind.options)
            raise Refusal(f"{option} does not apply to {rules.name}, only to {takers}.")
    if "rounds" in rules.options and event.rounds is None:
        raise Refusal(f"A {rules.name} needs its number of rounds.")
    if event.starts_at and not 2000 <= event.starts_at.year < 2200:
        raise Refusal("The start time must be in this century or the next.")
    if event.check_in_minutes and event.starts_at is None:
        raise Refusal("A check-in window needs a start time to lead up to.")
    if event.start_when_full and (event.entry_cap is None or event.check_in_minutes):
        raise Refusal("To start when full, an event needs an entry cap and no check-in.")
    if event.bye_filler and not event.is_online:
        raise Refusal("A computer player can fill the bye only in an online event.")
    if event.boards and event.is_online:
        raise Refusal("A number of boards applies only to an in-person event.")


def _games_played(event: Event) -> list[Variant]:
    if not event.rules.changes_variant:
        return [get_variant(event.variant, **event.house_rules)]
    event.variant_pool = list(dict.fromkeys(event.variant_pool))
    games = [variant_with(key, event.house_rules) for key in event.variant_pool or one_point_variants()]
    declared = {name for key in one_point_variants() for name in get_variant(key).house_rules}
    if unknown := set(event.house_rules) - declared:
        raise Refusal(f"There is no house rule {min(unknown)!r}. Choose from: {', '.join(sorted(declared))}.")
    return games


def account_named(username: str) -> User:
    user = User.objects.filter(username__iexact=tidy(username), is_active=True).first()
    if user is None:
        raise Refusal(f'There is no account named "{tidy(username)}".')
    return user


def add_director(*, event: Event, by: User, username: str) -> None:
    with directing(event, by) as event:
        if event.directors.count() >= MAX_DIRECTORS:
            raise Conflict(f"An event can have {MAX_DIRECTORS} directors.")
        event.directors.add(account_named(username))


def remove_director(*, event: Event, by: User, username: str) -> None:
    with directing(event, by) as event:
        director = event.directors.filter(username__iexact=username).first()
        if director is None:
            raise Refusal(f'"{username}" is not a director of this event.')
        if director.pk == event.owner_id:
            raise Forbidden("Whoever created the event stays its director.")
        event.directors.remove(director)


def announce(*, event: Event, by: User, text: str) -> Announcement:
    with directing(event, by) as event:
        require_status(event, Event.Status.REGISTERING, Event.Status.FINISHED, *Event.UNDER_WAY)
        announcement = event.announcements.create(by=by, text=message_text(text, "Write the announcement."))
        tables.tell_entrants(event, announcement.text)
    return announcement
