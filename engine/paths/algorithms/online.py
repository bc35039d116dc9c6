"""Agents that learn their world only by acting in it. Russell and Norvig, section 4.5.

An agent keeps everything in an `AgentMemory`, as plain values. So the same code solves a job's problem from a
dictionary, and explores a caller's world from a store, one request at a time. A step reads the current state and the
previous one, and for LRTA* their neighbours. Only an agent that must replan reads all that it knows.
"""

import heapq
import math
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

State = Any  # Anything hashable but None.
Action = Any

Status = Literal["exploring", "arrived", "exhausted"]


class Percept(NamedTuple):
    state: State
    actions: Sequence[Action]
    goal: bool
    cost: float  # Of the last action.
    estimate: float


@dataclass(slots=True)
class KnownState:
    """What is known of one state. Its actions are tried in order, so the first `len(results)` are the tried ones."""

    actions: list[Action]
    estimate: float
    goal: bool
    value: float  # LRTA*: the learnt cost to a goal.
    hops: int = 0  # LRTA*: the steps that `value` counts on. Fewer wins a tie, which leads across free moves.
    results: list[State] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)

    @property
    def untried(self) -> int:
        return len(self.actions) - len(self.results)


@dataclass(slots=True)
class AgentProgress:
    state: State = None  # Where the last action was taken.
    choice: int = 0  # Its index in that state's list.
    places: int = 0  # How many states are known. Stored agents keep these fields by name.
    untried: int = 0  # Actions, in all the known states.
    idle_steps: int = 0  # Since the agent last tried something new.
    trail: int = 0  # The heights of the two stacks that online DFS keeps.
    plan: int = 0
    retreating: bool = False


class AgentMemory(Protocol):
    """A `KnownState` may be changed in known: a stored memory saves what was handed out when the step ends."""

    progress: AgentProgress

    def find(self, state: State) -> KnownState | None: ...

    def lookup(self, states: Sequence[State]) -> list[KnownState]:
        """Return what is known of states that have been visited."""

    def add(self, state: State, known: KnownState) -> None: ...

    def stack_item(self, stack: str, height: int) -> Any: ...

    def set_stack_item(self, stack: str, height: int, value: Any) -> None: ...


class OnlineAgent:
    def __init__(self, memory: AgentMemory) -> None:
        self.memory = memory
        self.progress = memory.progress

    def act(self, percept: Percept) -> tuple[Status, Action]:
        """Take in where the last action led, and return the next."""
        progress = self.progress
        here = self.memory.find(percept.state) or self._discover(percept)
        if progress.state is not None:
            (previous,) = self.memory.lookup([progress.state])
            self._record(previous, percept)
            self.learn(previous, percept.state)
        if here.goal != percept.goal or (here.actions != percept.actions and not percept.goal):
            self._update(here, percept)
        choice = None if percept.goal else self.choose(percept.state, here)
        if choice is None:
            progress.state, progress.idle_steps = None, 0
            return "arrived" if percept.goal else "exhausted", None
        progress.state, progress.choice = percept.state, choice
        return "exploring", here.actions[choice]

    def learn(self, previous: KnownState, state: State) -> None:
        raise NotImplementedError

    def choose(self, state: State, here: KnownState) -> int | None:
        """Return the index of an action in `here.actions`, or None if nothing is left to try."""
        raise NotImplementedError

    def _discover(self, percept: Percept) -> KnownState:
        actions, estimate = ([], 0.0) if percept.goal else (list(percept.actions), percept.estimate)
        here = KnownState(actions, estimate, percept.goal, estimate)
        self.memory.add(percept.state, here)
        self.progress.places += 1
        self.progress.untried += here.untried
        return here

    def _update(self, here: KnownState, percept: Percept) -> None:
        """A world may change. What was learnt of the actions that are still offered is kept."""
        offered = dict.fromkeys(() if percept.goal else percept.actions)
        kept = [i for i in range(len(here.results)) if here.actions[i] in offered]
        actions = list(dict.fromkeys(here.actions[i] for i in kept) | offered)
        if offered.keys() != set(here.actions) or here.goal != percept.goal:
            self.progress.untried += len(actions) - len(kept) - here.untried
            here.results, here.costs = [here.results[i] for i in kept], [here.costs[i] for i in kept]
            here.actions, here.goal = actions, percept.goal
            here.value = here.estimate = 0.0 if percept.goal else percept.estimate

    def _record(self, previous: KnownState, percept: Percept) -> None:
        progress = self.progress
        if progress.choice < len(previous.results):
            previous.results[progress.choice], previous.costs[progress.choice] = percept.state, percept.cost
            progress.idle_steps += 1
        else:
            previous.results.append(percept.state)
            previous.costs.append(percept.cost)
            progress.untried -= 1
            progress.idle_steps = 0

    def reachable_states(self, start: State) -> Iterator[tuple[State, KnownState, tuple[State, int] | None]]:
        """Yield the known states within reach, nearest first, each with the state and choice that lead to it."""
        seen: set[Hashable] = {start}
        queue: deque[tuple[State, tuple[State, int] | None]] = deque([(start, None)])
        while queue:
            state, way_in = queue.popleft()
            (known,) = self.memory.lookup([state])
            yield state, known, way_in
            for choice, result in enumerate(known.results):
                if result not in seen:
                    seen.add(result)
                    queue.append((result, (state, choice)))


