"""The validator processes beside a gunicorn worker. validator.py is what runs in them."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from typing import IO, Any, Literal

from schemas import problem_details
from schemas.json_text import loads_checked
from service.errors import Refusal
from service.settings import Settings
from service.validation.shares import FairShares, Ticket
from workers.channel import ChannelClosed
from workers.child import Child
from workers.store.connection import RedisStore

Check = Literal["job", "batch", "position", "problem", "model"]

GROW_AFTER_S = 0.1
LONGEST_WAIT_S = 30
RETIRE_AFTER_S = 120
TICK_S = 0.1

log = logging.getLogger(__name__)


class ValidatorPool:
    """Starts validators as `FairShares` wants them. A large body is known to be slow; of any other, the validator
    says so when it is about to compile or build something, and asks whether to go on.
    """

    def __init__(self, store: RedisStore, settings: Settings) -> None:
        self.store, self.limits = store, settings.check_limits
        self._shares = FairShares(settings.validators, len(set(settings.owners_by_key.values())) > 1)
        self._idle: list[tuple[Child, float]] = []  # The last is used first, because its cache is the warmest.
        self._starting = 0
        self._lock = threading.Lock()

    @property
    def ready(self) -> bool:
        return bool(self._idle or self._shares.running)

    def run(self, check: Check, body: bytes | IO[bytes], owner: str, request_id: str) -> bytes:
        """Return the check's answer as JSON, or raise `Refusal`."""
        request = {"check": check, "owner": owner, "request_id": request_id, "generation": self.store.redis.generation}
        slow, crashes = not isinstance(body, bytes), 0
        while crashes < 2:  # The first may have died of something else.
            with self._borrow(ticket := Ticket(owner, slow)) as validator:
                try:
                    if (answer := self._run_on(validator, ticket, request, body)) is not None:
                        return answer
                    slow = True
                except ChannelClosed:
                    crashes += 1
                    log.error("A validator died", extra={"request_id": request_id, "exit_status": validator.kill()})
        raise Refusal(500, "Checking this request crashed twice. That is a defect in deepen; no job was made.")

    def maintain(self) -> None:
        with self._lock:
            for entry in list(self._idle):
                validator, since = entry
                is_spare = self._count() > self._shares.validators_wanted()
                if not validator.healthy or (is_spare and time.monotonic() - since > RETIRE_AFTER_S):
                    self._idle.remove(entry)
                    validator.kill()
            self._grow()

    def _run_on(
        self, validator: Child, ticket: Ticket, request: dict[str, Any], body: bytes | IO[bytes]
    ) -> bytes | None:
        """Return None if the check has to wait for its turn at slow work."""
        deadline = time.monotonic() + self.limits.seconds
        validator.send(request, body)
        while True:
            has_message = validator.has_message(TICK_S)
            is_late = time.monotonic() > deadline
            if is_late or (not has_message and validator.memory_mb() > self.limits.memory_mb):
                validator.kill()
                detail = self.limits.exceeded("check", "time" if is_late else "memory")
                raise Refusal.of(problem_details.at(detail, ""))
            if has_message:
                head, answer = validator.receive()
                if head["event"] == "refused":
                    raise Refusal.of(loads_checked(answer))
                if head["event"] != "slow":
                    return answer if head["event"] == "passed" else None
                with self._lock:
                    proceed = self._shares.may_do_slow_work(ticket)
                    self._grow()
                validator.send({"proceed": proceed})

    @contextlib.contextmanager
    def _borrow(self, ticket: Ticket) -> Iterator[Child]:
        with self._lock:
            self._shares.waiting.append(ticket)
            self._dispatch()
        # It wakes only once: hundreds of waiters that polled would take the processor from the checks they wait for.
        if not ticket.granted.wait(GROW_AFTER_S):
            with self._lock:
                self._grow()
            ticket.granted.wait(LONGEST_WAIT_S)
            with self._lock:
                if not ticket.validator:
                    self._shares.waiting.remove(ticket)
                    raise Refusal(503, "The service is busy checking other requests. Try again shortly.")
        assert ticket.validator
        try:
            yield ticket.validator
        finally:
            with self._lock:
                self._shares.running.remove(ticket)
                self._add_idle(ticket.validator)

    def _add_idle(self, validator: Child) -> None:
        self._idle.append((validator, time.monotonic()))
        self._dispatch()

    def _dispatch(self) -> None:
        while self._idle and self._shares.waiting:
            if not self._idle[-1][0].alive:
                self._idle.pop()[0].kill()
                self._grow()
            elif ticket := self._shares.next():
                self._shares.waiting.remove(ticket)
                self._shares.running.append(ticket)
                ticket.validator = self._idle.pop()[0]
                ticket.granted.set()
            else:
                return

    def _count(self) -> int:
        return len(self._idle) + len(self._shares.running) + self._starting

    def _grow(self) -> None:
        for _ in range(self._shares.validators_wanted() - self._count()):
            self._starting += 1
            threading.Thread(target=self._start, daemon=True).start()

    def _start(self) -> None:
        validator = None
        try:
            validator = Child("service.validation.validator", self.store.url)
            if not validator.wait_until_ready():
                log.error("A validator did not start", extra={"exit_status": validator.kill()})
                time.sleep(1)
        finally:
            with self._lock:
                self._starting -= 1
                if validator and validator.alive:
                    self._add_idle(validator)
