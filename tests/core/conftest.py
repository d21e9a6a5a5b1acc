import pytest

from barpoint.core.redis_client import redis_client
from barpoint.site.testing.servers import Redis
from tests.support import program


@pytest.fixture
def redis(tmp_path, settings):
    program("redis-server")
    with Redis(tmp_path, ["--save", ""]) as server:
        settings.REDIS_URL = server.url
        redis_client.cache_clear()
        yield
    redis_client.cache_clear()
