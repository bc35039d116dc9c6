"""Runs a `PuzzleModel` inside a search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.learning.mlp.vectors import dot, sum_rows
    from engine.paths.domains.described.estimator import CellEstimator
else:
    from cython.cimports.engine.learning.mlp.vectors import dot, sum_rows
    from cython.cimports.engine.paths.domains.described.estimator import CellEstimator


@cython.final
@cython.cclass
class NetworkEstimator(CellEstimator):
    lows: cython.longlong[::1]
    spans: cython.longlong[::1]
    bins: cython.longlong[::1]
    unit: cython.double
    first: cython.float[:, ::1]
    first_bias: cython.float[::1]
    second: cython.float[:, ::1]
    second_bias: cython.float[::1]
    output: cython.float[::1]
    output_bias: cython.double
    rows: cython.int[::1]  # The active inputs of a layer, and their values.
    scales: cython.float[::1]
    hidden: cython.float[::1]

    def __init__(self, model: Any) -> None:
        self.lows, self.spans, self.bins, self.unit = model.lows, model.spans, model.bins, model.unit
        self.first, self.first_bias = model.weights["first"], model.weights["first_bias"]
        self.second, self.second_bias = model.weights["second"], model.weights["second_bias"]
        self.output, self.output_bias = model.weights["output"], model.weights["output_bias"][0]
        widest = max(len(model.lows), len(self.first_bias))
        self.rows, self.scales = np.zeros(widest, np.intc), np.zeros(widest, np.float32)
        self.hidden = np.zeros(widest, np.float32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        rows, scales = cython.address(self.rows[0]), cython.address(self.scales[0])
        hidden = cython.address(self.hidden[0])
        width: cython.int = self.first_bias.shape[0]
        second_width: cython.int = self.second_bias.shape[0]
        count: cython.int = self.lows.shape[0]
        first: cython.longlong = 0
        index: cython.int
        for index in range(count):
            offset: cython.longlong = min(max(cells[index] - self.lows[index], 0), self.spans[index] - 1)
            rows[index], scales[index] = first + offset * self.bins[index] // self.spans[index], 1
            first += self.bins[index]
        self.effort += (count + second_width // 2) * width // 8
        sum_rows(
            hidden, cython.address(self.first_bias[0]), cython.address(self.first[0, 0]), rows, scales, count, width
        )
        count = 0
        for index in range(width):
            rows[count], scales[count] = index, hidden[index]
            count += hidden[index] > 0
        second = cython.address(self.second[0, 0])
        sum_rows(hidden, cython.address(self.second_bias[0]), second, rows, scales, count, second_width)
        for index in range(second_width):
            hidden[index] = max(hidden[index], 0)
        return self.unit * max(0.0, self.output_bias + dot(hidden, cython.address(self.output[0]), second_width))
