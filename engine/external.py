"""Runs another library's solver under our budget."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

import psutil

from engine.budget import Budget

T = TypeVar("T")

POLL_INTERVAL_S = 0.002
GRACE_MS = 10  # How long an interrupted solver has to hand in its last figures.


class ExternalSolver:
    """The solver runs on a thread of its own, while the caller's watches the clock, the stop flag and the memory.

    Solvers may take a second to notice an interrupt, so one that is late is left to wind down in the background.
    Its callbacks must therefore go through `guarded`, which ignores them once the run is over.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.process = psutil.Process()
        self.rss_limit = self.process.memory_info().rss + budget.bytes_left()
        self._lock = threading.Lock()
        self._abandoned = False

    def run(self, solve: Callable[[], T], interrupt: Callable[[], object], until_ms: float = math.inf) -> T | None:
        """Return what `solve` does, or None if the budget ended and it was late. It is interrupted at `until_ms`."""
        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(solve())
            except BaseException as error:
                outcome.set_exception(error)

        def wind_down() -> None:
            while thread.is_alive():  # A solver that is still starting up misses an interrupt.
                interrupt()
                thread.join(POLL_INTERVAL_S)

        thread = threading.Thread(target=work)
        thread.start()
        while thread.is_alive() and self.budget.alive():
            if self.process.memory_info().rss > self.rss_limit:
                self.budget.end_because("memory")
            if self.budget.elapsed_ms() >= until_ms:
                interrupt()
            thread.join(POLL_INTERVAL_S)
        if thread.is_alive():
            threading.Thread(target=wind_down).start()
            thread.join(GRACE_MS / 1000)
        with self._lock:
            self._abandoned = not outcome.done()
        return None if self._abandoned else outcome.result()

    def guarded(self, callback: Callable[[], object]) -> None:
        """Run the body of a solver's callback, unless its run was abandoned. An error in it fails the search."""
        with self._lock:
            try:
                if not self._abandoned:
                    callback()
            except BaseException as error:
                self.budget.fail(error)
