"""How much a search may use."""

import math
from dataclasses import dataclass, replace
from typing import Self

DEFAULT_TIME_MS = 1_000
DEFAULT_TIME_MS_WHEN_COUNTED = 60_000  # With a `nodes` or `depth` limit, the time limit is only a safeguard.
DEFAULT_MEMORY_MB = 1_024
TIME_IS_UP = 2  # The value of a stop flag that ends a search as its time limit would. Any other but 0 stops it.
# Of a deadline, this much is kept for storing the result and delivering it.
RESERVE_MS, RESERVE_SHARE, LONGEST_RESERVE_MS = 5, 0.05, 250


@dataclass(frozen=True)
class Limits:
    """The first limit reached stops the search."""

    time_ms: int = DEFAULT_TIME_MS
    nodes: int | None = None
    depth: int | None = None
    memory_mb: int = DEFAULT_MEMORY_MB
    threads: int = 1
    clock_ms: int | None = None  # A game's mover's. `time_ms` is then the most that this move may take.
    increment_ms: int | None = None
    moves_to_go: int | None = None
    deadline_ms: int | None = None  # From the job's acceptance to its end.

    def after_waiting(self, waited_ms: float) -> Self:
        """Return what is left for the search once the queue and loading have taken `waited_ms`."""
        time_ms, clock_ms = float(self.time_ms), self.clock_ms
        if clock_ms:
            left_ms = max(1, round(clock_ms - waited_ms))
            time_ms, clock_ms = time_ms * left_ms / clock_ms, left_ms
        if self.deadline_ms:
            time_ms = min(time_ms, self.latest_end_ms() - waited_ms)
        return replace(self, time_ms=max(1, round(time_ms)), clock_ms=clock_ms) if self.is_timed else self

    @property
    def is_timed(self) -> bool:
        """Whether time counts from the job's acceptance, and not only while it searches."""
        return bool(self.deadline_ms or self.clock_ms)

    def latest_end_ms(self) -> float:
        """Return when the search must end, from the job's acceptance, whatever has delayed or paused it."""
        end_ms = max(self.clock_ms / 2, self.time_ms) if self.clock_ms else math.inf
        if self.deadline_ms:
            reserve_ms = min(RESERVE_MS + RESERVE_SHARE * self.deadline_ms, LONGEST_RESERVE_MS)
            end_ms = min(end_ms, self.deadline_ms - reserve_ms)
        return end_ms
