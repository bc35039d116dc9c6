"""Fits an `NnueModel` to samples: backpropagation and Adam in floats, touching only the rows that a batch uses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.learning.learn.factors import Factors
from engine.learning.mlp.backpropagation import Losses
from engine.learning.mlp.model import Weights
from engine.learning.nnue.architecture import Architecture
from engine.learning.nnue.model import aligned

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.learning.learn.samples import POLICY_CHOICES, SampleBuffer
    from engine.learning.mlp.vectors import dot, sum_rows
    from engine.learning.nnue.kernels import (
        SECOND_WIDTH,
        adam_row,
        add_to_rows,
        dot_rows,
        keep_where_positive,
        quick_tanh,
    )
    from engine.native import exp, log, memcpy, memset, prefetch, sqrt
    from engine.rng import Random

    Sample: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.learning.learn.samples import POLICY_CHOICES, Sample, SampleBuffer
    from cython.cimports.engine.learning.mlp.vectors import dot, sum_rows
    from cython.cimports.engine.learning.nnue.kernels import (
        SECOND_WIDTH,
        adam_row,
        add_to_rows,
        dot_rows,
        keep_where_positive,
        quick_tanh,
    )
    from cython.cimports.engine.native import exp, log, memcpy, memset, prefetch, sqrt
    from cython.cimports.engine.rng import Random

BATCH = cython.declare(cython.const[cython.int], 512)
WARM_UP_STEPS = cython.declare(cython.const[cython.double], 50)
WEIGHT_DECAY = cython.declare(cython.const[cython.double], 0.01)
# Adam's epsilon, as a share of the batch's typical error. It keeps a row that one sample used from taking a full step.
DAMPING = cython.declare(cython.const[cython.double], 0.2)
MOST_ACTIVITY = cython.declare(cython.const[cython.double], 0.25)
ACTIVITY_PENALTY = cython.declare(cython.const[cython.double], 0.002)  # As a share of the typical error, too.
FIRST_LAYER_SPREAD = 0.04


@cython.final
@cython.cclass
class NnueTrainer:
    """All parameters are rows of one matrix: the factors, the second layer, its bias, each output, then the policy.

    An output's row holds its weights and then its bias.
    """

    parameters: Any = cython.declare(object, visibility="readonly")
    factors: Any
    matrix: cython.float[:, ::1]
    gradients: cython.float[:, ::1]
    moments: cython.float[:, ::1]
    table: cython.float[:, ::1]  # The first layer's rows, summed from their factors.
    table_gradients: cython.float[:, ::1]
    vectors: cython.float[:, ::1]  # Zeros, the first layer's units, their gradient, and the penalty's gradient.
    ones: cython.float[::1]
    factor_starts: cython.int[::1]
    factor_ids: cython.int[::1]
    factor_scales: cython.float[::1]
    rows: cython.int[:, ::1]
    policy_rows: cython.int[:, ::1]
    input_images: cython.int[:, ::1]
    slot_images: cython.int[:, ::1]
    batch_rows: cython.int[::1]
    row_used: cython.uchar[::1]
    parameter_used: cython.uchar[::1]
    second_rows: cython.int[SECOND_WIDTH]
    width: cython.int
    output_count: cython.int
    bias_row: cython.int
    first_policy_row: cython.int
    is_linear: cython.bint
    payoff_scale: cython.double
    policy_weight: cython.float
    activity: cython.double  # The share of the first layer's units that are on.
    steps: cython.longlong
    squared_error: cython.double
    policy_loss: cython.double
    samples: SampleBuffer
    rng: Random

    def __init__(
        self,
        architecture: Architecture,
        factors: Factors,
        weights: Weights,
        policy_weight: float,
        samples: SampleBuffer,
        rng: Random,
    ) -> None:
        self.factors, self.samples, self.rng, self.policy_weight = factors, samples, rng, policy_weight
        self.factor_starts, self.factor_ids, self.factor_scales = factors.starts, factors.ids, factors.scales
        self.rows, self.policy_rows = architecture.rows, architecture.policy_rows
        self.input_images, self.slot_images = architecture.input_images, architecture.slot_images
        self.is_linear, self.payoff_scale = architecture.is_linear, architecture.payoff_scale
        self.width, self.output_count = weights["first"].shape[1], len(weights["value"])
        self.bias_row = factors.count + SECOND_WIDTH
        self.first_policy_row = self.bias_row + 1 + self.output_count
        for unit in range(SECOND_WIDTH):
            self.second_rows[unit] = factors.count + unit

        count, fields = self.first_policy_row + len(weights["policy"]), len(architecture.layout.cell) + 1
        self.matrix = self.parameters = _zeros(count, self.width)
        self.gradients, self.moments = _zeros(count, self.width), _zeros(count, 2 * self.width)
        self.table, self.table_gradients = (_zeros(architecture.row_count, self.width) for _ in range(2))
        self.vectors, self.ones = _zeros(4, self.width), np.ones(fields, np.float32)
        self.batch_rows = np.zeros(BATCH * (fields + POLICY_CHOICES), np.int32)
        self.row_used, self.parameter_used = np.zeros(architecture.row_count, np.uint8), np.zeros(count, np.uint8)
        for name, part in self._parts().items():
            part[...] = weights[name]
        own_scales = factors.scales[factors.starts[1 : len(factors.starts) - 1]]
        self.parameters[1 : architecture.row_count] = weights["first"][1:] / own_scales[:, None]

    def _parts(self) -> Weights:
        outputs = self.parameters[self.bias_row + 1 : self.first_policy_row]
        return {
            "second": self.parameters[self.second_rows[0] : self.bias_row],
            "second_bias": self.parameters[self.bias_row, :SECOND_WIDTH],
            "value": outputs[:, :SECOND_WIDTH],
            "value_bias": outputs[:, SECOND_WIDTH],
            "policy": self.parameters[self.first_policy_row :],
        }

    def randomise(self, seed: int) -> None:
        """Start from nothing."""
        random, parts = np.random.default_rng(seed), self._parts()
        first = self.parameters[: self.factors.count]
        for part, spread in (
            (first, FIRST_LAYER_SPREAD),
            (parts["second"], (2 / self.width) ** 0.5),
            (parts["value"], 0.1),
        ):
            part[...] = spread * random.standard_normal(part.shape, np.float32)
        parts["second_bias"][...] = 0.05

    def weights(self, with_policy: bool) -> Weights:
        row: cython.int
        for row in range(1, self.table.shape[0]):
            self.fold(row)
        parts = self._parts() | {"first": np.asarray(self.table)}
        return {name: (part if with_policy or name != "policy" else part[:0]).copy() for name, part in parts.items()}

    def train(self, positions: float, window: cython.longlong, rate: cython.double, budget: Budget) -> Losses | None:
        """Train on this many of the latest `window` samples. The value loss is the mean squared error."""
        window = min(window, self.samples.added, self.samples.capacity)
        steps: cython.int = int(np.ceil(positions / BATCH)) if window else 0
        done: cython.int = 0
        value_loss: cython.double = 0
        self.policy_loss = 0
        with cython.nogil:
            while done < steps and budget.alive():
                self.steps += 1
                self.step(window, rate * min(1.0, self.steps / WARM_UP_STEPS))
                value_loss += self.squared_error
                done += 1
        return Losses(value_loss / (done * BATCH), self.policy_loss / (done * BATCH)) if done else None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, window: cython.int, rate: cython.double) -> cython.void:
        batch = cython.declare(cython.pointer[Sample][512])
        index: cython.int
        for index in range(BATCH):
            batch[index] = self.samples.at(self.samples.added - 1 - self.rng.below(window))
            prefetch(batch[index])
            prefetch(cython.cast(cython.p_char, batch[index]) + 64)
        rows: cython.p_int = cython.address(self.batch_rows[0])
        for index in range(BATCH):
            rows = self.write_rows(batch[index], rows)
        for index in range(1, self.table.shape[0]):
            if self.row_used[index]:
                self.fold(index)

        self.set_penalty()
        self.squared_error = 0
        rows = cython.address(self.batch_rows[0])
        for index in range(BATCH):
            self.backpropagate(batch[index], rows)
            rows += batch[index].input_count + 1 + POLICY_CHOICES

        for index in range(1, self.table.shape[0]):
            if self.row_used[index]:
                self.unfold(index)
        epsilon: cython.float = DAMPING * sqrt(self.squared_error / BATCH) + 1e-6
        for index in range(self.matrix.shape[0]):
            if self.parameter_used[index] or self.second_rows[0] <= index < self.first_policy_row:
                self.parameter_used[index] = False
                weights, gradient = cython.address(self.matrix[index, 0]), cython.address(self.gradients[index, 0])
                means, squares = cython.address(self.moments[index, 0]), cython.address(self.moments[index, self.width])
                adam_row(weights, gradient, means, squares, rate, 1 - rate * WEIGHT_DECAY, epsilon, self.width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_penalty(self) -> cython.void:
        """A unit that is off costs a search nothing, so the first layer has an L1 penalty while too many are on."""
        unit: cython.int
        on: cython.double = 0
        for unit in range(self.width):
            on += self.vectors[1, unit] > 0
        self.activity += 0.1 * (on / self.width - self.activity)
        penalty: cython.float = (
            ACTIVITY_PENALTY * sqrt(self.squared_error / BATCH) if self.activity > MOST_ACTIVITY else 0
        )
        for unit in range(self.width):
            self.vectors[3, unit] = penalty

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def write_rows(self, sample: cython.pointer[Sample], out: cython.p_int) -> cython.p_int:
        """Write the table rows and then the policy rows of a sample, under a random symmetry. Return where they end."""
        symmetry = self.rng.below(self.input_images.shape[0])
        images, rows = cython.address(self.input_images[symmetry, 0]), cython.address(self.rows[sample.viewpoint, 0])
        inputs: cython.p_ushort = sample.inputs
        used = cython.address(self.row_used[0])
        count: cython.int = sample.input_count
        index: cython.int
        for index in range(count):
            out[index] = rows[images[inputs[index]]]
            used[out[index]] = True
        out[count] = rows[self.rows.shape[1] - 1]
        used[out[count]] = True
        out += count + 1
        for index in range(POLICY_CHOICES):
            out[index] = self.bias_row  # Any row will do for a choice that is not there.
        for index in range(sample.slot_count):
            slot = self.slot_images[symmetry, sample.slots[index]]
            out[index] = self.first_policy_row + self.policy_rows[sample.viewpoint, slot]
            self.parameter_used[out[index]] = True
        return out + POLICY_CHOICES

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fold(self, row: cython.int) -> cython.void:
        start = self.factor_starts[row]
        ids, scales = cython.address(self.factor_ids[start]), cython.address(self.factor_scales[start])
        zeros, matrix = cython.address(self.vectors[0, 0]), cython.address(self.matrix[0, 0])
        count = self.factor_starts[row + 1] - start
        sum_rows(cython.address(self.table[row, 0]), zeros, matrix, ids, scales, count, self.width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unfold(self, row: cython.int) -> cython.void:
        """Hand a row's gradient on to its factors."""
        start = self.factor_starts[row]
        ids, scales = cython.address(self.factor_ids[start]), cython.address(self.factor_scales[start])
        count, gradient = self.factor_starts[row + 1] - start, cython.address(self.table_gradients[row, 0])
        add_to_rows(cython.address(self.gradients[0, 0]), ids, scales, count, gradient, self.width)
        memset(gradient, 0, self.width * cython.sizeof(cython.float))
        self.row_used[row] = False
        index: cython.int
        for index in range(count):
            self.parameter_used[ids[index]] = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def backpropagate(self, sample: cython.pointer[Sample], rows: cython.p_int) -> cython.void:
        """Add one sample's gradient. A tanh output has the cross-entropy loss, and a linear one the squared error."""
        second = cython.declare(cython.float[SECOND_WIDTH])
        to_second = cython.declare(cython.float[SECOND_WIDTH])
        readers = cython.declare(cython.int[64])  # The rows that read the first layer...
        errors = cython.declare(cython.float[64])  # ... and the gradient at each.
        zeros, first = cython.address(self.vectors[0, 0]), cython.address(self.vectors[1, 0])
        to_first, ones = cython.address(self.vectors[2, 0]), cython.address(self.ones[0])
        matrix, gradients = cython.address(self.matrix[0, 0]), cython.address(self.gradients[0, 0])
        row_count: cython.int = sample.input_count + 1
        unit: cython.int

        sum_rows(first, zeros, cython.address(self.table[0, 0]), rows, ones, row_count, self.width)
        keep_where_positive(first, first, self.width)
        dot_rows(second, matrix, self.second_rows, SECOND_WIDTH, first, self.width)
        bias = matrix + self.bias_row * self.width
        for unit in range(SECOND_WIDTH):
            second[unit] += bias[unit]
            to_second[unit] = 0
        keep_where_positive(second, second, SECOND_WIDTH)

        output: cython.int
        for output in range(self.output_count):
            weights = matrix + (self.bias_row + 1 + output) * self.width
            gradient = gradients + (self.bias_row + 1 + output) * self.width
            total: cython.double = dot(second, weights, SECOND_WIDTH) + weights[SECOND_WIDTH]
            target: cython.double = sample.targets[output] / self.payoff_scale
            error: cython.float = (
                total - target if self.is_linear else quick_tanh(total) - max(-0.999, min(target, 0.999))
            )
            self.squared_error += error * error
            for unit in range(SECOND_WIDTH):
                to_second[unit] += error * weights[unit]
            for unit in range(SECOND_WIDTH):
                gradient[unit] += error * second[unit]
            gradient[SECOND_WIDTH] += error

        keep_where_positive(to_second, second, SECOND_WIDTH)
        gradient = gradients + self.bias_row * self.width
        for unit in range(SECOND_WIDTH):
            gradient[unit] += to_second[unit]
        count: cython.int = 0
        for unit in range(SECOND_WIDTH):
            readers[count], errors[count] = self.second_rows[unit], to_second[unit]
            count += second[unit] > 0
        if sample.slot_count:
            self.policy_errors(rows + row_count, sample.slot_count, errors + count)
            memcpy(readers + count, rows + row_count, POLICY_CHOICES * cython.sizeof(cython.int))
            count += sample.slot_count
        add_to_rows(gradients, readers, errors, count, first, self.width)
        sum_rows(to_first, cython.address(self.vectors[3, 0]), matrix, readers, errors, count, self.width)
        keep_where_positive(to_first, first, self.width)
        add_to_rows(cython.address(self.table_gradients[0, 0]), rows, ones, row_count, to_first, self.width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def policy_errors(self, rows: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        """Write the gradient of a softmax over these rows, the first of which is the right one."""
        first = cython.address(self.vectors[1, 0])
        dot_rows(out, cython.address(self.matrix[0, 0]), rows, POLICY_CHOICES, first, self.width)
        right: cython.float = out[0]
        total: cython.float = 0
        index: cython.int
        for index in range(count):
            out[index] = exp(max(-20.0, min(out[index] - right, 20.0)))
            total += out[index]
        self.policy_loss += log(total)
        share: cython.float = self.policy_weight / total
        for index in range(count):
            out[index] *= share
        out[0] -= self.policy_weight


def _zeros(rows: int, columns: int) -> Any:
    return aligned(np.zeros((rows, columns), np.float32))
