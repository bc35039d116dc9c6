"""Runs requests in the test's own process, through the same checks and runner as a worker."""

import orjson
import pytest

from engine.errors import Invalid
from schemas import local
from schemas.refusals import errors_of


def solve(problem, algorithm="auto", params=None, seed=1, library=None, **budget):
    """Return the job, having been through JSON both ways."""
    request = {"problem": problem, "algorithm": algorithm, "params": params or {}, "budget": budget, "seed": seed}
    return orjson.loads(orjson.dumps(local.solve(orjson.loads(orjson.dumps(request)), library)))


def result(*args, **options):
    return solve(*args, **options)["result"]


def refusal(*args, **options):
    """Return the pointer and detail of the first error in a request that must be refused."""
    with pytest.raises(Invalid) as caught:
        solve(*args, **options)
    error = errors_of(caught.value)[0]
    return error["pointer"], error["detail"]
