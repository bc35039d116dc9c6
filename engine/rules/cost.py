"""Bounds on the work of a tree, so that only what may be slow has to meter its fuel."""

import math
from dataclasses import dataclass

from engine.rules import semantics, tree

# A loop or a function that may do more work than this burns fuel for itself. Less is charged to what surrounds it.
LITTLE_WORK = 2_000
SLOW_OPERATION = 20
SLOW_OPERATIONS = {"/", "//", "%", "**", *semantics.TO_REAL}


@dataclass(frozen=True)
class Cost:
    work: float = 0  # Operations, less those that burn fuel for themselves.
    iterations: float = 0  # Loop iterations in all.
    metered: float = 0  # The operations that `work` leaves out.

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.work + other.work, self.iterations + other.iterations, self.metered + other.metered)


class Costs:
    """`charges` holds the fuel to burn in each iteration of a loop, or call of a function, that is metered."""

    def __init__(self) -> None:
        self.charges: dict[tree.Node | tree.Function, int] = {}
        self._functions: dict[tree.Function, Cost] = {}

    def of(self, *nodes: tree.Node) -> Cost:
        return sum(map(self._node, nodes), Cost())

    def _node(self, node: tree.Node) -> Cost:
        match node:
            case tree.Number():
                return Cost()
            case tree.Reduce():
                default = self.of(node.default) if node.default else Cost()
                return default + self._clauses(node.clauses, self.of(node.element))
            case tree.For():
                return self._clauses(node.clauses, self.of(*node.body))
            case tree.While():
                return self._loop(node, math.inf, self.of(node.condition, *node.body))
            case tree.Call():
                return self.of(*node.arguments) + self.function(node.function)
        return self.of(*tree.children(node)) + Cost(_own_work(node))

    def function(self, function: tree.Function) -> Cost:
        if function not in self._functions:
            cost = self.of(*function.body) + Cost(2)
            if cost.work > LITTLE_WORK:
                self.charges[function] = int(cost.work)
                cost = Cost(2, cost.iterations, cost.work + cost.metered)
            self._functions[function] = cost
        return self._functions[function]

    def _clauses(self, clauses: tuple[tree.Clause, ...], inner: Cost) -> Cost:
        for clause in reversed(clauses):
            if isinstance(clause, tree.Range):
                inner = self._loop(clause, trip_count(clause), inner)
            elif isinstance(clause, tree.GroupLoop):
                cells = math.prod(clause.cell.variable.shape[-2:])
                inner = self._loop(clause, cells, inner + Cost(4 * len(clause.steps))) + Cost(cells // 32)
            inner += self.of(*tree.children(clause))
        return inner

    def _loop(self, loop: tree.Node, iterations: float, body: Cost) -> Cost:
        if iterations == 0:
            return Cost()
        body += Cost(1, 1)
        if iterations * body.work <= LITTLE_WORK:
            return Cost(iterations * body.work, iterations * body.iterations, iterations * body.metered)
        self.charges[loop] = int(body.work)
        return Cost(body.work, iterations * body.iterations, iterations * (body.work + body.metered))


def trip_count(loop: tree.Range) -> float:
    match loop:
        case tree.Range(start=tree.Number(value=start), stop=tree.Number(value=stop), step=tree.Number(value=step)):
            return float(max(0, -((start - stop) // step))) if step else 0
    return math.inf if loop.most_iterations is None else loop.most_iterations


def _own_work(node: tree.Node) -> int:
    match node:
        case tree.Arithmetic():
            return sum(SLOW_OPERATION if symbol in SLOW_OPERATIONS else 1 for symbol in node.operators)
        case tree.Apply():
            return SLOW_OPERATION if node.function in SLOW_OPERATIONS else len(node.arguments)
        case tree.Member():
            return len(node.options)
        case tree.Allocate():
            return 1 + node.variable.size // 4
        case tree.Line():
            return 4 * sum(node.cell.variable.shape[-2:])
    return 1
