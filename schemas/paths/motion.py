"""The `motion` problem type."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.algorithm import resolve
from engine.errors import Invalid
from engine.problem import Problem
from schemas import base, values
from schemas.base import array_of
from schemas.paths.results import POINT, path_result_fields
from schemas.problem_schema import ProblemSchema

LARGEST_COORDINATE = 1e12
MOST_CORNERS_OF_A_POLYGON = 5_000
MOST_CORNERS = 100_000
POLYGON = array_of(POINT)


def _read_point(value: Any) -> NDArray[np.float64]:
    return np.array(values.each(value, lambda item: values.number(item, -LARGEST_COORDINATE, LARGEST_COORDINATE), 2))


def _read_polygon(value: Any) -> NDArray[np.float64]:
    if not 3 <= len(values.sequence(value)) <= MOST_CORNERS_OF_A_POLYGON:
        raise Invalid(f"A polygon has from 3 to {MOST_CORNERS_OF_A_POLYGON:,} corners [x, y], not {len(value):,}.")
    return np.array(values.each(value, _read_point))


def _read_obstacles(value: Any) -> list[NDArray[np.float64]]:
    corners = sum(len(polygon) for polygon in values.sequence(value) if isinstance(polygon, list))
    if corners > MOST_CORNERS:
        raise Invalid(f"The obstacles may have {MOST_CORNERS:,} corners in all, and these have {corners:,}.")
    return values.each(value, _read_polygon)


def _read_robot(value: Any) -> NDArray[np.float64]:
    return np.array(values.each(value, _read_point)) if len(values.sequence(value)) == 1 else _read_polygon(value)


class MotionSchema(ProblemSchema):
    """The shortest way for a robot that slides without turning among polygons, which it may touch."""

    kind = "motion"
    slow_to_build = True
    interface = "Space"
    query_fields = ("start", "goal")
    result_fields = path_result_fields(POINT)

    obstacles = base.Field(
        "Polygons, convex or not, in either winding. They may overlap.",
        array_of(POLYGON),
        _read_obstacles,
        required=True,
    )
    robot = base.Field("A polygon around the reference point [0, 0]. By default a point.", POLYGON, _read_robot)
    start = base.Field("Where the reference point starts.", POINT, _read_point, required=True)
    goal = base.Field("Where it must end.", POINT, _read_point, required=True)

    # The engine's part is imported on first use, because it brings Shapely.

    def build(self, fields: dict[str, Any]) -> Any:
        return resolve("engine.paths.domains.motion.problem:Scene")(
            fields["obstacles"], fields.get("robot", np.zeros((1, 2)))
        )

    def pose(self, built: Any, query: dict[str, Any]) -> Problem:
        self.check_stored_query(built, query)
        problem: Problem = resolve("engine.paths.domains.motion.problem:MotionProblem")(
            built, query["start"], query["goal"]
        )
        return problem

    def check_stored_query(self, built: Any, query: dict[str, Any]) -> None:
        if "start" in query and built.obstacles.collides(*query["start"]):
            raise Invalid("The robot collides with an obstacle here. It may touch one, but not overlap it.", "start")
