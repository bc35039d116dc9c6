"""The finished jobs that wait in Redis to be sent to their webhooks."""

from typing import Literal

from workers.store.connection import RedisStore, key
from workers.store.records import JobRecord


class Deliveries:
    def __init__(self, store: RedisStore) -> None:
        self.store = store

    def take(self, most: int, for_seconds: float) -> list[str]:
        """Return the ids of jobs that are due. No other sender is given them for the time named."""
        return [job_id.decode() for job_id in self.store.run("take_deliveries", most, for_seconds)]

    def read(self, job_id: str) -> JobRecord | None:
        fields = {name.decode(): value for name, value in self.store.redis.hgetall(key("delivery", job_id)).items()}
        return JobRecord(job_id, fields) if fields else None

    def retry(self, job_id: str, after_seconds: float) -> None:
        self.store.run("retry_delivery", job_id, after_seconds)

    def end(self, job_id: str, outcome: Literal["delivered", "abandoned"]) -> None:
        self.store.run("end_delivery", job_id, outcome)
