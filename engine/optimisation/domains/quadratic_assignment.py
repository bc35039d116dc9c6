"""The quadratic assignment problem: a permutation, changed by swaps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid
from engine.optimisation.problem import OptimisationProblem, penalty_above, read_indexes

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import memcpy
    from engine.optimisation.crossover import cross_permutations
    from engine.optimisation.landscape import Landscape, Move, Traits, trait
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.optimisation.crossover import cross_permutations
    from cython.cimports.engine.optimisation.landscape import Landscape, Move, Traits, trait
    from cython.cimports.engine.rng import Random

MOST_TABULATED = cython.declare(cython.const[cython.int], 200)  # Tabu search looks at all the swaps of up to this many.


class AssignmentProblem(OptimisationProblem):
    """A distance that is NaN is missing: no flow may go that way."""

    kind = "quadratic_assignment"

    def __init__(self, flows: NDArray[np.float64], distances: NDArray[np.float64]) -> None:
        self.count = len(flows)
        self.missing = np.isnan(distances)
        if self.missing.any():
            distances = np.where(self.missing, 0, distances)
            self.infeasible_cost = penalty_above(flows.sum() * np.abs(distances).max())
            distances[self.missing] = 2 * self.infeasible_cost / flows.min(where=flows > 0, initial=1)
        self.flows, self.distances = flows, distances
        # The cost of a swap is a sum over layers, each a matrix of flows and one of distances, read along rows only.
        if np.array_equal(distances, distances.T):
            layers = [(flows + flows.T, distances)]
        elif np.array_equal(flows, flows.T):
            layers = [(flows, distances + distances.T)]
        else:
            layers = [(flows, distances), (flows.T, distances.T)]
        self.layers = np.array(layers, order="C")
        self.nbytes = flows.nbytes + distances.nbytes + self.layers.nbytes

    def landscape(self, budget: Budget, rng: Random) -> Landscape:
        return Assignment(self, budget, rng)

    def encode(self, solution: Any) -> bytes:
        places = read_indexes(solution, self.count, every=True)
        for i, j in np.argwhere(self.missing[np.ix_(places, places)] & (self.flows > 0))[:1].tolist():
            raise Invalid(f"The flow from {i} to {j} would go from place {places[i]} to {places[j]}, which is null.", i)
        return np.array(places, np.intc).tobytes()

    def decode(self, saved: bytes) -> Any:
        return np.frombuffer(saved, np.intc).tolist()


@cython.final
@cython.cclass
class Assignment(Landscape):
    """Facility i is at `place[i]`. A move swaps the places of facilities `a` and `b`."""

    flows: cython.double[:, ::1]
    distances: cython.double[:, ::1]
    layers: cython.double[:, :, :, ::1]
    block: Block
    place: cython.p_int
    table: Block  # When tabu search asks for it: the delta of every swap, and room for two rows.
    deltas: cython.p_double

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
        self.start_over()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        for facility in range(self.size):
            self.place[facility] = facility
        self.rng.shuffle(self.place, self.size)
        self.start_over()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        cross_permutations(self.place, cython.cast(cython.p_int, other), self.size, self.place + self.size, self.rng)
        self.start_over()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def start_over(self) -> cython.void:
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def traits(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Traits]) -> cython.void:
        out.gained[0], out.gained[1] = trait(move.a, self.place[move.b]), trait(move.b, self.place[move.a])
        out.lost[0] = trait(move.a, self.place[move.a])
        out.lost[1] = out.lost[2] = trait(move.b, self.place[move.b])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expect_scans(self) -> cython.void:
        if self.size <= MOST_TABULATED and self.table.grow((self.size + 2) * self.size * cython.sizeof(cython.double)):
            self.deltas = cython.cast(cython.p_double, self.table.data)
            self.tabulate()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tabulate(self) -> cython.void:
        """Fill the table. If time runs out first, nothing will read it."""
        for a in range(self.size):
            if a % 16 == 15 and not self.budget.alive():
                return
            for b in range(a + 1, self.size):
                self.deltas[a * self.size + b] = self.swap_delta(a, b)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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
