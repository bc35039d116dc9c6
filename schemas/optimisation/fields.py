"""Fields and result shapes that the optimisation problems share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, within
from schemas import base, values
from schemas.base import JsonSchema

MOST_POINTS = 2_000_000

NUMBER: JsonSchema = {"type": "number"}
AMOUNT: JsonSchema = {"type": "number", "minimum": 0}
AMOUNTS = base.array_of(AMOUNT)
INDEXES = base.array_of({"type": "integer", "minimum": 0})
POINTS = base.array_of(base.array_of(NUMBER, 2))
MATRIX = base.array_of(base.array_of(NUMBER))
MATRIX_WITH_GAPS = base.array_of(base.array_of(base.or_null(NUMBER)))


def result_fields(solution: JsonSchema, description: str) -> dict[str, JsonSchema]:
    return {
        "solution": {"anyOf": [solution, {"type": "null"}], "description": f"{description} Null if none was found."},
        "objective": {"type": ["number", "null"], "description": "The objective, worked out from the solution."},
        "bound": {"type": ["number", "null"], "description": "Where one is proven: no solution is better than this."},
    }


def read_amounts(value: Any) -> NDArray[np.float64]:
    return values.numbers(value, minimum=0)


def read_points(value: Any) -> NDArray[np.float64]:
    if not 1 <= len(values.sequence(value)) <= MOST_POINTS:
        raise Invalid(f"Send from 1 to {MOST_POINTS:,} points, each as [x, y], not {len(value):,}.")
    return values.table(value, 2)


def square_rows(value: Any) -> list[list[Any]]:
    """Check the shape of a square matrix, but not yet its cells."""
    rows = values.sequence(value)
    if not rows:
        raise Invalid("A matrix needs at least one row.")
    for place, row in enumerate(rows):
        with within(place):
            values.sequence(row)
        if len(row) != len(rows):
            raise Invalid(
                f"The matrix must be square: it has {len(rows):,} rows, but this one has {len(row):,} numbers.", place
            )
    return rows


def metric_field() -> base.Field:
    return base.choice(
        "For `points`. `euclidean`, the default, is unrounded; `haversine` is in metres from [longitude, latitude].",
        ("euclidean", "haversine"),
    )


def check_degrees(points: NDArray[np.float64]) -> None:
    for axis, (name, limit) in enumerate([("longitude", 360), ("latitude", 90)]):
        if len(beyond := np.flatnonzero(np.abs(points[:, axis]) > limit)):
            city = int(beyond[0])
            detail = f"A {name} is from -{limit} to {limit}, not {points[city, axis]:g}."
            raise Invalid(f"{detail} Points are [longitude, latitude].", city, axis)
