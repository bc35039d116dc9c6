"""Knapsacks, linear and quadratic assignment, and facility location: problems that are a few arrays of numbers."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, within
from engine.optimisation.domains.assignment.problem import AssignmentProblem
from engine.optimisation.domains.facility_location.problem import FacilityProblem
from engine.optimisation.domains.knapsack.problem import KnapsackProblem
from engine.optimisation.domains.quadratic_assignment.problem import QuadraticAssignmentProblem
from engine.optimisation.problem import OptimisationProblem
from schemas import base, values
from schemas.optimisation import fields as shared
from schemas.problem_schema import ProblemSchema

LARGEST_WEIGHT = 1e80  # So that weights times squared distances add up to a finite number.
SMALLEST_AMOUNT = 1e-100  # So that values over weights, on whose order a proof rests, neither overflow nor vanish.


def _read_as_written(value: Any) -> list[float]:
    """Check a knapsack's amounts, and leave its integers as they are."""
    amounts = values.numbers(value, minimum=0, exact=False)
    if len(tiny := np.flatnonzero((amounts > 0) & (amounts < SMALLEST_AMOUNT))):
        raise Invalid(f"Must be 0, or at least {SMALLEST_AMOUNT:g}. Use a smaller unit.", int(tiny[0]))
    return list(value)


def _read_capacity(value: Any) -> Any:
    values.number(value, 0, exact=False)
    return value


class WholeProblemSchema(ProblemSchema):
    """A type that takes no query: `build` makes the problem itself."""

    def pose(self, built: OptimisationProblem, query: dict[str, Any]) -> OptimisationProblem:
        return copy.copy(built)


class KnapsackSchema(WholeProblemSchema):
    """Choose the items of the greatest total value that fit a capacity."""

    kind = "knapsack"
    interface = "Landscape"
    result_fields = shared.result_fields(shared.INDEXES, "The indexes of the items taken.")

    values = base.Field("What each item is worth.", shared.AMOUNTS, _read_as_written, required=True)
    weights = base.Field("What each item weighs.", shared.AMOUNTS, _read_as_written, required=True)
    capacity = base.Field("The most that the items taken may weigh.", shared.AMOUNT, _read_capacity, required=True)

    def build(self, fields: dict[str, Any]) -> KnapsackProblem:
        _check_length(fields, "weights", "values")
        return KnapsackProblem(fields["values"], fields["weights"], fields["capacity"])


class AssignmentSchema(WholeProblemSchema):
    """Pair rows with columns, each at most once and as many as there can be, at the least total cost."""

    kind = "assignment"
    result_fields = shared.result_fields(
        base.array_of({"type": ["integer", "null"]}), "Each row's column, or null for a row that is left over."
    )

    costs = base.Field(
        "A matrix of any shape. Null forbids a pair.", shared.MATRIX_WITH_GAPS, values.sequence, required=True
    )
    maximize = base.boolean("Seek the greatest total instead.", default=False)

    def build(self, fields: dict[str, Any]) -> AssignmentProblem:
        with within("costs"):
            costs = values.table(fields["costs"], gaps=True)
            if not costs.size:
                raise Invalid("A matrix needs at least one row and one column.")
            largest = max(-np.fmin.reduce(costs, axis=None), np.fmax.reduce(costs, axis=None))
            if 2 * min(costs.shape) * largest >= values.EXACT_INTEGERS:
                row, column = np.argwhere(np.abs(costs) == largest)[0].tolist()
                if type(fields["costs"][row][column]) is int:
                    detail = "Integers are added exactly, and these could add up to 2^53 or more. Use a larger unit"
                    raise Invalid(f"{detail}, and null for a pair that is forbidden.", row, column)
        return AssignmentProblem(costs, fields["maximize"])


class QuadraticAssignmentSchema(WholeProblemSchema):
    """Give each facility i a place p[i] of its own, minimising the sum of flows[i][j] · distances[p[i]][p[j]]."""

    kind = "quadratic_assignment"
    interface = "Landscape"
    result_fields = shared.result_fields(shared.INDEXES, "The place of each facility.")

    flows = base.Field("A square matrix, between facilities.", shared.MATRIX, shared.square_rows, required=True)
    distances = base.Field(
        "A square matrix, between places. Null where no flow may go.",
        shared.MATRIX_WITH_GAPS,
        shared.square_rows,
        required=True,
    )

    def build(self, fields: dict[str, Any]) -> QuadraticAssignmentProblem:
        _check_length(fields, "distances", "flows")
        with within("flows"):
            flows = values.table(fields["flows"])
        with within("distances"):
            distances = values.table(fields["distances"], gaps=True)
        if np.isnan(distances).any():
            for place in np.argwhere((flows != 0) & (flows < SMALLEST_AMOUNT))[:1].tolist():
                raise Invalid(f"Must be 0, or at least {SMALLEST_AMOUNT:g}, when a distance is null.", "flows", *place)
        _check_exact_products(fields, np.abs(flows), np.abs(np.nan_to_num(distances)))
        return QuadraticAssignmentProblem(flows, distances)


def _check_exact_products(fields: dict[str, Any], flows: NDArray[np.float64], distances: NDArray[np.float64]) -> None:
    """Refuse integers whose objective might be rounded. It is greatest if the largest flows go the longest ways."""
    if flows.sum() * distances.max() < values.EXACT_INTEGERS:
        return
    if (np.sort(flows, axis=None) * np.sort(distances, axis=None)).sum() < values.EXACT_INTEGERS:
        return
    i, j = np.unravel_index(flows.argmax(), flows.shape)
    p, q = np.unravel_index(distances.argmax(), distances.shape)
    if type(fields["flows"][i][j]) is type(fields["distances"][p][q]) is int:
        detail = "Integers are added exactly, and flows times distances could add up to 2^53 or more. Use a larger unit"
        place = ("flows", int(i), int(j)) if flows[i, j] > distances[p, q] else ("distances", int(p), int(q))
        raise Invalid(f"{detail}, and null for a way that no flow may take.", *place)


class FacilitySchema(WholeProblemSchema):
    """Site facilities in the plane, minimising the weighted squared distance from each point to its nearest one."""

    kind = "facility_location"
    interface = "Landscape"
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
