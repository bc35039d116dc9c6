"""Inference: removing the values that the constraints rule out. Every method is false if a variable has none left."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.constraints.bounds import Bounds
    from engine.constraints.store import Store, dequeue, enqueue, new_queue
    from engine.native import INFINITY, lowest_bit, popcount
else:
    from cython.cimports.engine.constraints.bounds import Bounds
    from cython.cimports.engine.constraints.store import Store, dequeue, enqueue, new_queue
    from cython.cimports.engine.native import INFINITY, lowest_bit, popcount

NOBODY = cython.declare(cython.const[cython.int], -1)
# A condition with one or two open variables is tried value by value, if that takes no more steps than this.
MOST_TRIAL_WORK = cython.declare(cython.const[cython.double], 30_000)


@cython.final
@cython.cclass
class Propagator:
    """`check` looks only at a variable's own constraints; `propagate` follows every change to its end.

    A variable's `blame` starts as its number of constraints, and grows with each dead end that it has a part in.
    A condition that can no longer fail is `settled` until the search backs up, or for the cost, the ceiling falls.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.model = store.model
        self.evaluator = store.evaluator
        self.bounds = Bounds(store)
        self.ceiling_number = 1
        conditions: cython.int = self.model.condition_count
        count: cython.int = self.model.variable_count
        self.due_conditions = new_queue(self.evaluator, conditions)
        self.due_groups = new_queue(self.evaluator, self.model.group_count)
        self.settled = cython.cast(
            cython.p_longlong, self.evaluator.allocate(conditions * cython.sizeof(cython.longlong))
        )
        self.blame = cython.cast(cython.p_double, self.evaluator.allocate(count * cython.sizeof(cython.double)))
        self.assigned = cython.cast(cython.p_uchar, self.evaluator.allocate(count))
        index: cython.int
        for index in range(conditions):
            self.settled[index] = self.evaluator.muted[self.model.conditions[index].origin]
            enqueue(cython.address(self.due_conditions), index)
        for index in range(count):
            self.blame[index] = 1 + (
                (self.model.rivals.starts[index + 1] - self.model.rivals.starts[index])
                + (self.model.memberships.starts[index + 1] - self.model.memberships.starts[index])
                + (self.model.watchers.starts[index + 1] - self.model.watchers.starts[index])
            )

    def lower_ceiling(self, ceiling: cython.double) -> cython.void:
        self.evaluator.ceiling = ceiling
        self.ceiling_number += 1

    def is_open(self, condition: cython.int) -> cython.bint:
        return self.settled[condition] != (self.ceiling_number if condition == self.model.objective else 1)

    def settle(self, condition: cython.int) -> cython.void:
        self.store.save(self.settled + condition)
        self.settled[condition] = self.ceiling_number if condition == self.model.objective else 1

    def accuse(self, variable: cython.int) -> cython.void:
        self.blame[variable] += 1
        self.store.unrank(variable)

    # One step: plain backtracking, and forward checking (Haralick and Elliott, 1980)

    def check(self, variable: cython.int, look_ahead: cython.bint) -> cython.bint:
        """Test a newly assigned variable against those assigned before. Looking ahead, also prune the unassigned.

        The cost is tested sooner than other conditions, by its lower bound: that is branch and bound.
        """
        if not self.separate(variable, not look_ahead):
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
        return self.bounds.enclose(self.model.conditions[condition].node).low <= self.evaluator.ceiling

    # To a fixed point: AC-3 (Mackworth, 1977)

    def propagate(self) -> cython.bint:
        """Revise the constraints of each changed variable, cheapest kind first, until nothing changes."""
        if self.model.objective >= 0:
            enqueue(cython.address(self.due_conditions), self.model.objective)
        consistent: cython.bint = True
        while consistent:
            if self.store.changed.count:
                consistent = self.notice(dequeue(cython.address(self.store.changed)))
            elif self.due_groups.count:
                consistent = self.count_values(dequeue(cython.address(self.due_groups)))
            elif self.due_conditions.count:
                consistent = self.revise(dequeue(cython.address(self.due_conditions)))
            else:
                return True
        while self.store.changed.count:
            dequeue(cython.address(self.store.changed))
        while self.due_groups.count:
            dequeue(cython.address(self.due_groups))
        while self.due_conditions.count:
            dequeue(cython.address(self.due_conditions))
        return False

    def notice(self, variable: cython.int) -> cython.bint:
        if self.store.domains[variable].size == 1 and not self.separate(variable, False):
            return False
        at: cython.int
        for at in range(self.model.memberships.starts[variable], self.model.memberships.starts[variable + 1]):
            link = cython.address(self.model.memberships.links[at])
            if self.model.groups[link.other].span <= 64 and not self.evaluator.muted[link.origin]:
                enqueue(cython.address(self.due_groups), link.other)
        first: cython.int = self.model.watchers.starts[variable]
        last: cython.int = self.model.watchers.starts[variable + 1]
        for at in range(first, last):
            if self.is_open(self.model.watchers.links[at].other):
                enqueue(cython.address(self.due_conditions), self.model.watchers.links[at].other)
        return self.store.work(4 + last - first)

    # Differences

    def separate(self, variable: cython.int, assigned_only: cython.bint) -> cython.bint:
        """Take a fixed variable's value from those that must differ from it."""
        value = self.store.domains[variable].low
        steps: cython.longlong = self.model.rivals.starts[variable + 1] - self.model.rivals.starts[variable]
        at: cython.int
        for at in range(self.model.rivals.starts[variable], self.model.rivals.starts[variable + 1]):
            link = cython.address(self.model.rivals.links[at])
            if not self.evaluator.muted[link.origin] and not self.deny(
                variable, link.other, value + link.offset, assigned_only
            ):
                return False
        member: cython.int
        for at in range(self.model.memberships.starts[variable], self.model.memberships.starts[variable + 1]):
            group = cython.address(self.model.memberships.links[at])
            if self.evaluator.muted[group.origin]:
                continue
            steps += self.model.members.starts[group.other + 1] - self.model.members.starts[group.other]
            for member in range(self.model.members.starts[group.other], self.model.members.starts[group.other + 1]):
                link = cython.address(self.model.members.links[member])
                if link.other != variable and not self.deny(
                    variable, link.other, value + group.offset - link.offset, assigned_only
                ):
                    return False
        return self.store.work(steps)

    def deny(
        self, cause: cython.int, variable: cython.int, value: cython.longlong, assigned_only: cython.bint
    ) -> cython.bint:
        if not self.store.contains(variable, value) or (assigned_only and not self.assigned[variable]):
            return True
        if self.store.remove(variable, value):
            return True
        self.accuse(cause)
        self.accuse(variable)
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
        lonely: cython.ulonglong = 0 if spare else once & ~twice & ~taken
        for at in range(first, last if lonely else first):
            link = cython.address(self.model.members.links[at])
            values = self.values_in_group(group, at) & lonely
            if values & (values - 1):
                spare = -1
            elif values:
                value = self.model.groups[group].low + lowest_bit(values) - link.offset
                self.store.narrow(link.other, value, value)
        for at in range(first, last if spare < 0 else first):
            self.accuse(self.model.members.links[at].other)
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
        x: cython.int = NOBODY
        y: cython.int = NOBODY
        at: cython.int
        for at in range(first, last):
            variable: cython.int = self.model.scopes.links[at].other
            domain = cython.address(self.store.domains[variable])
            self.evaluator.values[variable] = domain.low
            if domain.size > 1:
                trial_work = trial_work * domain.size if y == NOBODY else INFINITY
                x, y = variable, x
                if trial_work > MOST_TRIAL_WORK:
                    break

        consistent: cython.bint
        if x == NOBODY:
            consistent = self.evaluator.holds(condition)
        elif trial_work > MOST_TRIAL_WORK or self.model.conditions[condition].bounds_suffice:
            consistent = self.revise_bounds(condition)
        else:
            consistent = self.keep_supported(condition, x, y) and (y == NOBODY or self.keep_supported(condition, y, x))
            if y == NOBODY and self.store.domains[x].bits != cython.NULL:
                self.settle(condition)
        for at in range(first, first if consistent else last):
            self.accuse(self.model.scopes.links[at].other)
        return self.store.work(self.model.conditions[condition].weight) and consistent

    def revise_bounds(self, condition: cython.int) -> cython.bint:
        node: cython.int = self.model.conditions[condition].node
        low: cython.double = -INFINITY if condition == self.model.objective else 1
        high: cython.double = self.evaluator.ceiling if condition == self.model.objective else 1
        known = self.bounds.enclose(node)
        if self.model.nodes[node].safe and low <= known.low and known.high <= high:
            self.settle(condition)
            return True
        return self.bounds.confine(node, low, high)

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
        if partner == NOBODY:
            return self.evaluator.holds(condition)
        other = self.store.domains[partner].low
        while other <= self.store.domains[partner].high:
            if self.has_support(condition, partner, other, NOBODY):
                return True
            other = self.store.first_from(partner, other + 1)
        return False
