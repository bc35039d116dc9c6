"""What every method shares: the incumbent, which is the best solution so far, and the state of one thread."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, TARGET_REACHED, Budget
    from engine.memory import Block
    from engine.native import INFINITY, atomic_replace, atomic_write, memcpy
    from engine.optimisation.landscape import Landscape
    from engine.optimisation.operators import Penalties, Perturbation
    from engine.rng import Random

    HISTORY_POINTS: cython.int
    Move: Any
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, TARGET_REACHED, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, atomic_replace, atomic_write, memcpy
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.optimisation.operators import Penalties, Perturbation
    from cython.cimports.engine.rng import Random

# Set aside for each variable, to check and write out the answer.
WRAP_UP_MS = cython.declare(cython.const[cython.double], 8e-5)
NO_DEPTH_LIMIT = cython.declare(cython.const[cython.int], 2**30)
NO_NODE_LIMIT = cython.declare(cython.const[cython.longlong], 2**62)


@cython.final
@cython.cclass
class Incumbent:
    """The best feasible solution that any thread has found, and the history of its cost."""

    if TYPE_CHECKING:
        times: Any
        costs: Any

    def __init__(self, target: float, infeasible_cost: float) -> None:
        self.cost = infeasible_cost  # Until there is a solution.
        self.bound = -INFINITY  # No solution costs less. Only an exact method raises it.
        self.target = target
        self.solution = Block()
        self.locked = self.points = self.improvements = 0
        self.spacing = 1

    def offer(self, landscape: Landscape, ms: cython.double) -> cython.void:
        self.lock()
        if landscape.cost < self.cost and self.solution.grow(max(1, landscape.solution_bytes)):
            landscape.save(self.solution.data)
            self.cost = landscape.cost
            self.record(ms)
        self.unlock()

    def restore(self, landscape: Landscape, buffer: Block) -> cython.bint:
        """Put a landscape at the best solution, if there is one. Loading may publish, so it loads an unlocked copy."""
        if self.points == 0 or not buffer.grow(max(1, landscape.solution_bytes)):
            return False
        self.lock()
        memcpy(buffer.data, self.solution.data, landscape.solution_bytes)
        self.unlock()
        landscape.load(buffer.data)
        return True

    def record(self, ms: cython.double) -> cython.void:
        """The history holds every `spacing`th improvement and the latest. When it is full the spacing doubles."""
        if self.points and (self.improvements - 1) % self.spacing:
            self.points -= 1
        elif self.points == HISTORY_POINTS:
            self.points //= 2
            self.spacing *= 2
            for point in range(self.points):
                self.times[point], self.costs[point] = self.times[2 * point], self.costs[2 * point]
        self.times[self.points] = max(ms, self.times[self.points - 1]) if self.points else ms
        self.costs[self.points] = self.cost
        self.points += 1
        self.improvements += 1

    def lock(self) -> cython.void:
        while not atomic_replace(cython.address(self.locked), 0, 1):
            pass

    def unlock(self) -> cython.void:
        atomic_write(cython.address(self.locked), 0)

    def read(self) -> tuple[bytes, list[tuple[float, float]]]:
        """Return the saved solution, and the history as (ms, cost). The history is empty if there is no solution."""
        self.lock()  # Only bytes are made under it: a collection might let in a thread that spins with the GIL.
        try:
            length = self.points * cython.sizeof(cython.double)
            solution = cython.cast(cython.p_char, self.solution.data)[: self.solution.size] if length else b""
            times = cython.cast(cython.p_char, self.times)[:length]
            costs = cython.cast(cython.p_char, self.costs)[:length]
        finally:
            self.unlock()
        return solution, list(zip(array("d", times), array("d", costs), strict=True))


@cython.final
@cython.cclass
class LandscapeSearch:
    """One thread's landscape, budget and generator, placed at a first solution."""

    def __init__(self, problem: Any, budget: Budget, rng: Random, incumbent: Incumbent, initial: bytes | None) -> None:
        self.problem = problem
        self.landscape: Landscape = problem.landscape(budget, rng)
        self.penalties: Penalties = problem.penalties(self.landscape)
        self.buffer = Block(budget)
        self.budget = budget
        self.rng = rng
        self.incumbent = incumbent
        self.next_update = self.restarts = 0
        set_aside: cython.double = min(self.landscape.size * WRAP_UP_MS, budget.max_ms / 2)
        budget.max_ms -= set_aside
        if initial is None:
            with cython.nogil:
                self.landscape.construct()
        else:
            self.landscape.load(cython.cast(cython.p_char, initial))
        self.update_incumbent()

    def update_incumbent(self) -> cython.void:
        """Make the current solution the incumbent if it is better, by a cost that is worked out afresh."""
        self.landscape.recompute()
        size = self.landscape.size
        self.next_update = self.budget.nodes + size * min(size, 512) // 256  # Nearly at once, unless it is large.
        if self.landscape.feasible and self.landscape.cost < self.incumbent.cost:
            self.incumbent.offer(self.landscape, self.budget.elapsed_ms())
            if self.incumbent.cost <= self.incumbent.target:
                self.budget.end(TARGET_REACHED)

    def update_incumbent_if_due(self) -> cython.void:
        """The same for inner loops: a large solution that improves at every step is copied only now and then."""
        cost = self.landscape.cost
        if cost < self.incumbent.cost and self.landscape.feasible:
            due: cython.bint = self.budget.nodes >= self.next_update
            if cost <= self.incumbent.target or (due and cost + self.landscape.tolerance() < self.incumbent.cost):
                self.update_incumbent()

    def make_move(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        self.landscape.apply(move)
        self.update_incumbent_if_due()

    def next_iteration(self) -> cython.bint:
        """Count one iteration of a method's main loop, which `depth` limits. Return false if the search is over."""
        if self.budget.depth < self.budget.max_depth:
            self.budget.depth += not self.budget.ended()
        elif self.budget.max_depth < NO_DEPTH_LIMIT:
            self.budget.end(OUT_OF_DEPTH)
        return not self.budget.ended()

    def restart(self) -> cython.bint:
        """End a round and start afresh. Return false if the search is over."""
        self.update_incumbent()
        if not (self.budget.spend() and self.budget.alive() and self.next_iteration()):
            return False
        self.restarts += 1
        self.penalties.adapt()
        self.landscape.construct()
        self.update_incumbent_if_due()
        return True

    def restart_near_best(self, perturbation: Perturbation, kicks: cython.int) -> cython.bint:
        """Like `restart`, but some kicks away from the best solution, if there is one."""
        self.update_incumbent()
        if self.incumbent.points == 0:
            return self.restart()
        if not (self.budget.spend() and self.budget.alive() and self.next_iteration()):
            return False
        self.restarts += 1
        self.penalties.adapt()
        self.incumbent.restore(self.landscape, self.buffer)
        for _ in range(kicks):
            perturbation.kick()
        return not self.budget.ended()

    def fraction_used(self) -> cython.double:
        """From 0 to 1, for schedules. It reads the clock only if nothing is counted, so that a seed repeats."""
        if self.budget.max_depth == NO_DEPTH_LIMIT:
            return self.budget.fraction_used()
        by_depth = cython.cast(cython.double, self.budget.depth) / self.budget.max_depth
        return max(by_depth, self.budget.fraction_used()) if self.budget.max_nodes < NO_NODE_LIMIT else by_depth
