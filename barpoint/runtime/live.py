"""Parts of pages that keep themselves up to date.

An app registers a named fragment, shows it with `{% live "name" key %}` and calls `changed` when it is
out of date. Each web process renders it once for all its viewers, at most once a second, and sends
them only the lines that differ. So a fragment must look the same to everyone who may see it.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Container
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, NamedTuple
from urllib.parse import parse_qsl

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from barpoint.core import banners
from barpoint.core.errors import Forbidden, NotFound
from barpoint.core.models import User

from .publish import encode, layer, publish
from .renderings import Rendering, SharedRenderings
from .sockets import REFUSED, TRY_AGAIN, Socket
from .threads import RENDERING

logger = logging.getLogger(__name__)

SHORTEST_GAP = 1.0
LONGEST_GAP = 20.0
"""A hint can be lost, so fragments are also rendered this often."""
REST_PER_RENDERING = 8
"""A huge fragment is rendered less often, so that it takes a bounded share of a core."""
VIEWERS_AT_A_TIME = 10
PAUSE_FOR_PLAYS = 0.006
"""Sending to a crowd in one go would hold the GIL, and so every table, for a tenth of a second."""


class Fragment(NamedTuple):
    render: Callable[[int], str]
    may_see: Callable[[User | None, int], bool] | None
    every: float
    opens_to: Callable[[str, int], bool] | None = None
    regulars: Callable[[int], Container[int | str]] = lambda key: ()


_fragments: dict[str, Fragment] = {}
_leaders: dict[str, str] = {}
"""For a fragment that has no hints of its own, the one whose hints it takes."""
# A change made by another process is not seen here, and reaches the visitor once their socket opens.
_renderings = SharedRenderings(kept_for=lambda seconds: min(seconds * REST_PER_RENDERING, LONGEST_GAP))


def register(
    name: str,
    render: Callable[[int], str],
    *,
    may_see: Callable[[User | None, int], bool] | None = None,
    opens_to: Callable[[str, int], bool] | None = None,
    regulars: Callable[[int], Container[int | str]] = lambda key: (),
    every: float = LONGEST_GAP,
    follows: str | None = None,
) -> None:
    """Without `may_see` the fragment is public. With no hint it is rendered again after `every` seconds.

    `opens_to` is asked instead of `may_see` where the page gives a `secret`, as that of a private link does.
    They are asked again before each change is sent. For a fragment with many viewers, `regulars` gives in one
    go the account ids and secrets that need no asking.
    One that `follows` another is out of date whenever that one is, so a change costs no further hint.
    """
    _fragments[name] = Fragment(render, may_see, every, opens_to, regulars)
    if follows:
        _leaders[name] = follows


def _with_followers(name: str) -> list[str]:
    return [name, *(follower for follower, leader in _leaders.items() if leader == name)]


def is_open_to(name: str, key: int, user: User | None, secret: str = "") -> bool:
    fragment = _fragments[name]
    if secret and fragment.opens_to:
        return secret.isprintable() and fragment.opens_to(secret, key)
    return fragment.may_see is None or fragment.may_see(user, key)


def changed(name: str, key: int = 0) -> None:
    for outdated in _with_followers(name):
        transaction.on_commit(partial(_renderings.outdate, (outdated, key)))
    publish(_group(name, key), {})


def banners_changed(user_id: int, **signal: Any) -> None:
    changed(banners.FRAGMENT, user_id)


def is_own(user: User | None, user_id: int) -> bool:
    """`may_see` for a fragment whose key is an account's id."""
    return user is not None and user.pk == user_id


def is_watched(name: str, key: int) -> bool:
    """Whether a page that shows it, or a follower, has its socket open to this process."""
    return any((shown, key) in Audience.all for shown in _with_followers(name))


def rendering(name: str, key: int, *, fresh: bool = False) -> str:
    """The fragment as its viewers now see it, or else a rendering that is shared with other visitors."""
    audience = Audience.all.get((name, key))
    if audience and audience.lines and not fresh:
        return "\n".join(audience.lines)
    return _shared_rendering(name, key, fresh=fresh).html


def _shared_rendering(name: str, key: int, *, fresh: bool) -> Rendering:
    return _renderings.get((name, key), partial(_fragments[name].render, key), fresh=fresh)


def patch(old: list[str], new: list[str]) -> list[str | list[int]]:
    """`new`, as literal lines and `[start, count]` runs copied from `old`."""
    places = {line: index for index, line in enumerate(old)}
    parts: list[str | list[int]] = []
    for line in new:
        run = parts[-1] if parts else None
        if isinstance(run, list) and sum(run) < len(old) and old[sum(run)] == line:
            run[1] += 1
        else:
            parts.append([places[line], 1] if line in places else line)
    return parts


