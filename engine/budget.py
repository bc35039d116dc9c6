"""The budget of one search: it counts nodes, reads the clock, accounts for memory and publishes the best so far."""

from __future__ import annotations

import contextlib
import dataclasses
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import cython

from engine.limits import TIME_IS_UP, Limits
from engine.result import Result

if TYPE_CHECKING:
    from engine.native import INFINITY, atomic_add, atomic_read, atomic_replace, clock_ms

    RUNNING: cython.int
    COMPLETED: cython.int
    OUT_OF_TIME: cython.int
    OUT_OF_NODES: cython.int
    OUT_OF_DEPTH: cython.int
    OUT_OF_MEMORY: cython.int
    TARGET_REACHED: cython.int
    STOPPED: cython.int
else:
    from cython.cimports.engine.native import INFINITY, atomic_add, atomic_read, atomic_replace, clock_ms

STOP_REASONS = ("completed", "time", "nodes", "depth", "memory", "target", "stopped")

UNLIMITED_NODES = cython.declare(cython.const[cython.longlong], 2**62)
UNLIMITED_DEPTH = cython.declare(cython.const[cython.int], 2**30)
LONGEST_STRIDE = cython.declare(cython.const[cython.int], 256)
CLOCK_GAP_MS = cython.declare(cython.const[cython.double], 0.05)
FIRST_REPORT_MS = cython.declare(cython.const[cython.double], 100)
REPORT_GAP_MS = cython.declare(cython.const[cython.double], 250)
FLAG_OUT_OF_TIME = cython.declare(cython.int, TIME_IS_UP)

paused_ms = cython.declare(cython.const[cython.double][::1], memoryview(bytes(8)).cast("d"))


def discount_pauses(total_ms: Any) -> None:
    """Name a buffer of one double, in which whoever pauses this process adds up the time. No budget counts it."""
    global paused_ms
    paused_ms = total_ms


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def search_clock_ms() -> cython.double:
    while True:
        paused: cython.double = paused_ms[0]
        now: cython.double = clock_ms()
        if paused == paused_ms[0]:  # Otherwise a pause fell between the two reads.
            return now - paused


