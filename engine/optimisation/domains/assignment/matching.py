"""Minimum-cost bipartite matching by shortest augmenting paths.

Jonker and Volgenant (1987), "A Shortest Augmenting Path Algorithm for Dense and Sparse Linear Assignment Problems".
Their augmenting row reduction is left out: it can crawl on reals, and lets one huge cost round off all the prices.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY

UNMATCHED = cython.declare(cython.const[cython.int], -1)


@cython.final
@cython.cclass
class MinimumCostMatching:
    """Gives each row a column of its own. There are no more rows than columns, and an infinite cost forbids a pair."""

    def __init__(self, most_columns: cython.int, budget: Budget | None = None) -> None:
        self.block = Block(budget)
        self.block.require(most_columns * (2 * cython.sizeof(cython.double) + 4 * cython.sizeof(cython.int)))
        self.prices = cython.cast(cython.p_double, self.block.data)
        self.distances = self.prices + most_columns  # In the same order as `order`, as is `previous`.
        self.column_of = cython.cast(cython.p_int, self.distances + most_columns)
        self.row_of = self.column_of + most_columns
        self.previous = self.row_of + most_columns
        self.order = self.previous + most_columns  # The columns: first the `scanned` ones, and then the rest.

    def begin(
        self, costs: cython.pointer[cython.const[cython.double]], rows: cython.int, columns: cython.int
    ) -> cython.void:
        """If every column will be used, price each at its least cost, and give it to that row if it is free."""
        self.costs, self.rows, self.columns = costs, rows, columns
        row: cython.int
        column: cython.int
        for column in range(columns):
            self.column_of[column] = self.row_of[column] = UNMATCHED
            self.prices[column] = INFINITY if rows == columns else 0
        if rows < columns:
            return
        for row in range(rows):
            for column in range(columns):
                if costs[column] < self.prices[column]:
                    self.prices[column], self.previous[column] = costs[column], row
            costs += columns
        for column in range(columns):
            if self.prices[column] == INFINITY:
                self.prices[column] = 0
            elif self.column_of[self.previous[column]] == UNMATCHED:
                self.row_of[column] = self.previous[column]
                self.column_of[self.previous[column]] = column

    def augment(self, row: cython.int) -> cython.bint:
        """Match one more row, by Dijkstra's algorithm on reduced costs. If it cannot be, return false."""
        count, order, distances, previous, prices = self.columns, self.order, self.distances, self.previous, self.prices
        place: cython.int
        for place in range(count):
            order[place], distances[place] = place, INFINITY
        costs = self.costs + cython.cast(cython.size_t, row) * count
        offset: cython.double = 0
        through: cython.int = UNMATCHED  # The place of the column whose row is being scanned.
        self.scanned = 0
        while True:
            least: cython.double = INFINITY
            nearest: cython.int = UNMATCHED
            for place in range(self.scanned, count):
                column = order[place]
                distance = offset + (costs[column] - prices[column])
                if distance < distances[place]:
                    distances[place], previous[place] = distance, through
                if distances[place] <= least and (distances[place] < least or self.row_of[column] == UNMATCHED):
                    least, nearest = distances[place], place
            if least == INFINITY:
                return False
            through = self.scanned
            order[through], order[nearest] = order[nearest], order[through]
            distances[through], distances[nearest] = least, distances[through]
            previous[through], previous[nearest] = previous[nearest], previous[through]
            self.scanned += 1
            column = order[through]
            if self.row_of[column] == UNMATCHED:
                break
            costs = self.costs + cython.cast(cython.size_t, self.row_of[column]) * count
            offset = least - (costs[column] - prices[column])

        for place in range(through):
            prices[order[place]] -= least - distances[place]
        while through != UNMATCHED:
            column, through = order[through], previous[through]
            self.row_of[column] = row if through == UNMATCHED else self.row_of[order[through]]
            self.column_of[self.row_of[column]] = column
        return True

    def solve(
        self, costs: cython.pointer[cython.const[cython.double]], rows: cython.int, columns: cython.int
    ) -> cython.double:
        """Return the least total cost of a small problem, or infinity if some row can have no column."""
        self.begin(costs, rows, columns)
        total: cython.double = 0
        row: cython.int
        for row in range(rows):
            if self.column_of[row] == UNMATCHED and not self.augment(row):
                return INFINITY
        for row in range(rows):
            total += costs[row * columns + self.column_of[row]]
        return total

    def run(self, matrix: Any, budget: Budget) -> tuple[Any, list[int] | None]:
        """Return each row's column, or -1 if the budget ended first; and any rows that share too few columns."""
        costs: cython.double[:, ::1] = matrix
        stuck: cython.int = UNMATCHED
        row: cython.int
        with cython.nogil:
            self.begin(cython.address(costs[0, 0]), costs.shape[0], costs.shape[1])
            for row in range(self.rows):
                if self.column_of[row] == UNMATCHED:
                    if not (budget.spend() and budget.alive()):
                        break
                    if not self.augment(row):
                        stuck = row
                        break
        columns = np.array([self.column_of[row] for row in range(self.rows)])
        if stuck == UNMATCHED:
            return columns, None
        return columns, sorted([stuck, *[self.row_of[self.order[row]] for row in range(self.scanned)]])
