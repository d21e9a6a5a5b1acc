"""What a web process does besides answering: heartbeats and, embedded, the sweeper's work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from itertools import chain, repeat
from typing import Any

from django.conf import settings

from barpoint.core.configuration import current as configuration
from barpoint.core.models import WebProcess
from barpoint.runtime import backlog, deadlines, uptime
from barpoint.runtime.sockets import Socket
from barpoint.runtime.threads import Lane
from bots import thinking
from games.services import presence
from games.socket import TableSocket
from tourney.bux import balances
from tourney.notices import upkeep as notices_upkeep
from tourney.outlook.worker import FORECASTS

from . import database_upkeep, failing_deadlines, health, serving
from .backups import automatic

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.1
BEAT_SECONDS = 1
REAP_SECONDS = 2
LOGIN_CHECK_SECONDS = 2
FORGET_SECONDS = 30
ANALYZE_SECONDS = 3600
OLD_NOTICES_SECONDS = 1800
CARRY_BUX_SECONDS = 900
FIRST_RUN_SECONDS = 120
"""A server that is only ever up for a short while must get its hourly chores done too."""

_beats, _chores, _timers = Lane("heartbeat", 1), Lane("housekeeping", 2), Lane("sweeper", 1)
_backups = Lane("backups", 1)


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    jobs: list[tuple[float, Callable[[], Awaitable[object]]]] = [
        (backlog.TICK.total_seconds(), backlog.tick),
        (BEAT_SECONDS, _beat),
        (BEAT_SECONDS, partial(_chores.run, configuration.refresh)),
        (automatic.LOOK_SECONDS, partial(_backups.run, automatic.KEEPER.work)),
        (REAP_SECONDS, partial(_chores.run, _reap)),
        (BEAT_SECONDS, TableSocket.send_heartbeats),
        (LOGIN_CHECK_SECONDS, Socket.hang_up_logged_out),
        (FORGET_SECONDS, partial(_chores.run, failing_deadlines.forget_resolved)),
        (ANALYZE_SECONDS, partial(_chores.run, database_upkeep.analyze)),
        (OLD_NOTICES_SECONDS, partial(_chores.run, notices_upkeep.forget_old)),
        (CARRY_BUX_SECONDS, partial(_chores.run, balances.carry_forward)),
    ]
    threads = None if settings.REDIS_URL else deadlines.Threads()
    if threads:
        await _chores.run(_take_over)
        with serving.children_deaf_to_the_terminal():
            thinking.start_processes()
        deadlines.dispatch_with(threads)
        jobs.append((SWEEP_SECONDS, partial(_sweep, deadlines.Sweeper())))
    else:
        jobs.append((backlog.REPORT_SECONDS, partial(_timers.run, backlog.report, str(uptime.PROCESS_ID))))
    with serving.children_deaf_to_the_terminal():
        FORECASTS.start()
    await _beats.run(uptime.beat)
    tasks = [asyncio.create_task(_every(seconds, job)) for seconds, job in jobs]
    await send({"type": "lifespan.startup.complete"})

    await receive()
    for task in tasks:
        task.cancel()
    FORECASTS.stop()
    if threads:
        deadlines.dispatch_with(None)
        threads.stop()
        thinking.stop_processes()
        await _chores.run(threads.stop, wait=True)
    logger.info("Stopped")
    await send({"type": "lifespan.shutdown.complete"})


def _take_over() -> None:
    """The only web process: all the time since the last one's heartbeat was an outage, however short."""
    uptime.credit_any_outage(longer_than=timedelta(0))
    WebProcess.objects.all().delete()
    presence.reap()


async def _beat() -> None:
    if not await _beats.run(health.beat):
        logger.warning("This process was given up for dead; its clients will reconnect")
        await Socket.hang_up_all()


async def _sweep(sweeper: deadlines.Sweeper) -> None:
    if sweeper.has_work():
        await _timers.run(sweeper.work)


def _reap() -> None:
    presence.reap()
    TableSocket.drop_closed()


async def _every(seconds: float, job: Callable[[], Awaitable[object]]) -> None:
    for wait in chain([min(seconds, FIRST_RUN_SECONDS)], repeat(seconds)):
        await asyncio.sleep(wait)
        try:
            await job()
        except Exception as error:
            logger.warning("Housekeeping failed and will be tried again: %r", error)
            await asyncio.sleep(0.5)
