"""The order in which computers take their turns: at people's tables first, then each event in rotation.

A job with no share goes ahead of all that have one. Any other is placed one after the last job of its share,
or one after the job last taken if that is later. So a share's long line delays nobody else's.
"""

import heapq
import json
import threading
import time
from typing import NamedTuple

from .redis_client import redis_client

FIRST = -1e10
"""Added to the time, it gives places before those of every share, in order of arrival."""


class Job(NamedTuple):
    kind: str
    pk: int
    version: int
    share: str = ""


class MemoryQueue:
    def __init__(self) -> None:
        self._line: list[tuple[float, Job]] = []
        self._waiting: set[Job] = set()
        self._last: dict[str, float] = {}
        self._taken = 0.0
        self._lock = threading.Lock()

    def put(self, job: Job) -> bool:
        """False if the job was waiting already."""
        with self._lock:
            if job in self._waiting:
                return False
            place = FIRST + time.time()
            if job.share:
                place = self._last[job.share] = max(self._last.get(job.share, 0), self._taken) + 1
            self._waiting.add(job)
            heapq.heappush(self._line, (place, job))
            return True

    def take(self) -> Job | None:
        with self._lock:
            if not self._line:
                return None
            place, job = heapq.heappop(self._line)
            self._waiting.remove(job)
            self._taken = max(self._taken, place)
            if self._last.get(job.share) == place:
                del self._last[job.share]
            return job


class RedisQueue:
    """The same for a cluster. What Redis loses, the sweeper puts back."""

    KEYS = ("barpoint:turns", "barpoint:turns:last", "barpoint:turns:taken")
    PUT = """
        local job, share, place = ARGV[1], ARGV[2], ARGV[3]
        if redis.call('ZSCORE', KEYS[1], job) then return 0 end
        if share ~= '' then
            place = math.max(redis.call('ZSCORE', KEYS[2], share) or 0, redis.call('GET', KEYS[3]) or 0) + 1
            redis.call('ZADD', KEYS[2], place, share)
        end
        return redis.call('ZADD', KEYS[1], place, job)
    """
    TAKE = """
        local job, place = unpack(redis.call('ZPOPMIN', KEYS[1]))
        if job and tonumber(place) > 0 then
            redis.call('SET', KEYS[3], place)
            redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, place)
        end
        return job
    """

    def put(self, job: Job) -> bool:
        return bool(self._run(self.PUT, json.dumps(job), job.share, str(FIRST + time.time())))

    def take(self) -> Job | None:
        taken = self._run(self.TAKE)
        return Job(*json.loads(taken)) if isinstance(taken, str) else None

    def _run(self, script: str, *arguments: str) -> object:
        return redis_client().eval(script, len(self.KEYS), *self.KEYS, *arguments)
