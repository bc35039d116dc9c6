"""Inference: removing the values that the constraints rule out. Every method is false if a variable has none left."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.constraints.propagation.bounds import BoundsPropagator
    from engine.constraints.propagation.store import DomainStore, dequeue, enqueue, new_queue
    from engine.native import INFINITY, lowest_bit, popcount
else:
    from cython.cimports.engine.constraints.propagation.bounds import BoundsPropagator
    from cython.cimports.engine.constraints.propagation.store import DomainStore, dequeue, enqueue, new_queue
    from cython.cimports.engine.native import INFINITY, lowest_bit, popcount

NO_VARIABLE = cython.declare(cython.const[cython.int], -1)
# A condition with one or two open variables is tried value by value, if that takes no more steps than this.
MOST_TRIAL_WORK = cython.declare(cython.const[cython.double], 30_000)


@cython.final
@cython.cclass
class Propagator:
    """`check` looks only at a variable's own constraints; `propagate` follows every change to its end.

    A variable's `weighted_degree` starts as its number of constraints, and grows with each dead end it is part of.
    A condition that can no longer fail is `entailed` until backtracking, or for the cost, until its limit falls.
    """

    def __init__(self, store: DomainStore) -> None:
        self.store = store
        self.model = store.model
        self.evaluator = store.evaluator
        self.bounds = BoundsPropagator(store)
        self.cost_limit_version = 1
        conditions: cython.int = self.model.condition_count
        count: cython.int = self.model.variable_count
        self.condition_queue = new_queue(self.evaluator, conditions)
        self.group_queue = new_queue(self.evaluator, self.model.group_count)
        self.entailed = cython.cast(
            cython.p_longlong, self.evaluator.allocate(conditions * cython.sizeof(cython.longlong))
        )
        self.weighted_degree = cython.cast(
            cython.p_double, self.evaluator.allocate(count * cython.sizeof(cython.double))
        )
        self.assigned = cython.cast(cython.p_uchar, self.evaluator.allocate(count))
        index: cython.int
        for index in range(conditions):
            self.entailed[index] = self.evaluator.disabled[self.model.conditions[index].origin]
            enqueue(cython.address(self.condition_queue), index)
        for index in range(count):
            self.weighted_degree[index] = 1 + (
                (self.model.disequalities.starts[index + 1] - self.model.disequalities.starts[index])
                + (self.model.memberships.starts[index + 1] - self.model.memberships.starts[index])
                + (self.model.watchers.starts[index + 1] - self.model.watchers.starts[index])
            )

    def lower_cost_limit(self, cost_limit: cython.double) -> cython.void:
        self.evaluator.cost_limit = cost_limit
        self.cost_limit_version += 1

    def is_open(self, condition: cython.int) -> cython.bint:
        return self.entailed[condition] != (self.cost_limit_version if condition == self.model.objective else 1)

    def mark_entailed(self, condition: cython.int) -> cython.void:
        self.store.save(self.entailed + condition)
        self.entailed[condition] = self.cost_limit_version if condition == self.model.objective else 1

    def bump_weight(self, variable: cython.int) -> cython.void:
        self.weighted_degree[variable] += 1
        self.store.mark_stale(variable)

    # One step: plain backtracking, and forward checking (Haralick and Elliott, 1980)

    def check(self, variable: cython.int, look_ahead: cython.bint) -> cython.bint:
        """Test a newly assigned variable against those assigned before. Looking ahead, also prune the unassigned.

        The cost is tested sooner than other conditions, by its lower bound: that is branch and bound.
        """
        if not self.propagate_differences(variable, not look_ahead):
            return False
        at: cython.int
        for at in range(self.model.watchers.starts[variable], self.model.watchers.starts[variable + 1]):
            if not self.check_condition(self.model.watchers.links[at].other, look_ahead):
                return False
        return True

    def check_condition(self, condition: cython.int, look_ahead: cython.bint) -> cython.bint:
        unassigned: cython.int = 0
        at: cython.int
        for at in range(self.model.scopes.starts[condition], self.model.scopes.starts[condition + 1]):
            unassigned += not self.assigned[self.model.scopes.links[at].other]
        if not self.store.work(self.model.conditions[condition].weight):
            return False
        if unassigned <= look_ahead:
            return self.revise(condition)
        if condition != self.model.objective:
            return True
        return self.bounds.enclose(self.model.conditions[condition].node).low <= self.evaluator.cost_limit

    # To a fixed point: AC-3 (Mackworth, 1977)

    def propagate(self) -> cython.bint:
        """Revise the constraints of each changed variable, cheapest kind first, until nothing changes."""
        if self.model.objective >= 0:
            enqueue(cython.address(self.condition_queue), self.model.objective)
        consistent: cython.bint = True
        while consistent:
            if self.store.changed.count:
                consistent = self.schedule(dequeue(cython.address(self.store.changed)))
            elif self.group_queue.count:
                consistent = self.count_values(dequeue(cython.address(self.group_queue)))
            elif self.condition_queue.count:
                consistent = self.revise(dequeue(cython.address(self.condition_queue)))
            else:
                return True
        while self.store.changed.count:
            dequeue(cython.address(self.store.changed))
        while self.group_queue.count:
            dequeue(cython.address(self.group_queue))
        while self.condition_queue.count:
            dequeue(cython.address(self.condition_queue))
        return False

    def schedule(self, variable: cython.int) -> cython.bint:
        if self.store.domains[variable].size == 1 and not self.propagate_differences(variable, False):
            return False
        at: cython.int
        for at in range(self.model.memberships.starts[variable], self.model.memberships.starts[variable + 1]):
            link = cython.address(self.model.memberships.links[at])
            if self.model.groups[link.other].span <= 64 and not self.evaluator.disabled[link.origin]:
                enqueue(cython.address(self.group_queue), link.other)
        first: cython.int = self.model.watchers.starts[variable]
        last: cython.int = self.model.watchers.starts[variable + 1]
        for at in range(first, last):
            if self.is_open(self.model.watchers.links[at].other):
                enqueue(cython.address(self.condition_queue), self.model.watchers.links[at].other)
        return self.store.work(4 + last - first)

    # Differences

    def propagate_differences(self, variable: cython.int, assigned_only: cython.bint) -> cython.bint:
        """Take a fixed variable's value from those that must differ from it."""
        value = self.store.domains[variable].low
        steps: cython.longlong = (
            self.model.disequalities.starts[variable + 1] - self.model.disequalities.starts[variable]
        )
        at: cython.int
        for at in range(self.model.disequalities.starts[variable], self.model.disequalities.starts[variable + 1]):
            link = cython.address(self.model.disequalities.links[at])
            if not self.evaluator.disabled[link.origin] and not self.remove_value(
                variable, link.other, value + link.offset, assigned_only
            ):
                return False
        member: cython.int
        for at in range(self.model.memberships.starts[variable], self.model.memberships.starts[variable + 1]):
            group = cython.address(self.model.memberships.links[at])
            if self.evaluator.disabled[group.origin]:
                continue
            steps += self.model.members.starts[group.other + 1] - self.model.members.starts[group.other]
            for member in range(self.model.members.starts[group.other], self.model.members.starts[group.other + 1]):
                link = cython.address(self.model.members.links[member])
                if link.other != variable and not self.remove_value(
                    variable, link.other, value + group.offset - link.offset, assigned_only
                ):
                    return False
        return self.store.work(steps)

    def remove_value(
        self, cause: cython.int, variable: cython.int, value: cython.longlong, assigned_only: cython.bint
    ) -> cython.bint:
        if not self.store.contains(variable, value) or (assigned_only and not self.assigned[variable]):
            return True
        if self.store.remove(variable, value):
            return True
        self.bump_weight(cause)
        self.bump_weight(variable)
        return False

    def count_values(self, group: cython.int) -> cython.bint:
        """A group needs as many values as members. With none to spare, a value that only one can take is that one's."""
        first: cython.int = self.model.members.starts[group]
        last: cython.int = self.model.members.starts[group + 1]
        once: cython.ulonglong = 0
        twice: cython.ulonglong = 0
        taken: cython.ulonglong = 0
        at: cython.int
        for at in range(first, last):
            values = self.values_in_group(group, at)
            twice |= once & values
            once |= values
            taken |= 0 if values & (values - 1) else values
        spare: cython.int = popcount(once) - (last - first)
        hidden_singles: cython.ulonglong = 0 if spare else once & ~twice & ~taken
        for at in range(first, last if hidden_singles else first):
            link = cython.address(self.model.members.links[at])
            values = self.values_in_group(group, at) & hidden_singles
            if values & (values - 1):
                spare = -1
            elif values:
                value = self.model.groups[group].low + lowest_bit(values) - link.offset
                self.store.narrow(link.other, value, value)
        for at in range(first, last if spare < 0 else first):
            self.bump_weight(self.model.members.links[at].other)
        return self.store.work(last - first) and spare >= 0

    def values_in_group(self, group: cython.int, member: cython.int) -> cython.ulonglong:
        """Return a member's values, plus its offset, as bits from the group's least value."""
        link = cython.address(self.model.members.links[member])
        domain = cython.address(self.store.domains[link.other])
        shift = domain.base + link.offset - self.model.groups[group].low
        return domain.bits[0] << shift if shift >= 0 else domain.bits[0] >> -shift

    # Conditions

    def revise(self, condition: cython.int) -> cython.bint:
        if not self.is_open(condition):
            return True
        first: cython.int = self.model.scopes.starts[condition]
        last: cython.int = self.model.scopes.starts[condition + 1]
        trial_work: cython.double = self.model.conditions[condition].weight
        x: cython.int = NO_VARIABLE
        y: cython.int = NO_VARIABLE
        at: cython.int
        for at in range(first, last):
            variable: cython.int = self.model.scopes.links[at].other
            domain = cython.address(self.store.domains[variable])
            self.evaluator.values[variable] = domain.low
            if domain.size > 1:
                trial_work = trial_work * domain.size if y == NO_VARIABLE else INFINITY
                x, y = variable, x
                if trial_work > MOST_TRIAL_WORK:
                    break

        consistent: cython.bint
        if x == NO_VARIABLE:
            consistent = self.evaluator.holds(condition)
        elif trial_work > MOST_TRIAL_WORK or self.model.conditions[condition].bounds_suffice:
            consistent = self.revise_bounds(condition)
        else:
            consistent = self.keep_supported(condition, x, y) and (
                y == NO_VARIABLE or self.keep_supported(condition, y, x)
            )
            if y == NO_VARIABLE and self.store.domains[x].bits != cython.NULL:
                self.mark_entailed(condition)
        for at in range(first, first if consistent else last):
            self.bump_weight(self.model.scopes.links[at].other)
        return self.store.work(self.model.conditions[condition].weight) and consistent

    def revise_bounds(self, condition: cython.int) -> cython.bint:
        node: cython.int = self.model.conditions[condition].node
        low: cython.double = -INFINITY if condition == self.model.objective else 1
        high: cython.double = self.evaluator.cost_limit if condition == self.model.objective else 1
        known = self.bounds.enclose(node)
        if self.model.nodes[node].safe and low <= known.low and known.high <= high:
            self.mark_entailed(condition)
            return True
        return self.bounds.narrow(node, low, high)

    def keep_supported(self, condition: cython.int, variable: cython.int, partner: cython.int) -> cython.bint:
        """Remove each value of `variable` with which no value of `partner`, if there is one, meets the condition.

        A variable that keeps only its bounds loses values from either end, as far as one that has support.
        """
        domain = cython.address(self.store.domains[variable])
        if domain.bits == cython.NULL:
            while not self.has_support(condition, variable, domain.low, partner):
                if not self.store.remove(variable, domain.low):
                    return False
            while not self.has_support(condition, variable, domain.high, partner):
                self.store.remove(variable, domain.high)
            return True
        value = domain.low
        while value <= domain.high:
            if not self.has_support(condition, variable, value, partner) and not self.store.remove(variable, value):
                return False
            value = self.store.first_from(variable, value + 1)
        return True

    def has_support(
        self, condition: cython.int, variable: cython.int, value: cython.longlong, partner: cython.int
    ) -> cython.bint:
        self.evaluator.values[variable] = value
        self.store.effort += self.model.conditions[condition].weight
        if partner == NO_VARIABLE:
            return self.evaluator.holds(condition)
        other = self.store.domains[partner].low
        while other <= self.store.domains[partner].high:
            if self.has_support(condition, partner, other, NO_VARIABLE):
                return True
            other = self.store.first_from(partner, other + 1)
        return False
