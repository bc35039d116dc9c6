"""Runs attempts in two search processes: one for urgent jobs, and one for the others, which urgent jobs may pause."""

import logging
import threading
import time
from collections.abc import Callable

from workers.limits import LoadLimits
from workers.monitor import Monitor
from workers.pollable_event import PollableEvent
from workers.search_child import SearchChild
from workers.store.attempts import Attempt
from workers.store.connection import LONGEST_URGENT_MS, RedisStore

# A token bucket: each second that a job runs allows three of pauses, so it keeps a quarter of the worker.
PAUSE_PER_SECOND_RUN = 3
MOST_PAUSE_CREDIT_S = 4
LONGEST_PAUSE_S = LONGEST_URGENT_MS / 1000 + 0.5  # An urgent job that takes longer, to load say, runs beside the other.

log = logging.getLogger(__name__)


class Runner:
    """Owns the children, and replaces one that has died or had to be killed.

    `take_urgent` returns an urgent job if one waits, and `urgent_arrived` is a hint that it is worth calling.
    """

    def __init__(
        self,
        store: RedisStore,
        load_limits: LoadLimits,
        stopping: threading.Event,
        take_urgent: Callable[[], Attempt | None],
    ) -> None:
        self.store, self.load_limits, self.stopping, self.take_urgent = store, load_limits, stopping, take_urgent
        self.urgent_arrived = PollableEvent()
        self.attempts: list[Attempt] = []  # Those whose leases need renewing.
        self._children: dict[str, SearchChild] = {}

    def get_ready(self, *, thorough: bool = False) -> None:
        """Return when both children wait for a job, or the worker is stopping."""
        while not self._start_missing("urgent", "other", thorough=thorough) and not self.stopping.is_set():
            pass

    def run(self, attempt: Attempt) -> None:
        try:
            monitor = self._begin(attempt)
            if attempt.queue != "urgent":
                self._follow_with_pauses(monitor)
            while not monitor.ending:
                monitor.step()
            self._end(monitor)
        finally:
            self.attempts = []

    def close(self) -> None:
        while self._children:
            self._children.popitem()[1].kill()

    def _start_missing(self, *roles: str, thorough: bool = False) -> bool:
        """Return whether these children are all ready."""
        for role in roles:
            if (child := self._children.get(role)) and not (child.healthy if thorough else child.alive):
                self._children.pop(role).kill()
        starting = {role: SearchChild(self.store.url) for role in roles if role not in self._children}
        for role, child in starting.items():
            if child.wait_until_ready(self.stopping.is_set):
                self._children[role] = child
                continue
            status = child.kill()
            if not self.stopping.wait(1):
                log.error("The search process did not start", extra={"exit_status": status})
        return all(role in self._children for role in roles)

    def _begin(self, attempt: Attempt) -> Monitor:
        self.attempts = [*self.attempts, attempt]
        child = self._children["urgent" if attempt.queue == "urgent" else "other"]
        monitor = Monitor(attempt, child, self.load_limits, self.stopping)
        monitor.begin()
        return monitor

    def _end(self, monitor: Monitor) -> None:
        attempt, job = monitor.attempt, monitor.attempt.job
        self.attempts = [other for other in self.attempts if other is not attempt]
        context = {"job_id": job.id, "request_id": job.text("request_id"), "owner": job.text("owner")}
        milliseconds = round((time.monotonic() - monitor.began_at) * 1000, 1)
        outcome = {"attempt": attempt.number, "ending": monitor.ending, "ms": milliseconds}
        log.info("Attempt ended", extra=context | outcome)

    def _follow_with_pauses(self, monitor: Monitor) -> None:
        credit_s = 0.0
        while not monitor.ending:
            began_at, ran_before_s = time.monotonic(), monitor.child.clock_s()
            if credit_s < 0:
                monitor.step(-credit_s / PAUSE_PER_SECOND_RUN)
            elif monitor.end_search_at - began_at < LONGEST_PAUSE_S:  # A pause could make it miss its own deadline.
                monitor.shares_time = bool(monitor.limits.clock_ms)  # So a move makes way by thinking less.
                monitor.step()
            elif (self.urgent_arrived.is_set() or monitor.attempt.demand.waiting) and self._interrupt(monitor):
                if not monitor.ending:
                    monitor.step(0)
            else:
                monitor.step(or_until=self.urgent_arrived)
            ran_s = monitor.child.clock_s() - ran_before_s
            paused_s = time.monotonic() - began_at - ran_s
            credit_s = min(credit_s + PAUSE_PER_SECOND_RUN * ran_s - paused_s, MOST_PAUSE_CREDIT_S)

    def _interrupt(self, other: Monitor) -> bool:
        """Run one urgent job with the other paused. Return whether there was one."""
        self.urgent_arrived.clear()
        if self.stopping.is_set() or not self._start_missing("urgent") or not (attempt := self.take_urgent()):
            return False
        if attempt.demand.waiting:
            self.urgent_arrived.set()
        other.child.pause()
        try:
            urgent = self._begin(attempt)
            while not urgent.ending:
                if time.monotonic() - urgent.began_at > LONGEST_PAUSE_S and not other.ending:
                    other.attempt.next_queues = ()  # Its end will not leave the worker free.
                    other.child.resume()
                    other.step(0)
                urgent.step()
        finally:
            other.child.resume()
        self._end(urgent)
        return True
