"""Many browsers at once, each making one request."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from statistics import median
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import Request

from ..sites.api import direct

NO_ANSWER = 0

_threads = ThreadPoolExecutor(1000, "visitor")


class Visit(NamedTuple):
    status: int
    seconds: float
    retry_after: str | None = None


async def visit(url: str, *, cookie: str = "", post: dict[str, str] | None = None) -> Visit:
    headers = {"Accept-Encoding": "gzip", "Content-Type": "application/json", "Cookie": cookie}
    request = Request(url, json.dumps(post).encode() if post else None, headers)
    return await asyncio.get_running_loop().run_in_executor(_threads, _fetch, request)


def _fetch(request: Request) -> Visit:
    started = time.monotonic()
    try:
        with direct.open(request, timeout=150) as response:
            response.read()
            return Visit(response.status, time.monotonic() - started)
    except HTTPError as error:
        return Visit(error.code, time.monotonic() - started, error.headers["Retry-After"])
    except (OSError, HTTPException):
        return Visit(NO_ANSWER, time.monotonic() - started)


def summary(visits: Sequence[Visit]) -> str:
    parts = []
    for status, count in sorted(Counter(visit.status for visit in visits).items()):
        seconds = [visit.seconds for visit in visits if visit.status == status]
        parts.append(
            f"{count} × {status or 'no answer'} (median {median(seconds):.2f} s, worst {max(seconds):.2f} s)"
        )
    return "; ".join(parts) or "none"
