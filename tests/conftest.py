"""Fixtures that start real processes. running.py has the classes behind them."""

import contextlib
import signal

import pytest

pytest.register_assert_rewrite("tests.running")

from tests.running import Parts, RedisServer, serving  # noqa: E402
from workers.store import Store  # noqa: E402

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """A `Caller` of one `deepen serve` with one worker, for the tests that need no settings of their own."""
    with serving(tmp_path_factory.mktemp("service")) as caller:
        yield caller


@pytest.fixture
def parts(tmp_path):
    with contextlib.closing(Parts(tmp_path)) as parts:
        yield parts


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    yield server
    server.process.kill()


@pytest.fixture
def store(redis_server):
    """An empty store that no API or worker uses."""
    redis_server.client.flushall()
    store = Store(redis_server.url)
    yield store
    store.redis.close()
