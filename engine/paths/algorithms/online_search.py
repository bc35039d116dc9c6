"""Runs an online agent in a Space, showing it only its current state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cython

from engine.paths.algorithms.online import (
    AgentProgress,
    KnownState,
    LrtaStar,
    OnlineAgent,
    OnlineDepthFirst,
    Percept,
)
from engine.paths.problem import PathProblem
from engine.result import Result
from engine.rng import Random

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, OUT_OF_MEMORY, Budget
    from engine.native import INFINITY
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.search import PathSearch
    from engine.paths.solution_path import SolutionPath, has_time_to_free
    from engine.paths.space import NO_MOVE, copy_state
    from engine.paths.tree import NO_NODE
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, OUT_OF_MEMORY, Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.search import PathSearch
    from cython.cimports.engine.paths.solution_path import SolutionPath, has_time_to_free
    from cython.cimports.engine.paths.space import NO_MOVE, copy_state
    from cython.cimports.engine.paths.tree import NO_NODE

# What the agent's Python objects take.
STATE_BYTES = 700
ACTION_BYTES = 120
STEP_BYTES = 250


class OutOfBudget(Exception):
    """Unwinds an agent that is in the middle of reading its memory."""


@cython.final
@cython.cclass
class LocalAgentMemory:
    """An `AgentMemory` in this process. A state is the number of its node, and those are given out in order."""

    budget: Budget
    reads: cython.uint
    known: list[KnownState]
    stacks: dict[str, list[Any]]
    progress = cython.declare(object, visibility="readonly")

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.known = []
        self.stacks = {}
        self.progress = AgentProgress()

    def find(self, state: int) -> KnownState | None:
        return self.known[state] if state < len(self.known) else None

    def lookup(self, states: Sequence[int]) -> list[KnownState]:
        self.reads += 1
        if self.reads % 64 == 0 and not has_time_to_free(self.budget, 0):
            raise OutOfBudget
        return [self.known[state] for state in states]

    def add(self, state: int, known: KnownState) -> None:
        self.known.append(known)

    def stack_item(self, stack: str, height: int) -> Any:
        return self.stacks[stack][height]

    def set_stack_item(self, stack: str, height: int, value: Any) -> None:
        self.stacks.setdefault(stack, [])[height:] = [value]


@cython.final
@cython.cclass
class OnlineSearch(PathSearch):
    """The tree only numbers the states, and records the first way to each."""

    agent: Any
    trials: cython.int
    informed: cython.bint
    trial_costs: list[float]
    cheapest: Any

    def __init__(
        self, problem: PathProblem, budget: Budget, agent: type[OnlineAgent], trials: int | None = None, **options: Any
    ) -> None:
        super().__init__(problem, budget, **options)
        memory: Any = LocalAgentMemory(budget)
        self.agent = agent(memory)
        self.trials, self.informed = trials or 1, agent is LrtaStar
        self.trial_costs = []

    def explore(self) -> None:
        self.add_root(self.space.start)
        try:
            while len(self.trial_costs) < self.trials and self.walk():
                if len(self.trial_costs) == 1:
                    self.find_cheapest()
        except OutOfBudget:
            pass

    def walk(self) -> bool:
        """Go from the start until the agent stops. If that is at a goal, keep the walk and return true."""
        steps: list[tuple[int, int, float]] = [(0, NO_MOVE, 0.0)]
        index: cython.int = 0
        cost = 0.0
        while True:
            self.move_to(index)
            if not self.visit(self.here, len(steps) - 1):
                return False
            percept = self.perceive(cost)
            if self.budget.ended():
                return False
            status, move = self.agent.act(percept)
            if status != "exploring":
                break
            if len(steps) > self.budget.max_depth:
                self.budget.end(OUT_OF_DEPTH)
                return False
            index = self.make_move(move)
            if index == NO_NODE:
                return False
            cost = self.step.cost
            steps.append((index, move, cost))

        if status == "exhausted" and not self.agent.progress.untried and self.route is None:
            self.bound = INFINITY
        self.budget.release(STEP_BYTES * (len(steps) - 1))
        return bool(status == "arrived" and self.keep(steps))

    @cython.cfunc
    def move_to(self, index: cython.int) -> cython.void:
        self.current = index
        copy_state(self.here, self.tree.node(index).state, self.space.words)
        self.step.move = self.step.arrival = NO_MOVE

    @cython.cfunc
    def perceive(self, cost: float) -> Any:
        if known := self.agent.memory.find(self.current):
            return Percept(self.current, known.actions, known.goal, cost, known.estimate)
        goal = self.space.is_goal(self.here)
        moves = []
        while not goal and self.next_successor():
            moves.append(self.step.move)
        self.charge(STATE_BYTES + ACTION_BYTES * len(moves))
        return Percept(self.current, moves, goal, cost, self.space.estimate(self.here) if self.informed else 0.0)

    @cython.cfunc
    def make_move(self, move: cython.int) -> cython.int:
        """Return the node that the move leads to, or `NO_NODE` if the budget has ended."""
        self.step.move = move - 1
        if not self.charge(STEP_BYTES) or not self.next_successor():
            return NO_NODE
        index = self.tree.find(self.step.state)
        if index == NO_NODE:
            index = self.tree.add(self.step.state)
            if index != NO_NODE:
                self.link(index)
        return index

    @cython.cfunc
    def charge(self, size: cython.longlong) -> cython.bint:
        if not self.budget.reserve(size):
            self.budget.end(OUT_OF_MEMORY)
        return not self.budget.ended()

    def keep(self, steps: list[tuple[int, int, float]]) -> bool:
        route: SolutionPath = SolutionPath(self.space, self.budget)
        for index, move, cost in steps:
            if not route.add(self.tree.node(index).state, move, cost):
                return False
        self.route = route
        self.trial_costs.append(route.cost)
        return True

    def find_cheapest(self) -> None:
        """Search offline, for the competitive ratio."""
        search: BestFirst = BestFirst(self.problem, self.budget, h_weight=float(self.space.admissible))
        self.space.attach(self.budget, search.moves_so_far)
        search.explore()
        self.space.attach(self.budget, self.moves_so_far)
        if search.route is not None and search.route.cost <= search.pruned_bound:
            self.cheapest = self.bound = search.route.cost

    def result(self) -> Result:
        result = super().result()
        ratio = None
        if self.route is not None and self.cheapest is not None and (self.cheapest or not self.route.cost):
            ratio = min(self.route.cost / self.cheapest, 1e300) if self.cheapest else 1.0
        result.answer["competitive_ratio"] = ratio
        if self.informed:
            result.answer["trials"] = self.trial_costs.copy()
        return result


def online_dfs(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return OnlineSearch(problem, budget, OnlineDepthFirst, **options).run()


def lrta_star(problem: PathProblem, budget: Budget, rng: Random, trials: int, **options: Any) -> Result:
    return OnlineSearch(problem, budget, LrtaStar, trials, **options).run()
