"""Queues again whatever is unfinished and nobody holds, and clears away what has expired.

Every worker and every API process runs one, so that it goes on while any of them lives.
"""

import logging
import threading

import redis

from workers.store.attempts import lost_too_often
from workers.store.connection import RedisStore

INTERVAL_S = 1
LONGEST_GAP_S = 3
GRACE_S = 2

log = logging.getLogger(__name__)


class Reconciler:
    """A lease cannot be renewed while Redis is away. So one counts as lapsed only if it had run out by the previous
    sweep, and Redis had by then been answering for long enough to let its holder renew it.
    """

    def __init__(self, store: RedisStore) -> None:
        self.store = store
        self._previous_s = self._reachable_since_s = 0.0
        self._orphans: list[bytes] = []  # The queued jobs that the previous sweep found in no queue.

    def run(self, stopping: threading.Event) -> None:
        while not stopping.wait(INTERVAL_S):
            try:
                while self.sweep():
                    pass
            except redis.RedisError:
                self._previous_s = self._reachable_since_s = 0

    def sweep(self) -> bool:
        """Return whether there is more to do at once."""
        lapsed_before_s = self._previous_s if self._previous_s - self._reachable_since_s >= GRACE_S else 0
        now, lost, self._orphans, more = self.store.run(
            "sweep", lapsed_before_s * 1e6, lost_too_often("its worker died or froze"), b" ".join(self._orphans)
        )
        for job_id in lost:
            log.warning("A worker's lease ran out", extra={"job_id": job_id.decode()})
        now_s = int(now) / 1e6
        if now_s - self._previous_s > LONGEST_GAP_S:
            self._reachable_since_s = now_s
        self._previous_s = now_s
        return bool(more)
