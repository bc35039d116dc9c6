"""The pools of checker processes beside a gunicorn worker. checks.py is what runs in them."""

import contextlib
import logging
import re
import threading
import time
from collections.abc import Iterator
from typing import IO, Any, Literal

from schemas import problem_details
from schemas.json_text import loads_checked
from service.errors import Refusal
from service.settings import Settings
from workers.child import ChannelClosed, Child
from workers.limits import LoadLimits
from workers.store.connection import RedisStore

Check = Literal["job", "batch", "position", "problem", "model"]

# A guess is enough: it decides only whom a check may keep waiting.
MAY_BE_SLOW = re.compile(rb'"(rules|optimize|constraints|motion|ref|model|webhook|jobs)"')
QUICK_CHECKERS = 2
GROW_AFTER_S = 0.1
LONGEST_WAIT_S = 30
RETIRE_AFTER_S = 120
TICK_S = 0.1

log = logging.getLogger(__name__)


class Pool:
    """Keeps one checker ready, and starts more, up to `size`, while callers are kept waiting."""

    def __init__(self, redis_url: str, size: int) -> None:
        self.redis_url, self.size = redis_url, size
        self._idle: list[tuple[Child, float]] = []  # The last is used first, because its cache is the warmest.
        self._busy = 0
        self._starting = False
        self._change = threading.Condition()

    @property
    def ready(self) -> bool:
        return bool(self._idle or self._busy)

    @contextlib.contextmanager
    def borrow(self) -> Iterator[Child]:
        """A checker that has been killed is not taken back."""
        checker = self._take()
        try:
            yield checker
        finally:
            with self._change:
                self._busy -= 1
                self._offer(checker)

    def maintain(self) -> None:
        with self._change:
            for entry in list(self._idle):
                checker, since = entry
                if not checker.healthy or (len(self._idle) > 1 and time.monotonic() - since > RETIRE_AFTER_S):
                    self._idle.remove(entry)
                    checker.kill()
            if not self.ready:
                self._grow()

    def _take(self) -> Child:
        deadline = time.monotonic() + LONGEST_WAIT_S
        with self._change:
            while not self._change.wait_for(self._has_idle, GROW_AFTER_S):
                if time.monotonic() > deadline:
                    raise Refusal(503, "The service is busy checking other requests. Try again shortly.")
                self._grow()
            self._busy += 1
            return self._idle.pop()[0]

    def _has_idle(self) -> bool:
        while self._idle and not self._idle[-1][0].alive:
            self._idle.pop()[0].kill()
        return bool(self._idle)

    def _offer(self, checker: Child) -> None:
        if checker.alive:
            self._idle.append((checker, time.monotonic()))
            self._change.notify()
        else:
            checker.kill()

    def _grow(self) -> None:
        if not self._starting and len(self._idle) + self._busy < self.size:
            self._starting = True
            threading.Thread(target=self._start, daemon=True).start()

    def _start(self) -> None:
        try:
            checker = Child("service.validation.validator", self.redis_url)
            if checker.wait_until_ready():
                with self._change:
                    self._offer(checker)
            else:
                log.error("A checker did not start", extra={"exit_status": checker.kill()})
                time.sleep(1)
        finally:
            self._starting = False


class ValidatorPool:
    """Small, plain bodies have a pool of their own, so that they never wait behind an upload or a compiler."""

    def __init__(self, store: RedisStore, settings: Settings) -> None:
        self.store, self.limits = store, settings.check_limits
        self.pools = self.quick, self.slow = Pool(store.url, QUICK_CHECKERS), Pool(store.url, settings.checkers)

    def run(self, check: Check, body: bytes | IO[bytes], owner: str, request_id: str) -> bytes:
        """Return the check's answer as JSON, or raise `Refusal`."""
        is_quick = isinstance(body, bytes) and check != "model" and not MAY_BE_SLOW.search(body)
        order = {"check": check, "owner": owner, "request_id": request_id, "generation": self.store.redis.generation}
        for _ in range(2):  # The first may have died of something else.
            with (self.quick if is_quick else self.slow).borrow() as checker:
                try:
                    return _ask(checker, order, body, self.limits)
                except ChannelClosed:
                    log.error("A checker died", extra={"request_id": request_id, "exit_status": checker.kill()})
        raise Refusal(500, "Checking this request crashed twice. That is a defect in deepen; no job was made.")


def _ask(checker: Child, order: dict[str, Any], body: bytes | IO[bytes], limits: LoadLimits) -> bytes:
    deadline = time.monotonic() + limits.seconds
    checker.send(order, body)
    while not checker.has_message(TICK_S):
        is_late = time.monotonic() > deadline
        if is_late or checker.memory_mb() > limits.memory_mb:
            checker.kill()
            raise Refusal.of(problem_details.at(limits.exceeded("check", "time" if is_late else "memory"), ""))
    head, answer = checker.receive()
    if head["event"] == "refused":
        raise Refusal.of(loads_checked(answer))
    return answer
