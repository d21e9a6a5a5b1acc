"""One attempt to send something: how it can end, and when the next is made."""

import random
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto

from barpoint.core import statements
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now

from .models import Attempted

FIRST_WAIT = timedelta(seconds=30)
"""Longer than an attempt over HTTP can take."""
LONGEST_WAIT = timedelta(hours=4)
JITTER = 0.25
"""A wait is longer by up to this part, so that what failed together is not tried again together."""

statements.define(
    {
        "attempt.answered": "The receiver answered {status}.",
        "attempt.redirected": "The receiver answered {status}, a redirect, which is never followed.",
        "attempt.not-public": "The address is not public HTTPS, and the site's operator has not allowed it.",
        "attempt.timed-out": "The receiver did not answer within {seconds} seconds.",
        "attempt.certificate": "The receiver's certificate is not valid.",
        "attempt.unreachable": "The receiver could not be reached.",
        "attempt.mail": "The mail server did not take it: {error}",
        "attempt.sent": "The mail server took it.",
        "attempt.expired": "It could not be delivered in time.",
        "attempt.turned-off": "The webhook was turned off.",
    }
)


class Verdict(Enum):
    DELIVERED = auto()
    RETRY = auto()
    REFUSED = auto()
    """This message will never be taken, though others may."""
    GONE = auto()
    """Nothing will ever be taken at this address."""


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    why: Statement
    retry_after: timedelta | None = None
    """How long the receiver wants to be left alone, whether or not it took this message."""
    status: int | None = None


def begin(row: Attempted) -> None:
    """Store the next attempt before making this one, so that a process that dies in it loses nothing."""
    row.attempts += 1
    wait = min(FIRST_WAIT * 2 ** min(row.attempts - 1, 20), LONGEST_WAIT)
    row.due(now() + wait * random.uniform(1, 1 + JITTER))
    row.save()


def put_off(row: Attempted, outcome: Outcome) -> None:
    """A receiver that says when to come back knows best."""
    if outcome.retry_after is not None:
        row.due(now() + max(outcome.retry_after, timedelta(seconds=1)))
    row.save()
