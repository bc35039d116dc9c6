"""How searches against the clock share the workers."""

import math
from typing import NamedTuple


class UrgentDemand(NamedTuple):
    """The urgent jobs that wait for a worker."""

    waiting: int
    due_in_us: int | None  # Until the first of them with a deadline or a clock should end.
    workers: int

    def share_ms(self, elapsed_ms: float) -> float:
        """Return how long a search that has run for `elapsed_ms` may run in all, if those that wait are to have as
        long each before the first is due.
        """
        if not self.waiting or self.due_in_us is None:
            return math.inf
        return (elapsed_ms + self.due_in_us / 1000) / (1 + self.waiting / self.workers)
