"""The best packing, by dynamic programming on an expanding core. Pisinger (1997).

Greedy filling stops at the break item, and the best packing differs from it mostly near there. So the core starts empty
and grows by an item on either side: one to add, one to remove. A state is one way to decide the core. It is dropped if
another is worth as much and weighs no more, or if even fractions of the items outside cannot make it the best.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.optimisation.domains.knapsack.counting_bound import BYTES_PER_ITEM, counting_bound
from engine.optimisation.runner import exact_search

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY
    from engine.memory import Block
    from engine.native import INFINITY, floor, memmove, memset
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, floor, memmove, memset
    from cython.cimports.engine.optimisation.search import LandscapeSearch

GREEDY = cython.declare(cython.const[cython.int], -1)
MOST_CHANGES = cython.declare(cython.const[cython.longlong], 2**31 - 1)
# Bounds are widened by this share, so that rounding never drops the best state.
ROUNDING = cython.declare(cython.const[cython.double], 1e-13)
# A proof that takes more nodes than this for each item is worth the counting bound, which costs about as much.
EASY_NODES_PER_ITEM = cython.declare(cython.const[cython.longlong], 50)

State: Any = cython.struct(weight=cython.double, value=cython.double, change=cython.int)
# An item decided unlike the greedy filling, and the change before it.
Change: Any = cython.struct(item=cython.int, earlier=cython.int)


@exact_search
def dynamic_programming(search: LandscapeSearch) -> None:
    core: ExpandingCore = ExpandingCore(search)
    with cython.nogil:
        core.solve(EASY_NODES_PER_ITEM * core.size)
    if search.incumbent.cost > search.incumbent.bound and search.budget.alive():
        core.count_items()
        with cython.nogil:
            core.solve(search.budget.max_nodes)


@cython.final
@cython.cclass
class ExpandingCore:
    search: LandscapeSearch
    values: cython.double[::1]
    weights: cython.double[::1]
    capacity: cython.double
    whole_values: cython.bint
    size: cython.int
    greedy: State
    break_item: cython.int
    to_remove: cython.int  # The next items outside the core.
    to_add: cython.int

    halves: Block  # The states by rising weight and value, and room for the next ones.
    states: cython.pointer[State]
    count: cython.longlong
    changes: Block
    change_count: cython.longlong
    best: State
    lower_bound: cython.double  # The value to beat.
    packing: Block

    def __init__(self, search: LandscapeSearch) -> None:
        problem = search.problem
        self.search = search
        self.values, self.weights, self.capacity = problem.values, problem.weights, problem.capacity
        self.whole_values = problem.whole_values
        self.size = len(problem.items)
        self.halves, self.changes, self.packing = Block(search.budget), Block(search.budget), Block(search.budget)
        self.packing.require(self.size)
        self.states = cython.cast(cython.pointer[State], self.halves.require(cython.sizeof(State)))

        self.greedy = State(0, 0, GREEDY)
        self.break_item = 0
        while self.break_item < self.size and self.greedy.weight + self.weights[self.break_item] <= self.capacity:
            self.greedy.weight += self.weights[self.break_item]
            self.greedy.value += self.values[self.break_item]
            self.break_item += 1
        self.to_remove, self.to_add = self.break_item - 1, self.break_item
        self.states[0] = self.best = self.greedy
        self.count = 1
        self.lower_bound = max(self.greedy.value, -search.incumbent.cost)
        self.publish(self.upper_bound(cython.address(self.greedy)))

    def count_items(self) -> None:
        """Lower the upper bound to the counting bound, where rounding it down can make it exact."""
        problem, budget = self.search.problem, self.search.budget
        room: cython.longlong = BYTES_PER_ITEM * int(self.size)
        if self.whole_values and self.break_item < self.size and budget.reserve(room):
            self.publish(floor(counting_bound(problem.values, problem.weights, self.capacity, self.break_item, budget)))
            budget.release(room)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def solve(self, until: cython.longlong) -> cython.void:
        """Expand the core until nothing can beat the best packing, or the nodes have passed `until`."""
        while self.count and (self.to_add < self.size or self.to_remove >= 0):
            if self.search.budget.nodes > until or self.search.incumbent.cost <= self.search.incumbent.bound:
                return
            adding: cython.bint = self.to_remove < 0 or (
                self.to_add < self.size and self.to_add - self.break_item < self.break_item - self.to_remove
            )
            item = self.to_add if adding else self.to_remove
            self.to_add += adding
            self.to_remove -= not adding
            if not self.search.budget.spend():
                return
            if self.may_change(item) and not self.expand(item):
                return
        self.publish(self.lower_bound)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def may_change(self, item: cython.int) -> cython.bint:
        """Say whether a better packing could decide an item unlike the greedy one. Dembo and Hammer (1980)."""
        if self.break_item == self.size:
            return False
        sign = 1 if item >= self.break_item else -1
        room = self.capacity - self.greedy.weight - sign * self.weights[item]
        rate = self.values[self.break_item] / self.weights[self.break_item]
        return self.rounded(self.greedy.value + sign * self.values[item], room * rate) > self.lower_bound

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def upper_bound(self, state: cython.pointer[State]) -> cython.double:
        """Bound what a state can become, by filling or emptying it with a fraction of the next item."""
        room = self.capacity - state.weight
        item = self.to_add if room >= 0 else self.to_remove
        if room == 0 or item == self.size:
            return state.value
        if item < 0 or self.weights[item] == 0:
            return -INFINITY
        return self.rounded(state.value, room * self.values[item] / self.weights[item])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rounded(self, value: cython.double, fraction: cython.double) -> cython.double:
        bound = value + fraction + ROUNDING * (value + abs(fraction))
        return floor(bound) if self.whole_values else bound

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, item: cython.int) -> cython.bint:
        """Merge the states with their copies that decide `item` the other way. Return false if the budget ends."""
        count = self.count
        if not self.make_room():
            self.search.budget.end(OUT_OF_MEMORY)
            return False
        old, changes = self.states, cython.cast(cython.pointer[Change], self.changes.data)
        new = cython.cast(cython.pointer[State], self.halves.data)
        if new == old:
            new += count
        sign = 1 if item >= self.break_item else -1
        weight, value = sign * self.weights[item], sign * self.values[item]

        state = cython.declare(State)
        kept: cython.longlong = 0
        same: cython.longlong = 0
        changed: cython.longlong = 0
        lighter_value: cython.double = -INFINITY
        highest: cython.double = -INFINITY
        while (same < count or changed < count) and self.search.budget.spend():
            is_changed: cython.bint = same == count or (
                changed < count and old[changed].weight + weight < old[same].weight
            )
            if is_changed:
                state = State(old[changed].weight + weight, old[changed].value + value, old[changed].change)
                changed += 1
            else:
                state = old[same]
                same += 1
            if state.value <= lighter_value:
                continue
            lighter_value = state.value
            upper_bound = self.upper_bound(cython.address(state))
            if upper_bound <= self.lower_bound:
                continue
            if is_changed:
                changes[self.change_count] = Change(item, state.change)
                state.change = self.change_count
                self.change_count += 1
            if state.weight <= self.capacity and state.value > self.lower_bound:
                self.best, self.lower_bound = state, state.value
            if kept and new[kept - 1].weight == state.weight:
                kept -= 1
            new[kept] = state
            kept += 1
            highest = max(highest, upper_bound)
        finished: cython.bint = same == count and changed == count
        self.states, self.count = new, kept
        self.publish(max(highest, self.lower_bound) if finished else INFINITY)
        return finished and not self.search.budget.ended()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def make_room(self) -> cython.bint:
        """Make room for twice as many states beside the present ones, and for a change to each of those."""
        offset = self.states - cython.cast(cython.pointer[State], self.halves.data)
        if not self.halves.make_room(max(offset + self.count, 3 * self.count) * cython.sizeof(State)):
            return False
        first = cython.cast(cython.pointer[State], self.halves.data)
        self.states = first + offset
        if 0 < offset < 2 * self.count:
            memmove(first, self.states, self.count * cython.sizeof(State))
            self.states = first
        needed = self.change_count + self.count
        return needed <= MOST_CHANGES and self.changes.make_room(needed * cython.sizeof(Change))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def publish(self, upper_bound: cython.double) -> cython.void:
        """Hand over the best packing if it is new, and a proven upper bound on the value of any."""
        if -self.best.value < self.search.incumbent.cost:
            taken, changes = (
                cython.cast(cython.p_uchar, self.packing.data),
                cython.cast(cython.pointer[Change], self.changes.data),
            )
            memset(taken, True, self.break_item)
            memset(taken + self.break_item, False, self.size - self.break_item)
            change = self.best.change
            while change != GREEDY:
                taken[changes[change].item] ^= 1
                change = changes[change].earlier
            self.search.landscape.load(taken)
            self.search.update_incumbent()
        if upper_bound <= -self.search.incumbent.cost * (1 + (0 if self.whole_values else ROUNDING)):
            upper_bound = -self.search.incumbent.cost  # Sums of fractions differ in their last digits with their order.
        self.search.incumbent.bound = max(self.search.incumbent.bound, -upper_bound)
