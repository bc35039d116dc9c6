"""Shared fixtures. running.py has the classes behind those that start real processes."""

import contextlib
import signal

import pytest

pytest.register_assert_rewrite("tests.running")

from tests.running import Parts, RedisServer, serving  # noqa: E402
from workers.store.connection import RedisStore  # noqa: E402

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """The machine's cache may hold the winner of a trial, which would change what `auto` chooses."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEEPEN_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def patience(monkeypatch):
    """For searches that end by themselves: a stalled machine must not end them first, at the default second."""
    monkeypatch.setattr("schemas.jobs.DEFAULT_TIME_MS", 60_000)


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
    store = RedisStore(redis_server.url)
    yield store
    store.redis.close()
