"""Follows one attempt: stores what the search reports, and enforces the limits that it might not keep."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator

import orjson
import redis

from engine.limits import TIME_IS_UP, Limits
from schemas import problem_details
from workers.channel import ChannelClosed, HasFileno
from workers.limits import LoadLimits
from workers.search_child import SearchChild
from workers.store.attempts import Attempt, Ownership, Report
from workers.store.connection import LONGEST_URGENT_MS

TICK_S, SHORT_TICK_S = 0.05, 0.01
# A job that is over by now is claimed and ended in one write, which saves a disk sync. Until then its record says
# `queued`, so the reconciler queues it again if this worker dies.
CLAIM_AFTER_S = 0.02
OVERTIME_S = 10  # How long a search may run past its time budget before it is killed.
STOP_GRACE_S = 5
ABANDON_GRACE_S = 1  # For a search that nobody wants any more. If it ends by itself, the child keeps its caches.
SPARE_MEMORY_SHARE, SPARE_MEMORY_MB = 0.25, 128  # Above the memory budget: room for the answer and for libraries.


class Monitor:
    """`begin` sends the attempt to the child. Then call `step` until there is an `ending`, which is for the log."""

    def __init__(
        self, attempt: Attempt, child: SearchChild, load_limits: LoadLimits, stopping: threading.Event
    ) -> None:
        self.attempt, self.child, self.load_limits, self.stopping = attempt, child, load_limits, stopping
        self.limits = Limits(**orjson.loads(attempt.job.fields["settled"])["budget"])
        self.ending: str | None = None
        self.best: Report | None = None
        self.most_memory_mb: float = load_limits.memory_mb

        # Time that the child has had. It leaves out pauses, and spells when the host slept or Redis was away.
        self.clock_s = 0.0
        self.ticked_s = child.clock_s()
        self.searching_since_s: float | None = None
        self.kill_at_s: float = load_limits.seconds
        self.stop_by_s = math.inf

        # A deadline or a clock counts every delay, so these are on `time.monotonic`.
        deadline_ms = self.limits.deadline_ms
        self.began_at = time.monotonic()
        self.end_search_at = attempt.accepted_at + self.limits.latest_end_ms() / 1000
        self.deadline_at = attempt.accepted_at + deadline_ms / 1000 if deadline_ms else math.inf
        self.shares_time = self.limits.is_timed and attempt.queue == "urgent"

    def begin(self) -> None:
        with self._surviving_a_crash():
            self._send()
            self.ending = self._listen(CLAIM_AFTER_S)
            if not self.ending and not self.attempt.claim():
                self.ending = self._abandon()

    def step(self, longest_s: float = math.inf, or_until: HasFileno | None = None) -> None:
        """Listen to the child until the next tick at most, and tick if that is due."""
        with self._surviving_a_crash():
            tick_at_s = self.ticked_s + self._tick_s()
            self.ending = self._listen(min(longest_s, tick_at_s - self.child.clock_s()), or_until)
            if not self.ending and (now_s := self.child.clock_s()) >= tick_at_s:
                elapsed_s, self.ticked_s = now_s - self.ticked_s, now_s
                self.ending = self._tick(min(elapsed_s, 1))

    def _tick_s(self) -> float:
        """Ticks come faster when this job or one that waits is nearly due."""
        due_in_us = self.attempt.demand.due_in_us
        due_in_s = min(self.end_search_at - time.monotonic(), math.inf if due_in_us is None else due_in_us / 1e6)
        return SHORT_TICK_S if self.shares_time or due_in_s < 2 * TICK_S else TICK_S

    @contextlib.contextmanager
    def _surviving_a_crash(self) -> Iterator[None]:
        try:
            yield
        except ChannelClosed:
            status = self.child.kill()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            self.ending = _ending("crashed", self.attempt.lose(f"its search process died ({cause})"))

    def _send(self) -> None:
        attempt, job = self.attempt, self.attempt.job
        self.child.reset()
        if self.shares_time:
            # A move that became urgent while it waited may have a longer budget than an urgent job can be given.
            self.child.control.share_ms = min(attempt.demand.share_ms(0), LONGEST_URGENT_MS)
        head = {name: job.text(name) for name in ("owner", "settled", "upload", "session")}
        context = {"id": job.id, "attempt": attempt.number, "blobs": job.text("blobs").split()}
        context |= {"queue_ms": attempt.queue_ms, "accepted_at": attempt.accepted_at}
        context["generation"] = attempt.store.redis.generation
        try:
            self.child.send(head | context, job.fields.get("request", b""))
        except ChannelClosed:
            self.child.process.kill()  # Then it is counted as any other crash.

    def _listen(self, seconds: float, or_until: HasFileno | None = None) -> str | None:
        """Store what the child sends in this time. Like the methods below, it returns the ending if there is one."""
        deadline = time.monotonic() + seconds
        while self.child.has_message(max(0, deadline - time.monotonic()), or_until):
            if (ending := self._take_message()) or time.monotonic() > deadline:
                return ending
        return None

    def _take_message(self) -> str | None:
        head, payload = self.child.receive()
        match head["event"]:
            case "searching":
                self.searching_since_s = self.clock_s
                self.kill_at_s = self.clock_s + self.limits.time_ms / 1000 + OVERTIME_S
                allowed_mb = self.limits.memory_mb * (1 + SPARE_MEMORY_SHARE) + SPARE_MEMORY_MB
                self.most_memory_mb = head["memory_mb"] + allowed_mb
            case "progress":
                self.best = Report(*payload.split(b"\n"))
                if self.attempt.claimed:
                    with contextlib.suppress(redis.RedisError):
                        self.attempt.report(self.best)
            case "succeeded":
                return _ending("succeeded", self.attempt.succeed(Report(*payload.split(b"\n"))))
            case "failed":
                return _ending("failed", self.attempt.fail(payload))
        return None

    def _tick(self, elapsed_s: float) -> str | None:
        if self.stopping.is_set():
            self.child.kill()
            return _ending("handed back", self.attempt.hand_back())
        if self.child.memory_mb() > self.most_memory_mb:
            return self._end_by_force("memory")
        if self.searching_since_s is None and time.monotonic() > self.deadline_at:
            was_held = self.attempt.miss_deadline()
            self._abandon()
            return _ending("missed its deadline", was_held)
        self._hurry_if_due()
        try:
            ownership = self.attempt.ownership()
        except redis.RedisError:
            return None
        self.clock_s += elapsed_s
        if ownership is Ownership.LOST:
            return self._abandon()
        if ownership is Ownership.STOP_WANTED:
            self.child.control.stop_flag = 1
            self.stop_by_s = min(self.stop_by_s, self.clock_s + STOP_GRACE_S)
        if self.clock_s > self.stop_by_s:
            return self._end_by_force("stopped")
        return self._end_by_force("time") if self.clock_s > self.kill_at_s else None

    def _hurry_if_due(self) -> None:
        """The search planned its time when it began. Since then it may have been paused, or others may have come."""
        control, now = self.child.control, time.monotonic()
        elapsed_ms = (now - self.began_at) * 1000
        if self.shares_time and elapsed_ms > self.attempt.demand.share_ms(elapsed_ms):
            control.share_ms = 0
        if not control.stop_flag and (now > self.end_search_at or control.share_ms == 0):
            control.stop_flag = TIME_IS_UP

    def _abandon(self) -> str:
        self.child.control.stop_flag = 1
        deadline = time.monotonic() + ABANDON_GRACE_S
        with contextlib.suppress(ChannelClosed):
            while (left := deadline - time.monotonic()) > 0 and self.child.has_message(left):
                if self.child.receive()[0]["event"] in ("succeeded", "failed"):
                    return "abandoned"
        self.child.kill()
        return "abandoned"

    def _end_by_force(self, reason: str) -> str:
        """Kill the child, and end the job with the last that was heard from it."""
        if ending := self._kill_and_drain():
            return ending
        if self.searching_since_s is None and reason != "stopped":
            problem = problem_details.at(self.load_limits.exceeded("load", reason), "/problem")
            return _ending("too large to load", self.attempt.fail(orjson.dumps(problem)))
        load_s = self.clock_s if self.searching_since_s is None else self.searching_since_s
        stats = {"nodes": 0, "depth": 0, "load_ms": round(load_s * 1000), "queue_ms": self.attempt.queue_ms}
        best = self.best or Report(b'{"outcome":"unknown"}', b"{}", b"[]")
        stats |= orjson.loads(best.stats) | {"stop_reason": reason, "search_ms": round((self.clock_s - load_s) * 1000)}
        warnings = [*orjson.loads(best.warnings), "The search had to be ended by force. This is the last it reported."]
        report = Report(best.result, orjson.dumps(stats), orjson.dumps(warnings))
        return _ending(f"killed: {reason}", self.attempt.succeed(report))

    def _kill_and_drain(self) -> str | None:
        """Kill the child, and take what it had already sent. That may even be its whole answer."""
        self.child.process.kill()
        self.child.process.wait()
        try:
            while self.child.has_message(0):
                if ending := self._take_message():
                    return ending
        except ChannelClosed:
            pass
        finally:
            self.child.kill()
        return None


def _ending(ending: str, was_held: bool) -> str:
    return ending if was_held else "abandoned"
