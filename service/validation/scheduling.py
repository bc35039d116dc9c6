"""Which jobs are urgent, when they are due, and which session they belong to."""

import hashlib
import math

from engine.games.live.time_manager import usual_ms
from engine.limits import Limits
from workers.store.connection import LONGEST_URGENT_MS
from workers.store.jobs import Scheduling


def scheduling(priority: str, limits: Limits, owner: str, session: str | None) -> Scheduling:
    terms, deadline_ms = Scheduling(), limits.deadline_ms or math.inf
    if priority == "high" or limits.is_timed:
        terms["urgent"] = min(limits.time_ms, deadline_ms) <= LONGEST_URGENT_MS
    if limits.is_timed:  # A move on a clock should take its usual time, the wait included.
        terms["due_ms"] = max(1, int(min(deadline_ms, usual_ms(limits) if limits.clock_ms else math.inf)))
    if limits.deadline_ms:
        terms["deadline_ms"] = limits.deadline_ms
    if session is not None:
        terms["session"] = hashlib.sha256(f"{owner}:{session}".encode()).hexdigest()[:32]
    return terms
