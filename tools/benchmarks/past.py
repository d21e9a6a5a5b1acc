"""Years of a league in bulk: ten events are really played, and their rows are copied back through time."""

import random
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import F, Field, Model

from barpoint.core.models import User
from barpoint.runtime import deadlines
from games.models import Match
from games.services import play
from tourney.events import running, setup
from tourney.models import Entrant, Event, Pairing, Rating

PLAYERS = 100
EVENTS_PLAYED = 10
SPAN = timedelta(days=5 * 365)
MOVES_A_MATCH = 5
#: Each has 24 matches.
KINDS: list[tuple[int, dict[str, Any]]] = [
    (25, {"format": "single-elimination"}),
    (16, {"format": "true-swiss", "rounds": 3}),
]


def build(events: int) -> None:
    """The same players have played so many events, spread over five years."""
    with transaction.atomic():
        director = User.objects.create(username="director", is_approved_director=True)
        players = User.objects.bulk_create(User(username=f"player{n}") for n in range(PLAYERS))
    coin = random.Random(1)
    for number in range(EVENTS_PLAYED):
        field, rules = KINDS[number % len(KINDS)]
        event = open_event(director, coin.sample(players, field), **rules)
        running.start(event=event, by=director)
        play_out(event)
    repeat(events // EVENTS_PLAYED)


def open_event(director: User, players: Sequence[User], **settings: Any) -> Event:
    settings = {"name": "League night", "pacing": "auto", "match_points": "1"} | settings
    event = setup.create_event(by=director, **settings)
    Entrant.objects.bulk_create(Entrant(event=event, name=user.username, user=user) for user in players)
    return event


def play_out(event: Event) -> None:
    """Each match is given up after a few moves, since whole ones would take hours to play and to copy."""
    while ready := list(event.pairings.filter(status=Pairing.Status.READY).select_related("match")):
        for pairing in ready:
            assert pairing.match is not None
            match = sit_down(pairing.match)
            for _ in range(MOVES_A_MATCH):
                play.act(**next_move(match))
            play.act(match_id=match.pk, user=match.black, command=play.Command("leave"))
        deadlines.run_due()


def sit_down(match: Match) -> Match:
    Match.objects.filter(pk=match.pk).update(starts_at=None)
    for user in (match.white, match.black):
        play.act(match_id=match.pk, user=user, command=play.Command("ready"))
    return match


def next_move(match: Match) -> dict[str, Any]:
    """The arguments of `play.act`."""
    stored = Match.objects.get(pk=match.pk)
    game = play.game_of(stored)
    command = play.Command("roll", version=stored.version)
    if game.dice:
        steps = tuple(step[:2] for legal in game.legal_plays()[:1] for step in legal.steps)
        command = command._replace(type="play", steps=steps)
    return {"match_id": match.pk, "user": match.black if game.actor else match.white, "command": command}


@transaction.atomic
def repeat(times: int) -> None:
    """Make the site's events, and all that hangs on them, happen `times` times. Ids rise with time."""
    strides = {model: last for model in _of_events() if (last := _last_id(model))}
    gap = int(SPAN.total_seconds()) // times
    with connection.cursor() as cursor:
        for model in strides:
            table, fields = _quoted(model._meta.db_table), model._meta.concrete_fields
            moments = [_quoted(f.column) for f in fields if f.get_internal_type() == "DateTimeField"]
            if earlier := ", ".join(f"{name} = {_later(name, str(-gap * times))}" for name in moments):
                cursor.execute(f"UPDATE {table} SET {earlier}")
            names = ", ".join(_quoted(field.column) for field in fields)
            values = ", ".join(_copied(field, strides, gap) for field in fields)
            key = _quoted(model._meta.pk.column)
            for copy in range(1, times):
                cursor.execute(
                    f"INSERT INTO {table} ({names}) SELECT {values} "
                    f"FROM {table}, (SELECT {copy} AS nth) AS copies WHERE {key} <= {strides[model]}"
                )
        for statement in connection.ops.sequence_reset_sql(no_style(), list(strides)):
            cursor.execute(statement)
    Rating.objects.update(experience=F("experience") * times)


def _of_events() -> list[type[Model]]:
    """Events, matches, notices and whatever refers to them, however indirectly."""
    found: list[type[Model]] = [Event, Match]
    for model in found:
        for other in apps.get_models(include_auto_created=True):
            if other not in found and any(f.related_model is model for f in other._meta.concrete_fields):
                found.append(other)
    return found


def _last_id(model: type[Model]) -> int | None:
    last: int | None = model._base_manager.order_by("pk").values_list("pk", flat=True).last()
    return last


def _copied(field: "Field[Any, Any]", strides: dict[type[Model], int], gap: int) -> str:
    name, target = _quoted(field.column), field.related_model or (field.primary_key and field.model)
    if isinstance(target, type) and target in strides:
        return f"{name} + nth * {strides[target]}"
    if field.get_internal_type() == "DateTimeField":
        return _later(name, f"nth * {gap}")
    is_key = field.unique and not field.is_relation
    return f"{name} || '-' || (nth * {strides[field.model]})" if is_key else name


def _later(column: str, seconds: str) -> str:
    if connection.vendor == "sqlite":
        return f"datetime({column}, ({seconds}) || ' seconds')"
    return f"{column} + ({seconds}) * interval '1 second'"


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(name or "")
