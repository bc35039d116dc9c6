"""Finds cities that share an address. Left apart, they would fill one another's candidate lists and stall the search.

Under the triangle inequality some shortest tour visits each address once, so a search needs only one city of each.
"""

import numpy as np
from numpy.typing import NDArray

MOST_TRIANGLES_TESTED = 100_000_000
ROUNDING_SHARE = 0.01  # Of the median distance: by this much a matrix may break the triangle inequality.


def representatives(metric: str, data: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return for each city the first one at its address. `data` is a matrix or coordinates, as `Cities` takes them."""
    if metric == "matrix":
        return _in_matrix(data)
    if metric == "geographical":  # TSPLIB puts such cities 1 km apart.
        return np.arange(len(data))
    rows = np.ascontiguousarray(data + 0.0).view(f"V{data.itemsize * data.shape[1]}").ravel()
    _, first, address = np.unique(rows, return_index=True, return_inverse=True)
    return first[address]


def _in_matrix(matrix: NDArray[np.float64]) -> NDArray[np.intp]:
    """Cities share an address if their rows and columns are the same. The diagonal is 0."""
    cities = np.arange(len(matrix))
    first: NDArray[np.intp] = matrix.argmin(axis=1)
    for city in np.flatnonzero(first != cities).tolist():
        if not np.array_equal(matrix[city], matrix[first[city]]):
            first[city] = city
    if (first == cities).all():
        return first
    distinct_rows = matrix[first == cities]
    first = np.where((distinct_rows == distinct_rows[:, first]).all(axis=0), first, cities)
    kept = np.flatnonzero(first == cities)
    repeated = np.flatnonzero(np.bincount(first)[kept] > 1)
    return cities if _has_shortcut(matrix[np.ix_(kept, kept)], repeated) else first


def _has_shortcut(matrix: NDArray[np.float64], through: NDArray[np.intp]) -> bool:
    """Say whether a way through one of these cities beats the direct leg, so that coming back to it may pay."""
    least = matrix - ROUNDING_SHARE * np.median(matrix)
    stride = 1 + len(through) * matrix.size // MOST_TRIANGLES_TESTED
    return any((matrix[:, city, None] + matrix[city] < least).any() for city in through[::stride])
