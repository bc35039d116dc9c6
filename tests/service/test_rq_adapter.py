"""What the adapter assumes about rq. If one of these fails after an upgrade of rq, mend workers/rq_adapter."""

import inspect
import re
import signal
import zlib
from pathlib import Path

import orjson
import pytest
import rq
from rq.serializers import JSONSerializer

from tests.service.test_store import submit
from workers.rq_adapter.worker import RqWorker
from workers.store.jobs import Jobs, new_id

HOOKS = {name for name in vars(RqWorker) if not name.startswith("__") and hasattr(rq.SimpleWorker, name)}


class Handler:
    """Takes jobs until it has had `count`, and then signals its own process."""

    def __init__(self, count):
        self.count, self.ran, self.stopping = count, [], False

    def next_job(self):
        return None if self.stopping else self.worker.pop(["normal"])

    def run_job(self, job_id):
        self.ran.append(job_id)
        self.registered = [worker.name for worker in rq.Worker.all(self.worker.connection, serializer=JSONSerializer)]
        if len(self.ran) == self.count:
            signal.raise_signal(signal.SIGTERM)

    def request_stop(self):
        self.stopping = True


@pytest.fixture
def queue(store):
    return rq.Queue("deepen-normal", connection=store.redis, serializer=JSONSerializer)


@pytest.fixture
def work(store):
    def work(count):
        handler = Handler(count)
        handler.worker = RqWorker(store.redis, ["normal"], handler)
        handler.worker.work()
        return handler

    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield work
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_the_script_writes_a_job_as_rq_does(store, queue):
    job_id = submit(Jobs(store, "shop"))
    [job] = queue.jobs
    assert (job.id, list(job.args), job.func.__name__, job.timeout) == (job_id, [job_id], "run_job", -1)

    ours = store.redis.hgetall(job.key)
    store.redis.flushall()
    theirs = store.redis.hgetall(queue.enqueue(job.func_name, job_id, job_id=job_id, job_timeout=-1, result_ttl=0).key)
    assert orjson.loads(ours.pop(b"data")) == orjson.loads(zlib.decompress(theirs[b"data"]))
    assert ours.items() <= theirs.items() and store.redis.lrange("rq:queue:deepen-normal", 0, -1) == [job_id.encode()]


def test_every_hook_is_still_rqs_and_takes_the_same_arguments():
    own = {name for name in vars(RqWorker) if not name.startswith("__")}
    assert own - HOOKS == {"pop", "renew_registration"}
    for name in HOOKS:
        ours, theirs = (getattr(kind, name) for kind in (RqWorker, rq.SimpleWorker))
        ours, theirs = (getattr(hook, "fget", hook) for hook in (ours, theirs))
        assert list(inspect.signature(ours).parameters) == list(inspect.signature(theirs).parameters), name


def test_rqs_loop_calls_every_hook(store, work, monkeypatch):
    called = set()

    def recording(name, hook):
        return lambda *arguments, **options: called.add(name) or hook(*arguments, **options)

    for name in HOOKS:
        hook = vars(RqWorker)[name]
        is_property = isinstance(hook, property)
        monkeypatch.setattr(
            RqWorker, name, property(recording(name, hook.fget)) if is_property else recording(name, hook)
        )
    ids = [submit(Jobs(store, owner)) for owner in "abc"]
    handler = work(2)
    assert called == HOOKS and handler.ran == ids[:2] and handler.registered == [handler.worker.name]
    assert rq.Worker.count(store.redis) == 0


def test_rq_adds_no_command_to_a_job(store, work, redis_server, monkeypatch):
    monkeypatch.setattr(rq.Worker, "all", lambda *_, **__: [])

    def commands(count):
        for _ in range(count):
            submit(Jobs(store, new_id()))
        redis_server.client.config_resetstat()
        work(count)
        return {name: stats["calls"] for name, stats in redis_server.client.info("commandstats").items()}

    commands(1)  # Opens the connections.
    few, many = commands(1), commands(5)
    assert {name: calls - few[name] for name, calls in many.items() if calls != few[name]} == {"cmdstat_blpop": 4}


def test_nothing_else_uses_rq():
    root = Path(__file__).parents[2]
    sources = [
        file for part in ("service", "workers") for file in (root / part).rglob("*") if file.suffix in (".py", ".lua")
    ]
    users = {file.parent.name for file in sources if re.search(r"^(from|import) rq\b|'rq:", file.read_text(), re.M)}
    assert users == {"rq_adapter"}
