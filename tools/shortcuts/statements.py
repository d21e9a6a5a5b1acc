"""What each piece of hand-written SQL saves, against what Django offers in its place."""

import json
import random
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest import mock

import psutil
from django.db import connection, models

from barpoint.core.accounts.services import token_digest, user_for_token
from barpoint.core.models import ApiToken, User
from barpoint.runtime import deadlines, logins, rows
from barpoint.runtime.logins import Login
from barpoint.site import database_upkeep
from barpoint.site.serving import pace_garbage_collection
from games.live.snapshot import state_message
from games.models import Match
from games.services import play

from ..sites.clients import decide

Work = Callable[[], object]
Ways = dict[str, list[tuple[object, str, Callable[..., Any]]]]
"""For each way of doing something, the functions that are replaced."""

LOOKS = 100
WAYS_TO_LOOK: Ways = {
    "as it is": [],
    "a query for each model": [(deadlines, "_models_due_by", lambda moment: deadlines._models())],
}


def _ended(asked: Collection[Login]) -> set[Login]:
    """The ORM at its best: it knows that the key is a token's, and makes one query."""
    (login,) = asked
    owner = {"user": login.user_id, "user__password": login.password_hash, "user__is_active": True}
    return set() if ApiToken.objects.filter(digest=login.key, **owner).exists() else {login}


def _fetch(model: type[models.Model], pk: int, *, lock: bool = False) -> models.Model:
    return (model._base_manager.select_for_update() if lock else model._base_manager).get(pk=pk)


def _insert(new: Sequence[models.Model]) -> None:
    if new:
        type(new[0])._base_manager.bulk_create(new)


def _ways_to_move() -> Ways:
    ways: Ways = {"as it is": []}
    ways["the ORM in place of rows.py"] = [
        (rows, "fetch", _fetch),
        (rows, "update", lambda row, fields: row.save(update_fields=fields)),
        (rows, "insert", _insert),
    ]
    ways["the ORM in place of logins.py"] = [(logins, "ended", _ended)]
    if connection.vendor == "postgresql":
        ways["Django's cursor"] = [(user, "prepared_cursor", connection.cursor) for user in (rows, logins)]
    return ways


def _move(match_id: int, user: User, login: Login, command: play.Command) -> None:
    """What a socket does with a command."""
    if logins.ended([login]):
        raise RuntimeError(f"{user} is logged out.")
    play.act(match_id=match_id, user=user, command=command)


def _next_moves(seats: dict[int, list[tuple[User, Login]]], rng: random.Random) -> list[Work]:
    deadlines.run_due()
    moves: list[Work] = []
    for match in Match.objects.all():
        state = state_message(match)["state"]
        for seat, (user, login) in enumerate(seats[match.pk]):
            if message := decide(state, seat, rng):
                moves.append(partial(_move, match.pk, user, login, play.parse_command(message)))
    return moves


def _cpu_clock() -> Callable[[], float]:
    """This process's time, and that of the PostgreSQL process which serves it."""
    if connection.vendor == "sqlite":
        return time.process_time
    backend = psutil.Process(connection.connection.info.backend_pid)
    return lambda: time.process_time() + sum(backend.cpu_times()[:2])


def _seat(token: str) -> tuple[User, Login]:
    user = user_for_token(token)
    assert user
    return user, Login(user.pk, user.password, token_digest(token))


def _compare(ways: Ways, prepare: Callable[[], list[Work]], rounds: int) -> dict[str, list[float]]:
    """Each way's mean CPU seconds in each round. Every round takes the ways in another order."""
    rng, clock = random.Random(1), _cpu_clock()
    costs: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(rounds):
        for name in rng.sample(list(ways), len(ways)):
            pieces = prepare()
            with ExitStack() as replaced:
                for replacement in ways[name]:
                    replaced.enter_context(mock.patch.object(*replacement))
                began = clock()
                for work in pieces:
                    work()
                costs[name].append((clock() - began) / len(pieces))
    return costs


def measure(tables: list[tuple[int, str, str]], rounds: int) -> None:
    """Runs inside a site, and prints what it finds."""
    seats = {match_id: [_seat(token) for token in tokens] for match_id, *tokens in tables}
    next_moves = partial(_next_moves, seats, random.Random(1))
    for _ in range(2):  # Everybody says that they are ready, and the first play warms the caches.
        for move in next_moves():
            move()
    database_upkeep.analyze()
    pace_garbage_collection()
    found = {
        "A move": _compare(_ways_to_move(), next_moves, rounds),
        "The sweeper's look": _compare(WAYS_TO_LOOK, lambda: [deadlines.Sweeper()._look] * LOOKS, rounds),
    }
    print(json.dumps(found))
