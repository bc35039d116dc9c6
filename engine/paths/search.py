"""What all path searches share: counting and tracing expansions, the depth limit, and saying what was proven."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

from engine.paths.problem import EXACT_BELOW, PathProblem
from engine.result import Outcome, Result

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, Budget
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.paths.solution_path import SolutionPath
    from engine.paths.space import NO_MOVE, Space, copy_state
    from engine.paths.tree import NO_NODE, PathTree
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.solution_path import SolutionPath
    from cython.cimports.engine.paths.space import NO_MOVE, Space, copy_state
    from cython.cimports.engine.paths.tree import NO_NODE, PathTree

LONGEST_TRACE = 10_000
ROUNDING = 1e-12  # The same costs, added in another order, may differ by this share.


@cython.cclass
class PathSearch:
    """A subclass's `explore` leaves its best path in `route`, and in `bound` a cost that no path can beat.

    `bound` need not allow for paths that were pruned, as at the depth limit: `pruned_bound` is the least that those
    may cost. A bound of infinity says that there is no path.
    """

    if TYPE_CHECKING:
        step: Any
        next_successor: Callable[[], bool]  # Inlined from search.pxd.

    def __init__(self, problem: PathProblem, budget: Budget, space: Space | None = None, **options: Any) -> None:
        self.problem = problem
        self.space: Space = space or problem.space
        self.budget = budget
        self.tree = PathTree(self.space, budget)
        self.route: SolutionPath | None = None
        self.bound = 0.0
        self.pruned_bound = INFINITY
        self.depth_limited = False
        self.tracing = bool(options.get("trace"))
        self.trace: list[Any] | None = [] if self.tracing else None
        self.warnings: list[str] = []
        self.stats: dict[str, Any] = {}
        self.buffers = Block()
        self.here = cython.cast(
            cython.p_ulonglong, self.buffers.require(2 * self.space.words * cython.sizeof(cython.ulonglong))
        )
        self.step.state = self.here + self.space.words
        self.current = NO_NODE
        self.estimated_move = NO_MOVE
        self.successors = 0

    def run(self) -> Result:
        if self.space.unsolvable:
            self.bound = INFINITY
            return self.result()
        self.space.attach(self.budget, self.moves_so_far)
        self.budget.watch(self.result)
        collecting = gc.isenabled()
        gc.disable()  # A long path is millions of lists, and looking for cycles among them would stall the search.
        try:
            self.explore()
        finally:
            if collecting:
                gc.enable()
            self.space.attach(None, None)
        result = self.result()
        if (
            self.depth_limited
            and (self.route is None or self.pruned_bound < self.bound)
            and result.outcome is not Outcome.OPTIMAL
        ):
            self.budget.end(OUT_OF_DEPTH)
        return result

    def explore(self) -> None:
        raise NotImplementedError

    def result(self) -> Result:
        """Return what is known so far."""
        result: Result = self.problem.unanswered()
        bound = min(self.bound, self.pruned_bound)
        result.warnings = self.warnings.copy()
        if self.route is not None:
            slack = self.route.cost * ROUNDING
            if self.route.cost >= EXACT_BELOW:
                result.warnings.append("The cost is 2^53 or more, so it is rounded to about 16 digits.")
            elif self.problem.integer_costs:
                slack = min(slack, 0.25)
            result.outcome = Outcome.OPTIMAL if self.route.cost - slack <= bound else Outcome.FEASIBLE
            result.answer |= {"path": self.route.path, "cost": self.route.cost}
            if self.space.names_moves:
                result.answer["moves"] = self.route.moves
        elif bound == INFINITY:
            result.outcome = Outcome.INFEASIBLE
            result.warnings += self.problem.explain_no_path()
        if self.problem.retargeted:
            result.outcome = Outcome.INFEASIBLE
        if self.trace is not None:
            result.answer["trace"] = self.trace.copy()
        result.stats = ({"states": self.tree.states} if self.tree.count else {}) | self.stats
        return result

    def check_admissible(self) -> bool:
        """Say whether the heuristic is admissible, and warn the caller if not."""
        if not self.space.admissible:
            self.warnings.append(self.problem.overestimate_warning)
        return bool(self.space.admissible)

    # Expanding a state

    def visit(self, state: cython.p_ulonglong, depth: cython.int) -> cython.bint:
        """Count and trace a state that is about to be expanded, or return false if the search must end."""
        if not self.budget.spend():
            return False
        if depth > self.budget.depth:
            self.budget.depth = depth
        if self.tracing:
            with cython.gil:
                assert self.trace is not None
                self.tracing = len(self.trace) < LONGEST_TRACE and self.budget.reserve(self.space.label_bytes)
                if self.tracing:
                    self.trace.append(self.space.label(state))
        return True

    def visit_node(self, index: cython.int) -> cython.bint:
        """`visit` a node of the tree, and make it the one whose successors `next_successor` gives."""
        node = self.tree.node(index)
        self.current = index
        copy_state(self.here, node.state, self.space.words)
        self.step.move = NO_MOVE
        self.step.arrival = node.move
        return self.visit(self.here, node.depth)

    def may_deepen(self, depth: cython.int, least_cost: cython.double) -> cython.bint:
        """Say whether a path of `depth` steps may take one more. If not, it is pruned at its `least_cost`."""
        if depth < self.budget.max_depth:
            return True
        self.depth_limited = True
        self.pruned_bound = min(self.pruned_bound, least_cost)
        return False

    def estimate_successor(self) -> cython.double:
        self.estimated_move = self.step.move
        h = self.space.estimate(self.step.state)
        self.estimated_move = NO_MOVE
        return h

    # The tree

    def add_root(self, state: cython.p_ulonglong) -> cython.int:
        """Make the node of a start, or return `NO_NODE`."""
        index = self.tree.add(state)
        if index != NO_NODE:
            self.tree.node(index).parent = NO_NODE
            self.tree.node(index).move = NO_MOVE
        return index

    def link(self, index: cython.int) -> cython.void:
        """Record that the node is reached by `step` from the current one."""
        node, parent = self.tree.node(index), self.tree.node(self.current)
        node.parent = self.current
        node.move = self.step.move
        node.cost = self.step.cost
        node.g = parent.g + self.step.cost
        node.depth = parent.depth + 1

    def path_to(self, index: cython.int) -> list[int]:
        """Return the nodes from the start to this one."""
        nodes = []
        while index != NO_NODE:
            nodes.append(index)
            index = self.tree.node(index).parent
        nodes.reverse()
        return nodes

    def route_to(self, index: cython.int) -> SolutionPath | None:
        route: SolutionPath = SolutionPath(self.space, self.budget)
        for ancestor in self.path_to(index):
            node = self.tree.node(ancestor)
            if not route.add(node.state, node.move, node.cost):
                return None
        return route

    def moves_to_current(self) -> list[int]:
        return [self.tree.node(index).move for index in self.path_to(self.current)[1:]]

    def moves_so_far(self) -> list[int]:
        return self.moves_to_current() + ([] if self.estimated_move == NO_MOVE else [self.estimated_move])
