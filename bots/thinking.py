"""Where computer players think. In an embedded server that is another process, away from the sockets' GIL.

A spawned process imports this module, so it needs no Django.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

from games.engine import Action, Match, get_variant

from .players import LEVELS, get_bot

P = ParamSpec("P")
T = TypeVar("T")


class Thinker:
    """Runs work in a process of its own once started, and in the caller's until then."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, context, _become_a_thinker, (self._niceness,))

    def warm_up(self) -> None:
        if self._pool:
            self._pool.submit(_load_networks)

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        pool = self._pool
        if pool is None:
            return work(*args, **kwargs)
        try:
            return pool.submit(work, *args, **kwargs).result()
        except BrokenProcessPool:
            if pool is self._pool:
                self.start()  # The deadline that asked will ask again.
            raise


TURNS = Thinker(niceness=5)
REVIEWS = Thinker(niceness=19)


def start_processes() -> None:
    TURNS.start()
    TURNS.warm_up()
    REVIEWS.start()


def stop_processes() -> None:
    TURNS.stop()
    REVIEWS.stop()
    for process in multiprocessing.active_children():
        process.terminate()  # Whatever it was thinking about is still due at the next start.


def decide(level: str, match: Match) -> Action:
    # The weakest also plays timed-out turns, under a lock, and is quicker than the trip to a process.
    return _act(level, match) if level == LEVELS[0] else TURNS.run(_act, level, match)


def _act(level: str, match: Match) -> Action:
    return get_bot(level, match.rules.variant).act(match)


def _load_networks() -> None:
    variant = get_variant("standard")
    get_bot(LEVELS[-1], variant).choose_play(variant.start, (6, 5))


def _become_a_thinker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
