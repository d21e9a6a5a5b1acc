"""Fills a throwaway site from inside, since signing up a thousand people would take minutes of hashing."""

import json

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.test import Client

from barpoint.core.accounts.services import issue_token, user_for_token
from barpoint.core.models import User
from barpoint.runtime import deadlines
from games.models import Match
from games.services import tables


def _account(name: str) -> tuple[User, str]:
    user = User.objects.create_user(name, is_approved_director=True)
    return user, issue_token(user=user, name="testing")


@transaction.atomic
def accounts(count: int, name: str = "player") -> None:
    """Prints their tokens."""
    print(json.dumps([_account(f"{name}-{number}")[1] for number in range(count)]))


@transaction.atomic
def matches(count: int, turn_seconds: int) -> None:
    """Prints `[id, white's token, black's token]` for each. They are long enough to outlast a run."""
    made = []
    for number in range(count):
        (white, first), (black, second) = (_account(f"{turn_seconds}s-{number}-{seat}") for seat in (0, 1))
        wanted = tables.NewMatch(
            owner="testing",
            title="Load",
            link="/",
            rules=tables.checked_rules("standard", {}, 99, cube=False),
            players=(
                tables.Occupant(white.username, white.pk),
                tables.Occupant(black.username, black.pk),
            ),
            turn_seconds=turn_seconds,
            no_show_seconds=3600,
        )
        [match] = tables.call_matches([wanted])
        made.append([match.pk, first, second])
    print(json.dumps(made))


@transaction.atomic
def cookies(*tokens: str) -> None:
    """Prints a logged-in browser's cookie for each."""
    browsers = [Client() for _ in tokens]
    for browser, token in zip(browsers, tokens, strict=True):
        browser.force_login(user_for_token(token), settings.AUTHENTICATION_BACKENDS[-1])
    name = settings.SESSION_COOKIE_NAME
    print(json.dumps([f"{name}={browser.cookies[name].value}" for browser in browsers]))


@transaction.atomic
def members(count: int, password: str) -> None:
    """Prints the names of accounts that can log in."""
    names = [_account(f"member-{number}")[0].username for number in range(count)]
    User.objects.filter(username__in=names).update(password=make_password(password))
    print(json.dumps(names))


def repeat_tasks(times: int = 1) -> None:
    """Send every match's task again, for this version and the one before, as a broker might."""
    rows = list(Match.objects.values_list("pk", "version", "due_queue")) * times
    for pk, version, queue in rows:
        for sent in (version - 1, version, version):
            deadlines.run_deadline.apply_async((Match._meta.label_lower, pk, sent), queue=queue)
    print(3 * len(rows))
