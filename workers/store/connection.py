"""The connection to Redis, which holds all of the service's state, and the script that changes it."""

import hashlib
import logging
import time
from collections.abc import Callable
from importlib import resources
from typing import Any, TypeVar

import redis
from redis.exceptions import NoScriptError

from workers import rq_adapter
from workers.store.client import RedisClient

T = TypeVar("T")

FORMAT = 2  # Of every stored record. Raise it when an older release could misread what this one writes.
PRIORITIES = ("high", "normal", "low")
QUEUES = ("urgent", *PRIORITIES)
LONGEST_URGENT_MS = 2_000
LEASE_S = 5
MOST_LOSSES = 3
BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 3600)

SCRIPT_PARTS = ("common", "blobs", "indexes", "prepared", "queues", "jobs", "attempts", "sweep", "deliveries", "agents")
LONGEST_BACKOFF_S = 0.5

log = logging.getLogger(__name__)


class NewerFormat(Exception):
    """A record was written by a later release."""


def check_format(version: int | bytes) -> None:
    if int(version) > FORMAT:
        raise NewerFormat(f"This record has format {int(version)}, and this release of deepen reads up to {FORMAT}.")


def key(*parts: str) -> str:
    return ":".join(("deepen", *parts))


class RedisStore:
    """Connects when first used, and again after a failure. Safe to share between threads.

    Nothing is retried behind the caller's back: any call may raise `redis.RedisError`.
    """

    def __init__(self, url: str) -> None:
        self.url = url
        self.redis: Any = RedisClient(url)  # redis-py's own annotations mix in the asyncio client's.
        self._parent_generation = 0
        self._script = _script()
        self._digest = hashlib.sha1(self._script.encode(), usedforsecurity=False).hexdigest()

    def follow(self, generation: int) -> None:
        """In a child process, reconnect whenever the parent has: one that only reads would not notice a failover."""
        if generation != self._parent_generation:
            self._parent_generation = generation
            self.redis.reconnect()

    def run(self, command: str, *arguments: str | bytes | float) -> Any:
        """Run one of the commands in the lua folder. If Redis is full, prepared things make room for it."""
        while True:
            try:
                return self._evaluate(command, *arguments)
            except redis.OutOfMemoryError:
                if not self._evaluate("evict_prepared"):
                    raise

    def _evaluate(self, command: str, *arguments: str | bytes | float) -> Any:
        try:
            return self.redis.execute_command("EVALSHA", self._digest, 0, command, *arguments)
        except NoScriptError:  # Redis is new, or has been restarted.
            return self.redis.execute_command("EVAL", self._script, 0, command, *arguments)


def _script() -> str:
    constants = f"""
        local FORMAT, LEASE_S, MOST_LOSSES = {FORMAT}, {LEASE_S}, {MOST_LOSSES}
        local QUEUES, LONGEST_URGENT_MS = {{{", ".join(map(repr, QUEUES))}}}, {LONGEST_URGENT_MS}
        local BUCKETS_S = {{{", ".join(map(repr, BUCKETS_S))}}}
    """
    parts = [(resources.files("workers.store") / "lua" / f"{part}.lua").read_text("utf-8") for part in SCRIPT_PARTS]
    return "\n".join([constants, rq_adapter.lua_source(), *parts, "return commands[ARGV[1]](unpack(ARGV, 2))"])


def retry(call: Callable[[], T], give_up: Callable[[], bool] = lambda: False) -> T:
    """Repeat `call` until Redis answers it. Once `give_up` says so, the error is raised."""
    backoff = first_backoff = 0.02
    while True:
        try:
            return call()
        except redis.RedisError as error:
            if give_up():
                raise
            if backoff == first_backoff:
                log.warning("Waiting for Redis", extra={"cause": str(error)})
        time.sleep(backoff)
        backoff = min(2 * backoff, LONGEST_BACKOFF_S)