@cython.final
@cython.cclass
class Budget:
    """Call `spend()` before each node, and unwind when it returns false.

    The clock starts when the budget is made. `stop_flag` is a buffer whose first byte another thread or process sets
    to end the search, and `publish` is handed the best result so far a few times a second. An algorithm keeps `depth`,
    the deepest that it went, and itself stays within `max_depth`.
    """

    if TYPE_CHECKING:
        own_account: Any
        spend: Callable[[], cython.bint]  # Counts a node, or is false if the search must end. Inlined from budget.pxd.

    def __init__(
        self, limits: Limits, stop_flag: Any = None, publish: Callable[[Result, Budget], None] | None = None
    ) -> None:
        self.limits = limits
        self.max_ms = limits.time_ms
        self.max_nodes = min(limits.nodes or UNLIMITED_NODES, int(UNLIMITED_NODES))
        self.max_depth = min(limits.depth or UNLIMITED_DEPTH, int(UNLIMITED_DEPTH))
        self.max_bytes = limits.memory_mb << 20
        self.threads = limits.threads
        self.nodes = self.credit = self.depth = 0
        self.stride = 1
        self.error: BaseException | None = None
        self.parent: Budget | None = None
        self.stop_flag = b"\0" if stop_flag is None else stop_flag
        self.publish = publish
        self.snapshot: Callable[[], Result | None] | None = None
        self.report_at = INFINITY
        self.account = cython.address(self.own_account)
        self.account.stop_flag = cython.address(self.stop_flag[0])
        self.account.started_at = self.renewed_at = search_clock_ms()

    # Nodes and time

    def renew(self) -> cython.bint:
        """Read the clock, and take the next batch of nodes from the count that the threads share.

        `credit` is what remains of the batch. Its size, `stride`, adapts so that a batch lasts about `CLOCK_GAP_MS`.
        """
        now = search_clock_ms()
        if now - self.renewed_at < CLOCK_GAP_MS:
            self.stride = min(2 * self.stride, LONGEST_STRIDE)
        else:
            self.stride = max(1, cython.cast(cython.longlong, self.stride * CLOCK_GAP_MS / (now - self.renewed_at)))
        self.renewed_at = now
        if not self.check(now):
            return False
        granted_before = atomic_add(cython.address(self.account.nodes_granted), self.stride) - self.stride
        if granted_before >= self.max_nodes:
            self.end(OUT_OF_NODES)
            return False
        self.credit = min(self.stride, self.max_nodes - granted_before)
        return True

    def spend_many(self, count: cython.longlong) -> cython.bint:
        """Count `count` nodes, or as many as are left and return false."""
        while count > self.credit:
            count -= self.credit
            self.nodes += self.credit
            self.credit = 0
            if not self.renew():
                return False
        self.credit -= count
        self.nodes += count
        return True

    def alive(self) -> cython.bint:
        """Read the clock and the stop flag without counting a node. For set-up, and inside a slow node."""
        return self.check(search_clock_ms())

    def check(self, now: cython.double) -> cython.bint:
        flag: cython.int = atomic_read(self.account.stop_flag)
        if flag:
            self.end(OUT_OF_TIME if flag == FLAG_OUT_OF_TIME else STOPPED)
        elif now - self.account.started_at >= self.max_ms:
            self.end(OUT_OF_TIME)
        elif now >= self.report_at:
            self.report()
        return not self.ended()

    def elapsed_ms(self) -> cython.double:
        return search_clock_ms() - self.account.started_at

    def fraction_used(self) -> cython.double:
        """From 0 to 1, for schedules. Under a node budget it ignores the clock, so that a seed repeats the result."""
        if self.max_nodes < UNLIMITED_NODES:
            return min(1.0, cython.cast(cython.double, self.nodes) * self.threads / self.max_nodes)
        return min(1.0, self.elapsed_ms() / self.max_ms)

    def resume(self, nodes: int, elapsed_ms: float) -> None:
        """Count as spent what an earlier attempt at this search had used by its checkpoint."""
        self.nodes = self.account.nodes_granted = nodes
        self.account.started_at -= elapsed_ms

    # Ending

    def end(self, reason: cython.int) -> cython.void:
        """End the search in every thread. Only the first reason given is kept."""
        atomic_replace(cython.address(self.account.reason), RUNNING, reason)
        self.credit = 0

    def ended(self) -> cython.bint:
        return atomic_read(cython.address(self.account.reason)) != RUNNING

    def end_because(self, reason: str) -> None:
        """`end`, for uncompiled algorithms: `reason` is one of `STOP_REASONS`."""
        self.end(COMPLETED + STOP_REASONS.index(reason))

    def fail(self, error: BaseException) -> None:
        """End the search with an error, which is raised once it has unwound. Compiled code cannot raise its own."""
        owner: Budget = self.parent or self
        owner.error = owner.error or error
        self.end(STOPPED)

    @property
    def stop_reason(self) -> str:
        return str(STOP_REASONS[max(0, self.account.reason - COMPLETED)])

    # Memory

    def reserve(self, size: cython.longlong) -> cython.bint:
        """Account for `size` more bytes, or return false. The algorithm decides whether that ends the search."""
        if atomic_add(cython.address(self.account.bytes_held), size) <= self.max_bytes:
            return True
        self.release(size)
        return False

    def release(self, size: cython.longlong) -> cython.void:
        atomic_add(cython.address(self.account.bytes_held), -size)

    def bytes_left(self) -> cython.longlong:
        return self.max_bytes - atomic_read(cython.address(self.account.bytes_held))

    # The best so far

    def watch(self, snapshot: Callable[[], Result | None] | None) -> None:
        """Set the callback that returns the best result so far.

        It is called with the GIL from inside `spend` and `alive`, so it must leave the search's state as it is.
        """
        self.snapshot = snapshot
        self.report_at = INFINITY if snapshot is None or self.publish is None else search_clock_ms() + FIRST_REPORT_MS

    def report(self) -> cython.void:
        self.report_at = search_clock_ms() + REPORT_GAP_MS
        with cython.gil:
            self._publish_snapshot()

    def _publish_snapshot(self) -> None:
        assert self.snapshot is not None and self.publish is not None
        try:
            result = self.snapshot()
            if result is not None:
                self.publish(result, self)
        except BaseException as error:
            self.fail(error)

    # Parts

    @contextlib.contextmanager
    def part(self, limits: Limits, publish: bool = False) -> Iterator[Budget]:
        """Lend one search of several a budget of its own, within what is left of this one's time and memory.

        Its nodes count here too, and so do a stop and an error. With `publish`, its best so far is this budget's.
        """
        time_ms = max(1, int(min(limits.time_ms, self.max_ms - self.elapsed_ms())))
        memory_mb = max(1, min(limits.memory_mb, self.bytes_left() >> 20))
        nodes = limits.nodes and max(1, min(limits.nodes, self.max_nodes - self.nodes))
        capped = dataclasses.replace(limits, time_ms=time_ms, nodes=nodes, memory_mb=memory_mb)
        part: Budget = Budget(capped, self.stop_flag, self.publish if publish else None)
        try:
            yield part
        finally:
            part.watch(None)
            self.nodes += part.nodes
            self.account.nodes_granted += part.nodes
            self.depth = max(self.depth, part.depth)
            if part.error:
                self.fail(part.error)
            elif part.account.reason == STOPPED:
                self.end(STOPPED)

    def end_as(self, part: Budget) -> None:
        """End for the reason that a part did, if it had one."""
        if part.ended():
            self.end(part.account.reason)

    # Threads

    def in_threads(self, work: Callable[[Budget, int], object]) -> None:
        """Run `work(budget, index)` on each thread and wait for all. Thread 0 is the caller's, with this budget."""
        children = [self._child() for _ in range(self.threads - 1)]
        helpers = [
            threading.Thread(target=child._run, args=(work, index)) for index, child in enumerate(children, start=1)
        ]
        for helper in helpers:
            helper.start()
        self._run(work, 0)
        for helper in helpers:
            helper.join()
        for child in children:
            self.nodes += child.nodes
            self.depth = max(self.depth, child.depth)

    def _child(self) -> Budget:
        """Return a budget for another thread, with its own counters and the same account."""
        child: Budget = Budget(self.limits)
        child.parent = self
        child.account = self.account
        return child

    def _run(self, work: Callable[[Budget, int], object], index: int) -> None:
        try:
            work(self, index)
        except BaseException as error:
            self.fail(error)
