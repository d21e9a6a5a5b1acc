import pytest

from barpoint.runtime.redis_client import redis_client
from tests.support import program
from tools.sites.servers import Redis


@pytest.fixture
def redis(tmp_path, settings):
    program("redis-server")
    with Redis(tmp_path, ["--save", ""]) as server:
        settings.REDIS_URL = server.url
        redis_client.cache_clear()
        yield
    redis_client.cache_clear()
