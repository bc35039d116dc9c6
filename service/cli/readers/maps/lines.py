"""What the readers of maps share: the lengths of lines, coordinate systems, and the graph that they make."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import quote
from schemas.paths.graph.weights import USUAL_ATTRIBUTES, folded

EARTH_RADIUS_M = 6_371_008.8
# EPSG's codes from 4000 to 4999 are nearly all geographic. The coordinates of the few others are far out of range.
GEOGRAPHIC_CRS = re.compile(r"EPSG:[:.0-9]*\b4[0-9]{3}\b|CRS84|longlat|^GEOGC", re.IGNORECASE)

ShowProgress = Callable[[str, float | None], None]  # What is being done, and what share of it is, if that is known.


def could_be_degrees(points: NDArray[np.float64]) -> bool:
    return bool((np.abs(points) <= (360, 90)).all())


def segment_lengths(tails: NDArray[np.float64], heads: NDArray[np.float64], in_degrees: bool) -> NDArray[np.float64]:
    """Between rows of x and y: in metres over the globe if they are `in_degrees`."""
    if not in_degrees:
        return np.asarray(np.hypot(*(heads - tails).T))
    across, up = np.sin(np.radians(heads - tails).T / 2) ** 2
    haversine = up + across * np.cos(np.radians(tails[:, 1])) * np.cos(np.radians(heads[:, 1]))
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def located_nodes(ids: Sequence[Any], points: NDArray[np.float64], in_degrees: bool) -> dict[str, Any]:
    """Return the fields of a graph that say where its nodes are."""
    return {
        "nodes": {"id": list(ids), "x": points[:, 0].tolist(), "y": points[:, 1].tolist()},
        "coordinates": "degrees" if in_degrees else "planar",
        "heuristic": "haversine" if in_degrees else "euclidean",
    }


def unused_directions(attributes: Iterable[str], *roles: str) -> list[str]:
    """Warn of the attributes that look like a `oneway` or a `reverse_weight`, which the service will never see."""
    usual = {name for role in roles for name in USUAL_ATTRIBUTES[role]}
    return [
        f"The roads carry {quote(name)}, which was not used, so a route may run the wrong way."
        for name in attributes
        if folded(name) in usual
    ]
