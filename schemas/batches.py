"""Reads a batch's envelope. Its jobs are read one by one, as any other."""

from typing import Any

from engine.errors import Invalid
from schemas import base, values

MOST_JOBS = 1_000


def _read_jobs(value: Any) -> list[Any]:
    jobs = values.sequence(value)
    if not 1 <= len(jobs) <= MOST_JOBS:
        raise Invalid(f"A batch holds from 1 to {MOST_JOBS:,} jobs, not {len(jobs):,}.")
    return jobs


class BatchRequestSchema(base.Schema):
    jobs = base.Field(
        "The job requests. All are accepted or none.",
        base.array_of({"$ref": "#/components/schemas/JobRequest"}) | {"minItems": 1, "maxItems": MOST_JOBS},
        _read_jobs,
        required=True,
    )


BATCH_REQUEST = BatchRequestSchema()
