"""One rendering of a fragment for all the threads that ask for it at about the same time."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from typing import NamedTuple

from django.db import connection


class Rendering(NamedTuple):
    html: str
    cpu_seconds: float
    started_at: float
    finished_at: float


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.latest: Rendering | None = None
        self.changed_at = -math.inf
        self.askers = 0


class SharedRenderings:
    """`kept_for` says, from what a rendering cost, for how many seconds later visitors may be given it."""

    def __init__(
        self, kept_for: Callable[[float], float], clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self._kept_for, self._clock = kept_for, clock
        self._slots: dict[Hashable, _Slot] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, render: Callable[[], str], *, fresh: bool) -> Rendering:
        """A `fresh` rendering is one that began after this call did."""
        if connection.in_atomic_block:  # What it reads may never be committed.
            return self._render(render)
        asked_at = self._clock()
        with self._lock:
            self._slots = {
                name: slot for name, slot in self._slots.items() if slot.askers or self._is_kept(slot)
            }
            slot = self._slots.setdefault(key, _Slot())
            slot.askers += 1
        try:
            found = slot.latest
            if found and not fresh and self._is_kept(slot):
                return found
            with slot.lock:
                found = slot.latest
                if found is None or (found.started_at if fresh else found.finished_at) <= asked_at:
                    found = slot.latest = self._render(render)
                return found
        finally:
            with self._lock:
                slot.askers -= 1

    def outdate(self, key: Hashable) -> None:
        with self._lock:
            if slot := self._slots.get(key):
                slot.changed_at = self._clock()

    def _is_kept(self, slot: _Slot) -> bool:
        latest = slot.latest
        if latest is None or slot.changed_at >= latest.started_at:
            return False
        return self._clock() < latest.finished_at + self._kept_for(latest.cpu_seconds)

    def _render(self, render: Callable[[], str]) -> Rendering:
        started_at, cpu = self._clock(), time.thread_time()
        html = render()
        return Rendering(html, time.thread_time() - cpu, started_at, self._clock())
