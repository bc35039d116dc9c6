"""Prometheus metrics. They are counted in Redis, so every API process reports the whole service's."""

import bisect
import itertools
import threading
from collections import Counter
from collections.abc import Iterator

import orjson
import redis
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from workers.store.connection import BUCKETS_S, PRIORITIES, RedisStore, key

# Each has the name that it is counted under in Redis, its help, its label, and the label's values that always show.
COUNTERS = {
    "deepen_jobs_total": ("jobs", "Jobs that have ended.", "status", ("succeeded", "failed", "cancelled")),
    "deepen_requeues_total": ("attempts", "Attempts that did not end their job.", "cause", ("lost", "handed_back")),
    "deepen_webhooks_total": ("webhooks", "Tries at a webhook.", "outcome", ("delivered", "retried", "abandoned")),
    "deepen_http_responses_total": ("responses", "HTTP responses.", "code", ("200",)),
}
HISTOGRAMS = {
    "deepen_queue_seconds": ("queue", "From a job's acceptance to its first start."),
    "deepen_job_seconds": ("job", "From a job's acceptance to its end."),
    "deepen_http_request_seconds": ("http", "From a request to its response, long polls included."),
}


class Metrics(Collector):
    """Jobs are counted by the commands that change them. Requests are counted here and added every few seconds."""

    def __init__(self, store: RedisStore) -> None:
        self.store = store
        self._unsent: Counter[str] = Counter()
        self._lock = threading.Lock()

    def count_response(self, status: int, seconds: float) -> None:
        with self._lock:
            self._unsent[f"responses {status}"] += 1
            self._unsent[f"http {bisect.bisect_left(BUCKETS_S, seconds)}"] += 1
            self._unsent["http sum"] += round(seconds * 1e6)

    def flush(self) -> None:
        with self._lock:
            amounts, self._unsent = self._unsent, Counter()
        try:
            if amounts:
                self.store.run("count", orjson.dumps(dict(amounts)))
        except redis.RedisError:
            with self._lock:
                self._unsent += amounts

    def collect(self) -> Iterator[Metric]:
        self.flush()
        counts = Counter(
            {name.decode(): int(count) for name, count in self.store.redis.hgetall(key("metrics")).items()}
        )
        for name, (prefix, summary, label, usual) in COUNTERS.items():
            counter = CounterMetricFamily(name, summary, labels=[label])
            for value in sorted({*usual, *(field.split()[1] for field in counts if field.split()[0] == prefix)}):
                counter.add_metric([value], counts[f"{prefix} {value}"])
            yield counter
        for name, (prefix, summary) in HISTOGRAMS.items():
            totals = itertools.accumulate(counts[f"{prefix} {index}"] for index in range(len(BUCKETS_S) + 1))
            buckets = list(zip([*(str(float(bound)) for bound in BUCKETS_S), "+Inf"], totals, strict=True))
            yield HistogramMetricFamily(name, summary, buckets, sum_value=counts[f"{prefix} sum"] / 1e6)

        depth = GaugeMetricFamily("deepen_queue_depth", "Jobs that wait for a worker.", labels=["priority"])
        for priority in PRIORITIES:
            sizes = (self.store.redis.zcard(key(name, priority)) for name in ("queued", "waiting"))
            depth.add_metric([priority], max(sizes))  # Jobs of format 1 are only in the second.
        yield depth
        yield GaugeMetricFamily(
            "deepen_jobs_running", "Jobs that a worker holds.", self.store.redis.zcard(key("leases"))
        )
        yield GaugeMetricFamily("deepen_workers", "Workers that are alive.", self.store.run("count_workers"))
