"""A robot that slides among polygons. Growing the obstacles by its shape turns it into a point.

Lozano-Pérez (1983), "Spatial Planning: A Configuration Space Approach".
"""

from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.errors import Invalid, within
from engine.paths.domains.motion.obstacles import Obstacles
from engine.paths.domains.motion.visibility import Corners, VisibilitySpace
from engine.paths.problem import PathProblem
from engine.paths.space import Space

Points = NDArray[np.float64]

MOST_CORNER_PAIRS = 2_000_000


class Scene:
    """The obstacles as the robot's reference point meets them. A `robot` of one corner is a point."""

    def __init__(self, obstacles: list[Points], robot: Points) -> None:
        with within("obstacles"):
            pieces = _convex_pieces(obstacles)
        if len(robot) == 1:
            robot_pieces = [robot]
        else:
            try:
                robot_pieces = [shapely.get_coordinates(piece)[1:] for piece in _convex_pieces([robot])]
            except Invalid as error:
                raise Invalid(str(error), "robot") from None

        corners, piece_of = shapely.get_coordinates(pieces, return_index=True)
        if len(corners) * sum(map(len, robot_pieces)) > MOST_CORNER_PAIRS:
            raise Invalid("This robot has too many corners for so many obstacles. Simplify its outline.", "robot")
        grown = np.concatenate([_grow(corners, piece_of, piece) for piece in robot_pieces])
        self.obstacles = _index(grown, has_seams=len(robot) == 1)
        self.nbytes = 3 * self.obstacles.nbytes

    @cached_property
    def corners(self) -> Corners:
        return Corners(self.obstacles)


def _convex_pieces(outlines: list[Points]) -> NDArray[Any]:
    """Return the polygons that are convex, and triangles that make up the others."""
    polygons = np.array([shapely.polygons(outline) for outline in outlines], object)
    for at in np.flatnonzero(~shapely.is_valid(polygons) | (shapely.area(polygons) == 0)).tolist():
        if shapely.convex_hull(polygons[at]).area == 0:
            raise Invalid("This polygon has no area: its corners are in one line.", at)
        place = shapely.is_valid_reason(polygons[at]).partition("[")[2].replace(" ", ", ")
        raise Invalid(
            f"This polygon crosses or touches itself{place and ' at ['}{place}. List its corners in order.", at
        )
    convex = shapely.equals(polygons, shapely.convex_hull(polygons))
    try:
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(polygons[~convex]))
    except shapely.errors.GEOSException:
        raise Invalid("A polygon is too thin somewhere to be cut into triangles. Round its corners off.") from None
    return np.concatenate([polygons[convex], triangles])


def _grow(corners: Points, piece_of: NDArray[Any], robot: Points) -> NDArray[Any]:
    """Return the Minkowski sum of each convex piece and a convex robot turned about its reference point."""
    if not len(corners):
        return np.empty(0, object)
    sums = (corners[:, None] - robot).reshape(-1, 2)
    hulls = np.asarray(shapely.convex_hull(shapely.linestrings(sums, indices=piece_of.repeat(len(robot)))))
    solid: NDArray[Any] = hulls[shapely.area(hulls) > 0]
    return solid


def _index(pieces: NDArray[Any], has_seams: bool) -> Obstacles:
    bounds = shapely.bounds(pieces)
    pieces = shapely.orient_polygons(pieces[_z_order(bounds[:, :2] + bounds[:, 2:])])
    sizes = shapely.get_num_coordinates(pieces)
    corners = np.delete(shapely.get_coordinates(pieces), np.cumsum(sizes) - 1, axis=0)  # A ring repeats its first.
    return Obstacles(corners, np.concatenate([[0], np.cumsum(sizes - 1)]).astype(np.int32), has_seams)


def _z_order(points: Points) -> NDArray[Any]:
    """Order points so that those near in the order are near in the plane."""
    x, y = points.argsort(axis=0, kind="stable").argsort(axis=0).T
    codes = np.zeros(len(points), np.int64)
    for place in range(len(points).bit_length()):
        codes |= (x >> place & 1) << 2 * place | (y >> place & 1) << 2 * place + 1
    return codes.argsort()


class MotionProblem(PathProblem):
    kind = "motion"

    def __init__(self, scene: Scene, start: Points, goal: Points) -> None:
        self.scene, self.start, self.goal = scene, start, goal

    def open_space(self, informed: bool) -> Space:
        space = VisibilitySpace(self.scene.obstacles, self.scene.corners, self.start, self.goal)
        space.unsolvable = self.scene.obstacles.collides(*self.goal)
        return space
