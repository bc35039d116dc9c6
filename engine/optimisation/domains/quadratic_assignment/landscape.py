"""Quadratic assignment as a landscape: a permutation, changed by swaps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import memcpy
    from engine.optimisation.landscape import Landscape
    from engine.rng import Random

    Move: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class SwapLandscape(Landscape):
    """Facility i is at `place[i]`. A move swaps the places of facilities `a` and `b`."""

    def __init__(self, problem: Any, budget: Budget, rng: Random) -> None:
        size = problem.count
        swaps = size * (size - 1) // 2
        super().__init__(budget, rng, size=size, neighbourhood=swaps, solution_bytes=size * cython.sizeof(cython.int))
        self.flows, self.distances, self.layers = problem.flows, problem.distances, problem.layers
        self.block = Block(budget)
        self.place = cython.cast(cython.p_int, self.block.require(2 * self.solution_bytes))
        self.table = Block(budget)
        self.deltas = cython.NULL

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def save(self, solution: cython.p_void) -> cython.void:
        memcpy(solution, self.place, self.solution_bytes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        memcpy(self.place, solution, self.solution_bytes)
        self.refresh()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        for facility in range(self.size):
            self.place[facility] = facility
        self.rng.shuffle(self.place, self.size)
        self.refresh()

    def refresh(self) -> cython.void:
        self.recompute()
        if self.deltas != cython.NULL:
            self.tabulate()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recompute(self) -> cython.void:
        total: cython.double = 0
        for i in range(self.size):
            for j in range(self.size):
                total += self.flows[i, j] * self.distances[self.place[i], self.place[j]]
        self.cost = total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        """The swaps are numbered by how far apart their facilities are, counting round a ring."""
        a = index % self.size
        b = a + 1 + index // self.size
        b -= self.size if b >= self.size else 0
        move.a, move.b = min(a, b), max(a, b)
        move.delta = self.deltas[move.a * self.size + move.b] if self.deltas != cython.NULL else self.swap_delta(a, b)
        return a != b

    def swap_delta(self, a: cython.int, b: cython.int) -> cython.double:
        place = self.place
        p, q = place[a], place[b]
        delta: cython.double = (self.flows[a, a] - self.flows[b, b]) * (self.distances[q, q] - self.distances[p, p])
        delta += (self.flows[a, b] - self.flows[b, a]) * (self.distances[q, p] - self.distances[p, q])
        for layer in range(self.layers.shape[0]):
            from_a, from_b = cython.address(self.layers[layer, 0, a, 0]), cython.address(self.layers[layer, 0, b, 0])
            from_p, from_q = cython.address(self.layers[layer, 1, p, 0]), cython.address(self.layers[layer, 1, q, 0])
            # The sums begin by cancelling their terms for a and b, which were counted above.
            even: cython.double = -(from_a[a] - from_b[a]) * (from_q[p] - from_p[p])
            odd: cython.double = -(from_a[b] - from_b[b]) * (from_q[q] - from_p[q])
            for k in range(1, self.size, 2):  # Two sums, so that each addition need not wait for the last.
                even += (from_a[k - 1] - from_b[k - 1]) * (from_q[place[k - 1]] - from_p[place[k - 1]])
                odd += (from_a[k] - from_b[k]) * (from_q[place[k]] - from_p[place[k]])
            if self.size % 2:
                k = self.size - 1
                even += (from_a[k] - from_b[k]) * (from_q[place[k]] - from_p[place[k]])
            delta += even + odd
        return delta

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        self.place[move.a], self.place[move.b] = self.place[move.b], self.place[move.a]
        self.cost += move.delta
        if self.deltas != cython.NULL:
            self.update_table(move.a, move.b)

    def keep_delta_table(self) -> None:
        """From now on keep the delta of every swap, which pays if all are read after each move."""
        if self.table.grow((self.size + 2) * self.size * cython.sizeof(cython.double)):
            self.deltas = cython.cast(cython.p_double, self.table.data)
            self.tabulate()

    def tabulate(self) -> cython.void:
        """Fill the table. If time runs out first, nothing will read it."""
        for a in range(self.size):
            if a % 16 == 15 and not self.budget.alive():
                return
            for b in range(a + 1, self.size):
                self.deltas[a * self.size + b] = self.swap_delta(a, b)

    def update_table(self, a: cython.int, b: cython.int) -> cython.void:
        """After a swap, each swap of two other facilities changes by one product a layer. Taillard (1991)."""
        size, place = self.size, self.place
        flow = self.deltas + size * size
        distance = flow + size
        for layer in range(self.layers.shape[0]):
            for k in range(size):
                flow[k] = self.layers[layer, 0, a, k] - self.layers[layer, 0, b, k]
                distance[k] = self.layers[layer, 1, place[a], place[k]] - self.layers[layer, 1, place[b], place[k]]
            for i in range(size):
                row, flow_i, distance_i = self.deltas + i * size, flow[i], distance[i]
                for j in range(i + 1, size):
                    row[j] += (flow_i - flow[j]) * (distance[j] - distance_i)
        for k in range(size):
            self.deltas[min(a, k) * size + max(a, k)] = self.swap_delta(a, k)
            self.deltas[min(b, k) * size + max(b, k)] = self.swap_delta(b, k)