def _group(name: str, key: int) -> str:
    return f"live.{_leaders.get(name, name)}.{key}"


class Audience:
    """This process's viewers of one fragment."""

    all: ClassVar[dict[tuple[str, int], "Audience"]] = {}

    def __init__(self, name: str, key: int) -> None:
        self.name, self.key = name, key
        self.viewers: set[LiveSocket] = set()
        self.lines: list[str] = []
        self._stale = asyncio.Event()
        self._task = asyncio.create_task(self._serve())

    async def add(self, viewer: "LiveSocket") -> None:
        self.viewers.add(viewer)
        if self.lines:
            await viewer.send_json({"type": "patch", "parts": self.lines})

    def remove(self, viewer: "LiveSocket") -> None:
        self.viewers.discard(viewer)
        if not self.viewers:
            self._task.cancel()
            self._retire()

    def _retire(self) -> None:
        if self.all.get((self.name, self.key)) is self:
            del self.all[self.name, self.key]

    async def _serve(self) -> None:
        group, channel, listening = _group(self.name, self.key), "", None
        try:
            channel = await layer().new_channel()
            await layer().group_add(group, channel)
            listening = asyncio.create_task(self._listen(channel))
            while True:
                await self._refresh()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stale.wait(), _fragments[self.name].every)
        except Exception as error:
            missing = isinstance(error, ObjectDoesNotExist | NotFound)
            if not missing:
                logger.warning("Live fragment %s failed: %r", group, error)
            self._retire()
            for viewer in list(self.viewers):
                await viewer.hang_up(REFUSED + NotFound.status if missing else TRY_AGAIN)
        finally:
            if listening:
                listening.cancel()
                with suppress(Exception):
                    await layer().group_discard(group, channel)

    async def _listen(self, channel: str) -> None:
        while True:
            await layer().receive(channel)
            self._stale.set()

    async def _refresh(self) -> None:
        self._stale.clear()
        lines, text, seconds = await RENDERING.run(self._render)
        rested_at = time.monotonic() + max(SHORTEST_GAP, seconds * REST_PER_RENDERING)
        if lines != self.lines:
            if _fragments[self.name].may_see:
                for viewer in await RENDERING.run(self._shut_out, list(self.viewers)):
                    self.viewers.discard(viewer)
                    await viewer.hang_up(REFUSED + Forbidden.status)
            self.lines = lines
            for count, viewer in enumerate(list(self.viewers), 1):
                await viewer.send_text(text)
                if count % VIEWERS_AT_A_TIME == 0:
                    await asyncio.sleep(PAUSE_FOR_PLAYS)
        await asyncio.sleep(rested_at - time.monotonic())

    def _shut_out(self, viewers: Collection["LiveSocket"]) -> list["LiveSocket"]:
        """Those who could see it when their page was opened, and no longer may."""
        regulars = _fragments[self.name].regulars(self.key)
        return [
            viewer
            for viewer in viewers
            if (viewer.secret or (viewer.user and viewer.user.pk) or "") not in regulars
            and not is_open_to(self.name, self.key, viewer.user, viewer.secret)
        ]

    def _render(self) -> tuple[list[str], str, float]:
        rendered = _shared_rendering(self.name, self.key, fresh=True)
        started = time.thread_time()
        lines = rendered.html.split("\n")
        text = encode({"type": "patch", "parts": patch(self.lines, lines)})
        return lines, text, rendered.cpu_seconds + time.thread_time() - started


class LiveSocket(Socket):
    channel_layer_alias = "none"  # The audience listens once for all its viewers.

    audience: Audience | None = None
    secret = ""

    async def opened(self, **route: Any) -> None:
        name, key = route["name"], route["key"]
        if name not in _fragments or key >= 2**63:
            raise NotFound("There is no such live page.")
        secret = dict(parse_qsl(self.scope.get("query_string", b"").decode("latin1"))).get("secret", "")
        if _fragments[name].may_see and not await RENDERING.run(is_open_to, name, key, self.user, secret):
            raise Forbidden("This live page is not yours to see.")
        self.secret = secret
        if (name, key) not in Audience.all:
            Audience.all[name, key] = Audience(name, key)
        self.audience = Audience.all[name, key]
        await self.audience.add(self)

    async def closed(self) -> None:
        if self.audience:
            self.audience.remove(self)
