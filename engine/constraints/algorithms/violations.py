"""Which constraints a complete assignment breaks, kept up to date as its values change."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.constraints.propagation.propagator import Propagator
    from engine.native import sqrt

    Occupants: Any
else:
    from cython.cimports.engine.constraints.propagation.propagator import Propagator
    from cython.cimports.engine.native import sqrt


@cython.final
@cython.cclass
class ConflictCounts:
    """The first `count` of `variables` are in conflict: `conflict_counts` says in how many constraints.

    Differences are counted in tables, so a value's `conflicts` are a look-up. Conditions have to be evaluated.
    """

    if TYPE_CHECKING:  # Inlined from violations.pxd.
        conflicts: Callable[[cython.int, cython.longlong], cython.int]
        occupants: Callable[[cython.int, cython.longlong], Any]

    def __init__(self, propagator: Propagator) -> None:
        self.propagator = propagator
        self.store = propagator.store
        self.model = model = propagator.model
        self.evaluator = owner = propagator.evaluator
        self.count = 0
        self.difference_weight = 1
        count: cython.size_t = model.variable_count
        self.variables = cython.cast(cython.p_int, owner.allocate(3 * count * cython.sizeof(cython.int)))
        self.positions = self.variables + count
        self.conflict_counts = self.positions + count
        self.has_value = cython.cast(cython.p_uchar, owner.allocate(count))
        self.violations = cython.cast(
            cython.p_double, owner.allocate(2 * model.condition_count * cython.sizeof(cython.double))
        )
        self.weights = self.violations + model.condition_count
        index: cython.int
        for index in range(model.condition_count):
            self.weights[index] = 1
        self._make_disequality_tables()
        self._make_group_tables()

    def _make_disequality_tables(self) -> None:
        count: cython.int = self.model.variable_count
        size: cython.size_t = 0
        index: cython.int
        for index in range(count):
            if self.model.disequalities.starts[index] < self.model.disequalities.starts[index + 1]:
                size += self.model.variables[index].high - self.model.variables[index].low + 1
        cells = cython.cast(cython.p_int, self.evaluator.allocate(size * cython.sizeof(cython.int)))
        self.conflicts_at = cython.cast(
            cython.pointer[cython.p_int], self.evaluator.allocate(count * cython.sizeof(cython.p_int))
        )
        for index in range(count):
            if self.model.disequalities.starts[index] < self.model.disequalities.starts[index + 1]:
                self.conflicts_at[index] = cells
                cells += self.model.variables[index].high - self.model.variables[index].low + 1

    def _make_group_tables(self) -> None:
        count: cython.int = self.model.group_count
        size: cython.size_t = 0
        index: cython.int
        for index in range(count):
            size += self.model.groups[index].span
        cells = cython.cast(cython.pointer[Occupants], self.evaluator.allocate(size * cython.sizeof(Occupants)))
        self.occupants_at = cython.cast(
            cython.pointer[cython.pointer[Occupants]], self.evaluator.allocate(count * cython.sizeof(cython.p_void))
        )
        for index in range(count):
            self.occupants_at[index] = cells
            cells += self.model.groups[index].span

    # Changing the assignment. `place` and `unassign` count differences only: conditions need every variable's value.

    def place(self, variable: cython.int, value: cython.longlong) -> cython.void:
        self.evaluator.values[variable] = value
        self.has_value[variable] = True
        self.count_differences(variable, 1)

    def unassign(self, variable: cython.int) -> cython.void:
        self.has_value[variable] = False
        self.count_differences(variable, -1)

    def change(self, variable: cython.int, value: cython.longlong) -> cython.void:
        self.unassign(variable)
        self.place(variable, value)
        at: cython.int
        for at in range(self.model.watchers.starts[variable], self.model.watchers.starts[variable + 1]):
            condition: cython.int = self.model.watchers.links[at].other
            self.record(condition, self.violation(condition))

    def count_differences(self, variable: cython.int, sign: cython.int) -> cython.void:
        """Add the variable's value to the tables, or with a negative sign take it out."""
        values = self.evaluator.values
        first: cython.int = self.model.disequalities.starts[variable]
        last: cython.int = self.model.disequalities.starts[variable + 1]
        self.store.effort += last - first
        value, links, given, tables = (
            values[variable],
            self.model.disequalities.links,
            self.model.variables,
            self.conflicts_at,
        )
        at: cython.int
        for at in range(first, last):
            neighbour: cython.int = links[at].other
            denied = value + links[at].offset
            if given[neighbour].low <= denied <= given[neighbour].high:
                tables[neighbour][denied - given[neighbour].low] += sign
                if values[neighbour] == denied and self.has_value[neighbour]:
                    self.count_conflict(neighbour, sign)
                    self.count_conflict(variable, sign)
        for at in range(self.model.memberships.starts[variable], self.model.memberships.starts[variable + 1]):
            occupants = self.occupants(at, value)
            others: cython.int = occupants.count - (sign < 0)
            if others:
                self.count_conflict(variable, sign)
            if others == 1:
                self.count_conflict(occupants.members_xor ^ (variable if sign < 0 else 0), sign)
            occupants.count += sign
            occupants.members_xor ^= variable

    def count_conflict(self, variable: cython.int, amount: cython.int) -> cython.void:
        if self.conflict_counts[variable] == 0:
            self.positions[variable] = self.count
            self.variables[self.count] = variable
            self.count += 1
        self.conflict_counts[variable] += amount
        if self.conflict_counts[variable] == 0:
            self.count -= 1
            last: cython.int = self.variables[self.count]
            self.variables[self.positions[variable]] = last
            self.positions[last] = self.positions[variable]

    # Conditions

    def evaluate_conditions(self) -> cython.void:
        condition: cython.int
        for condition in range(self.model.condition_count):
            self.record(condition, self.violation(condition))

    def forget_conditions(self) -> cython.void:
        condition: cython.int
        for condition in range(self.model.condition_count):
            self.record(condition, 0)

    def violation(self, condition: cython.int) -> cython.double:
        """The square root keeps a condition on large numbers from drowning the others."""
        if not self.propagator.is_open(condition) or not self.store.work(self.model.conditions[condition].weight):
            return 0
        return sqrt(self.evaluator.violation(condition))

    def record(self, condition: cython.int, violation: cython.double) -> cython.void:
        at: cython.int
        if (violation > 0) != (self.violations[condition] > 0):
            for at in range(self.model.scopes.starts[condition], self.model.scopes.starts[condition + 1]):
                self.count_conflict(self.model.scopes.links[at].other, 1 if violation > 0 else -1)
        self.violations[condition] = violation

    def has_conditions(self, variable: cython.int) -> cython.bint:
        at: cython.int
        for at in range(self.model.watchers.starts[variable], self.model.watchers.starts[variable + 1]):
            if self.propagator.is_open(self.model.watchers.links[at].other):
                return True
        return False

    # Penalties: broken constraints, by their weights

    def first_cheap_value(
        self, variable: cython.int, value: cython.longlong, last: cython.longlong, penalty: cython.double
    ) -> cython.longlong:
        """Skip the values, from `value` to `last`, whose disequalities alone would cost more than `penalty`."""
        counts, low = self.conflicts_at[variable], self.model.variables[variable].low
        while counts != cython.NULL and value <= last and self.difference_weight * counts[value - low] > penalty:
            value += 1
        return value

    def present_conflicts(self, variable: cython.int) -> cython.int:
        itself: cython.int = self.model.memberships.starts[variable + 1] - self.model.memberships.starts[variable]
        return self.conflicts(variable, self.evaluator.values[variable]) - itself

    def present_penalty(self, variable: cython.int) -> cython.double:
        penalty = self.difference_weight * self.present_conflicts(variable)
        at: cython.int
        for at in range(self.model.watchers.starts[variable], self.model.watchers.starts[variable + 1]):
            condition: cython.int = self.model.watchers.links[at].other
            penalty += self.weights[condition] * self.violations[condition]
        return penalty

    def condition_penalty(self, variable: cython.int, value: cython.longlong) -> cython.double:
        """Return the penalty of the variable's conditions if it had another value."""
        current = self.evaluator.values[variable]
        self.evaluator.values[variable] = value
        penalty: cython.double = 0
        at: cython.int
        for at in range(self.model.watchers.starts[variable], self.model.watchers.starts[variable + 1]):
            condition: cython.int = self.model.watchers.links[at].other
            penalty += self.weights[condition] * self.violation(condition)
        self.evaluator.values[variable] = current
        return penalty

    def add_weight(self, variable: cython.int) -> cython.void:
        """Make the variable's broken constraints count for more. All differences share one weight."""
        self.difference_weight += self.present_conflicts(variable) > 0
        at: cython.int
        for at in range(self.model.watchers.starts[variable], self.model.watchers.starts[variable + 1]):
            condition: cython.int = self.model.watchers.links[at].other
            self.weights[condition] += self.violations[condition] > 0
