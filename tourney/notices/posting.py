"""The one way to post to an address that a user supplied."""

import asyncio
import re
import socket
from collections.abc import Collection, Mapping
from datetime import timedelta
from functools import cache, partial
from typing import Any

import aiohttp
from django.conf import settings
from yarl import URL

from barpoint.core.errors import Refusal
from barpoint.core.statements import Statement
from barpoint.core.tls import client_context

from . import guard
from .attempts import LONGEST_WAIT, Outcome, Verdict

TIME_LIMIT_SECONDS: float = 20
"""For everything: looking the name up, connecting, sending and reading the answer's head.

Standard Webhooks recommends 15 to 30."""

_trust = cache(client_context)


class NotPublic(OSError):
    pass


def post(
    address: str, body: bytes, headers: Mapping[str, str], *, gone: Collection[int], refused: Collection[int]
) -> Outcome:
    """`gone` and `refused` are the statuses that mean so from this kind of receiver."""
    try:
        url = guard.checked_url(address, settings.ALLOWED_RECEIVERS)
        status, answer = asyncio.run(_exchange(url, body, headers))
    except Refusal:
        return Outcome(Verdict.REFUSED, Statement("attempt.not-public"))
    except TimeoutError:
        return Outcome(Verdict.RETRY, Statement("attempt.timed-out", {"seconds": TIME_LIMIT_SECONDS}))
    except aiohttp.ClientConnectorCertificateError:
        return Outcome(Verdict.RETRY, Statement("attempt.certificate"))
    except aiohttp.ClientError as error:
        if isinstance(error.__cause__, NotPublic):
            return Outcome(Verdict.REFUSED, Statement("attempt.not-public"))
        return Outcome(Verdict.RETRY, Statement("attempt.unreachable"))
    why = Statement("attempt.redirected" if 300 <= status < 400 else "attempt.answered", {"status": status})
    if 200 <= status < 300:
        verdict = Verdict.DELIVERED
    else:
        verdict = Verdict.GONE if status in gone else Verdict.REFUSED if status in refused else Verdict.RETRY
    return Outcome(verdict, why, _wait_asked_for(answer), status)


def _wait_asked_for(answer: Mapping[str, str]) -> timedelta | None:
    """Discord says with each answer whether it will take another message, and if not, when."""
    asked = [answer.get("Retry-After", "")]
    if answer.get("X-RateLimit-Remaining") == "0":
        asked.append(answer.get("X-RateLimit-Reset-After", ""))
    waits = [timedelta(seconds=float(text)) for text in asked if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text)]
    return min(max(waits), LONGEST_WAIT) if waits else None


async def _exchange(url: URL, body: bytes, headers: Mapping[str, str]) -> tuple[int, Mapping[str, str]]:
    """The answer's body is never read, and no proxy is taken from the environment."""
    connector = aiohttp.TCPConnector(ssl=_trust(), socket_factory=partial(_checked_socket, url))
    async with (
        asyncio.timeout(TIME_LIMIT_SECONDS),
        aiohttp.ClientSession(connector=connector, headers={"User-Agent": "Barpoint"}) as session,
        session.post(url, data=body, headers=headers, allow_redirects=False) as answer,
    ):
        return answer.status, answer.headers


def _checked_socket(url: URL, resolved: tuple[Any, ...]) -> socket.socket:
    """Asked for each address that is tried, so the name is never looked up again after the check."""
    family, kind, protocol, _, (address, *_) = resolved
    if not guard.may_connect(url, address, settings.ALLOWED_RECEIVERS):
        raise NotPublic("The address is not public.")
    return socket.socket(family, kind, protocol)
