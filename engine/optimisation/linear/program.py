"""A linear program, with or without integers."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

TOLERANCE = 1e-6  # By this much a linear condition on reals may be broken,
RELATIVE_TOLERANCE = 1e-13  # or by this share of its terms, where rounding alone comes to more.


@dataclass(frozen=True)
class LinearRow:
    """`lower <= sum(coefficient * cell) <= upper`. The `terms` map cells to coefficients."""

    terms: dict[int, float]
    lower: float
    upper: float


class SparseRows:
    """Rows in compressed form: the terms of row r are from `starts[r]` up to `starts[r + 1]`."""

    def __init__(self, rows: Sequence[LinearRow]) -> None:
        self.count = len(rows)
        lengths = np.array([len(row.terms) for row in rows], np.intc)
        self.starts = np.concatenate([[0], lengths.cumsum()]).astype(np.intc)
        self.rows = np.arange(self.count, dtype=np.intc).repeat(lengths)
        columns = np.fromiter(itertools.chain.from_iterable(row.terms for row in rows), np.intc)
        coefficients = np.fromiter(itertools.chain.from_iterable(row.terms.values() for row in rows), np.float64)
        order = np.lexsort((columns, self.rows))
        self.columns, self.coefficients = columns[order], coefficients[order]
        self.lower = np.array([row.lower for row in rows], np.float64)
        self.upper = np.array([row.upper for row in rows], np.float64)
        self.nbytes = 16 * len(columns) + 20 * self.count

    def sums(self, terms: NDArray[np.float64]) -> NDArray[np.float64]:
        """Add up, row by row, a number for each term."""
        return np.bincount(self.rows, terms, self.count).astype(np.float64)

    def hold_at(self, cells: NDArray[np.float64]) -> bool:
        terms = self.coefficients * cells[self.columns]
        activity = self.sums(terms)
        slack = np.maximum(TOLERANCE, RELATIVE_TOLERANCE * self.sums(np.abs(terms)))
        return bool(((self.lower - slack <= activity) & (activity <= self.upper + slack)).all())


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Minimise `costs @ cells + offset`, with the cells between their bounds and the rows between theirs."""

    costs: NDArray[np.float64]
    offset: float
    rows: SparseRows
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    integer: NDArray[np.bool_]

    @functools.cached_property
    def nbytes(self) -> int:
        return self.rows.nbytes + self.costs.nbytes