class OnlineDepthFirst(OnlineAgent):
    """Tries every action where it stands, and then walks back along its trail."""

    def learn(self, previous: KnownState, state: State) -> None:
        progress = self.progress
        if not progress.retreating and state != progress.state:
            self.memory.set_stack_item("trail", progress.trail, progress.state)
            progress.trail += 1

    def choose(self, state: State, here: KnownState) -> int | None:
        progress = self.progress
        progress.retreating = not here.untried
        if here.untried:
            progress.plan = 0
            return len(here.results)
        if not progress.untried:
            return None
        if progress.trail and not progress.plan:
            progress.trail -= 1
            behind = self.memory.stack_item("trail", progress.trail)
            if behind in here.results:
                return here.results.index(behind)
        # The last action cannot be undone, but there may be a way round.
        return self._follow_plan(state, here) if progress.plan or self._make_plan(state) else None

    def _make_plan(self, start: State) -> bool:
        """Stack up the way to the nearest state with an untried action, if one can be reached."""
        ways_in = {}
        for state, known, way_in in self.reachable_states(start):
            ways_in[state] = way_in
            if known.untried:
                while way_in:
                    self.memory.set_stack_item("plan", self.progress.plan, way_in)
                    self.progress.plan += 1
                    way_in = ways_in[way_in[0]]
                return True
        return False

    def _follow_plan(self, state: State, here: KnownState) -> int | None:
        self.progress.plan -= 1
        expected, choice = self.memory.stack_item("plan", self.progress.plan)
        if expected == state and choice < len(here.results):
            return int(choice)
        self.progress.plan = 0  # The world has not done what it did before.
        return self._follow_plan(state, here) if self._make_plan(state) else None


class LrtaStar(OnlineAgent):
    """LRTA*: moves to the neighbour that seems best, and raises the value of the state it leaves to match.

    An untried action is optimistically assumed to cost the state's own estimate.
    Korf (1990), "Real-Time Heuristic Search".
    """

    def learn(self, previous: KnownState, state: State) -> None:
        value, previous.hops, _ = self._best(self.progress.state, previous)
        previous.value = max(previous.value, value)

    def choose(self, state: State, here: KnownState) -> int | None:
        # Left alone, LRTA* cycles for ever in a dead end or on zero-cost moves. Recomputing the values only this
        # seldom keeps the amortised cost of a step constant.
        if self.progress.idle_steps > 4 * self.progress.places + 16:
            self.progress.idle_steps = 0
            self._recompute_values(state)
        value, _, choice = self._best(state, here)
        return choice if value < math.inf else None

    def _best(self, state: State, known: KnownState) -> tuple[float, int, int]:
        """Return the value, hops and choice of the action that seems best."""
        best = (known.estimate if known.untried else math.inf, 0, len(known.results))
        for choice, after in enumerate(self.memory.lookup(known.results)):
            if known.results[choice] != state:
                best = min(best, (known.costs[choice] + after.value, after.hops + 1, choice))
        return best

    def _recompute_values(self, start: State) -> None:
        """Give every state within reach the value that more cycling would end in, by Dijkstra's algorithm."""
        states, records, _ = zip(*self.reachable_states(start), strict=True)
        ways_in: dict[State, list[tuple[int, float]]] = defaultdict(list)
        for number, known in enumerate(records):
            for result, cost in zip(known.results, known.costs, strict=True):
                ways_in[result].append((number, cost))
            known.value = math.inf
        heap = sorted(
            (known.estimate, 0, number) for number, known in enumerate(records) if known.untried or known.goal
        )
        while heap:
            value, hops, number = heapq.heappop(heap)
            (known,) = self.memory.lookup([states[number]])
            if known.value == math.inf:
                known.value, known.hops = value, hops
                for earlier, cost in ways_in[states[number]]:
                    heapq.heappush(heap, (value + cost, hops + 1, earlier))


AGENTS: dict[str, type[OnlineAgent]] = {"online_dfs": OnlineDepthFirst, "lrta_star": LrtaStar}
