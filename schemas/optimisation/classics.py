"""Knapsacks, quadratic assignment and facility location: problems that are a few arrays of numbers."""

import copy
from typing import Any

import numpy as np

from engine.errors import Invalid
from engine.optimisation.domains.facility_location import FacilityProblem
from engine.optimisation.domains.knapsack.problem import KnapsackProblem
from engine.optimisation.domains.quadratic_assignment import AssignmentProblem
from engine.optimisation.problem import OptimisationProblem
from schemas import base
from schemas.optimisation import fields as shared
from schemas.problem_schema import ProblemSchema

LARGEST_WEIGHT = 1e80  # So that weights times squared distances add up to a finite number.
SMALLEST_AMOUNT = 1e-100  # So that values over weights, on whose order a proof rests, neither overflow nor vanish.


class WholeProblemSchema(ProblemSchema):
    """A type that takes no query: `build` makes the problem itself."""

    def pose(self, built: OptimisationProblem, query: dict[str, Any]) -> OptimisationProblem:
        return copy.copy(built)


class KnapsackSchema(WholeProblemSchema):
    """Choose the items of the greatest total value that fit a capacity."""

    kind = "knapsack"
    result_fields = shared.result_fields(shared.INDEXES, "The indexes of the items taken.")

    values = base.Field("What each item is worth.", shared.AMOUNTS, shared.read_amounts, required=True)
    weights = base.Field("What each item weighs.", shared.AMOUNTS, shared.read_amounts, required=True)
    capacity = base.number("The most that the items taken may weigh.", 0, required=True)

    def build(self, fields: dict[str, Any]) -> KnapsackProblem:
        _check_length(fields, "weights", "values")
        for name in "values", "weights":
            if len(tiny := np.flatnonzero((fields[name] > 0) & (fields[name] < SMALLEST_AMOUNT))):
                raise Invalid(f"Must be 0, or at least {SMALLEST_AMOUNT:g}. Use a smaller unit.", name, int(tiny[0]))
        return KnapsackProblem(fields["values"], fields["weights"], fields["capacity"])


class AssignmentSchema(WholeProblemSchema):
    """Give each facility i a place p[i] of its own, minimising the sum of flows[i][j] · distances[p[i]][p[j]]."""

    kind = "quadratic_assignment"
    result_fields = shared.result_fields(shared.INDEXES, "The place of each facility.")

    flows = base.Field("A square matrix, between facilities.", shared.MATRIX, shared.read_square, required=True)
    distances = base.Field("A square matrix, between places.", shared.MATRIX, shared.read_square, required=True)

    def build(self, fields: dict[str, Any]) -> AssignmentProblem:
        _check_length(fields, "distances", "flows")
        return AssignmentProblem(fields["flows"], fields["distances"])


class FacilitySchema(WholeProblemSchema):
    """Site facilities in the plane, minimising the weighted squared distance from each point to its nearest one."""

    kind = "facility_location"
    result_fields = shared.result_fields(shared.POINTS, "The facilities' [x, y].")

    points = base.Field("The [x, y] of each point to serve.", shared.POINTS, shared.read_points, required=True)
    facilities = base.integer("How many facilities to site.", 1, required=True)
    weights = base.Field("How much each point counts. Default: 1 each.", shared.AMOUNTS, shared.read_amounts)

    def build(self, fields: dict[str, Any]) -> FacilityProblem:
        count = len(fields["points"])
        weights = fields.setdefault("weights", np.ones(count))
        _check_length(fields, "weights", "points")
        if weights.max() > LARGEST_WEIGHT:
            raise Invalid(f"Must be at most {LARGEST_WEIGHT:g}.", "weights", int(weights.argmax()))
        if fields["facilities"] > count:
            raise Invalid(f"Must be at most the number of points, {count:,}.", "facilities")
        return FacilityProblem(fields["points"], weights, fields["facilities"])


def _check_length(fields: dict[str, Any], name: str, model: str) -> None:
    if (length := len(fields[name])) != (wanted := len(fields[model])):
        raise Invalid(f"Must be as long as {model}, which has {wanted:,} entries, but has {length:,}.", name)
