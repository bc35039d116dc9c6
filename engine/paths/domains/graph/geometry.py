"""Where a graph's nodes are, and which of them is nearest to a place."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.nearest import KdTree

EARTH_RADIUS_M = 6_371_008.8


def on_unit_sphere(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn rows of longitude and latitude into points in space, where a shorter chord is a shorter way round."""
    longitude, latitude = np.radians(degrees[:, 0]), np.radians(degrees[:, 1])
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def chord_in_metres(chord: float) -> float:
    return 2 * EARTH_RADIUS_M * math.asin(min(1.0, chord / 2))


class SpatialIndex:
    """Holds the given `nodes`. Distances are in metres if the coordinates are `in_degrees`."""

    def __init__(self, coordinates: NDArray[np.float64], nodes: NDArray[np.intp], in_degrees: bool) -> None:
        self.nodes, self.in_degrees = nodes, in_degrees
        self.tree = KdTree(self._in_space(coordinates[nodes]))
        self.nbytes = nodes.nbytes + self.tree.nbytes

    def nearest(self, x: float, y: float) -> tuple[int, float]:
        at, distance = self.tree.nearest(*self._in_space(np.array([[x, y]]))[0])
        return int(self.nodes[at]), chord_in_metres(distance) if self.in_degrees else distance

    def _in_space(self, coordinates: NDArray[np.float64]) -> NDArray[np.float64]:
        return on_unit_sphere(coordinates) if self.in_degrees else np.column_stack([coordinates, 0 * coordinates[:, 0]])
