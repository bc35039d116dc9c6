"""Follows one attempt: stores what the search reports, and enforces the limits that it might not keep."""

import contextlib
import math
import mmap
import signal
import threading
import time

import orjson
import redis

from schemas import problem_details
from workers.channel import ChannelClosed
from workers.child import Child
from workers.limits import LoadLimits
from workers.store.attempts import Attempt, Ownership, Report

TICK_S = 0.05
# A job that is over by now is claimed and ended in one write, which saves a disk sync. Until then its record says
# `queued`, so the reconciler queues it again if this worker dies.
CLAIM_AFTER_S = 0.02
OVERTIME_S = 10  # How long a search may run past its time budget before it is killed.
STOP_GRACE_S = 5
ABANDON_GRACE_S = 1  # For a search that nobody wants any more. If it ends by itself, the child keeps its caches.
SPARE_MEMORY_SHARE, SPARE_MEMORY_MB = 0.25, 128  # Above the memory budget: room for the answer and for libraries.


class Monitor:
    """Follows one attempt from the moment that it is sent to the child."""

    def __init__(
        self, attempt: Attempt, child: Child, stop_flag: mmap.mmap, load_limits: LoadLimits, stopping: threading.Event
    ) -> None:
        self.attempt, self.child, self.stop_flag, self.stopping = attempt, child, stop_flag, stopping
        self.load_limits = load_limits
        # Time that the child has had. It leaves out spells when the host slept or Redis was away.
        self.clock_s = 0.0
        self.searching_since_s: float | None = None
        self.deadline_s: float = load_limits.seconds
        self.stop_deadline_s = math.inf
        self.most_memory_mb: float = load_limits.memory_mb
        self.best: Report | None = None

    def follow(self) -> str:
        """Return how the attempt ended, for the log."""
        try:
            self._start()
            if ending := self._listen(CLAIM_AFTER_S):
                return ending
            if not self.attempt.claim():
                return self._abandon()
            ticked = time.monotonic()
            while True:
                if ending := self._listen(TICK_S):
                    return ending
                now = time.monotonic()
                if ending := self._tick(min(now - ticked, 1)):
                    return ending
                ticked = now
        except ChannelClosed:
            status = self.child.kill()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return _ending("crashed", self.attempt.lose(f"its search process died ({cause})"))

    def _start(self) -> None:
        job = self.attempt.job
        head = {name: job.text(name) for name in ("owner", "settled", "upload")}
        context = {
            "attempt": self.attempt.number,
            "queue_ms": self.attempt.queue_ms,
            "blobs": job.text("blobs").split(),
        }
        context["generation"] = self.attempt.store.redis.generation
        try:
            self.child.send({"id": job.id, **head, **context}, job.fields.get("request", b""))
        except ChannelClosed:
            self.child.process.kill()  # Then it is counted as any other crash.

    def _listen(self, seconds: float) -> str | None:
        """Pass on what the child sends in this time. Like the methods below, it returns the ending if there is one."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and self.child.has_message(left):
            if ending := self._take_message():
                return ending
        return None

    def _take_message(self) -> str | None:
        head, payload = self.child.receive()
        match head["event"]:
            case "searching":
                budget = orjson.loads(self.attempt.job.fields["settled"])["budget"]
                self.searching_since_s = self.clock_s
                self.deadline_s = self.clock_s + budget["time_ms"] / 1000 + OVERTIME_S
                allowed_mb = budget["memory_mb"] * (1 + SPARE_MEMORY_SHARE) + SPARE_MEMORY_MB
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
        try:
            ownership = self.attempt.ownership()
        except redis.RedisError:
            return None
        self.clock_s += elapsed_s
        if ownership is Ownership.LOST:
            return self._abandon()
        if ownership is Ownership.STOP_WANTED:
            self.stop_flag[0] = 1
            self.stop_deadline_s = min(self.stop_deadline_s, self.clock_s + STOP_GRACE_S)
        if self.clock_s > self.stop_deadline_s:
            return self._end_by_force("stopped")
        return self._end_by_force("time") if self.clock_s > self.deadline_s else None

    def _abandon(self) -> str:
        self.stop_flag[0] = 1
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
