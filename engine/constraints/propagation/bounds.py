"""Bounds propagation by HC4-revise: up the expression to enclose its value, then down it to narrow the variables.

Benhamou, Goualard, Granvilliers and Puget (1999), "Revising Hull and Box Consistency".

An interval holds every value that an expression can take without a fault. It may hold more, so only the evaluator
accepts a solution. Floats carry integers exactly up to `EXACT`; beyond that, and going down, bounds are loosened.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.constraints.model.operations import Op
    from engine.constraints.model.profile import accumulate, add_task
    from engine.constraints.propagation.intervals import (
        apply,
        between,
        corners,
        error_of,
        hull,
        is_point,
        loosened,
        magnitude,
        scaled,
    )
    from engine.constraints.propagation.store import DomainStore
    from engine.native import INFINITY, ceil, fabs, floor, sqrt

    Interval: Any
    Node: Any
    ProfileStep: Any
else:
    from cython.cimports.engine.constraints.model.operations import Op
    from cython.cimports.engine.constraints.model.profile import accumulate, add_task
    from cython.cimports.engine.constraints.propagation.intervals import (
        apply,
        between,
        corners,
        error_of,
        hull,
        is_point,
        loosened,
        magnitude,
        scaled,
    )
    from cython.cimports.engine.constraints.propagation.store import DomainStore
    from cython.cimports.engine.native import INFINITY, ceil, fabs, floor, sqrt

EXACT = cython.declare(cython.const[cython.double], 2.0**52)
LONGEST_SCAN = cython.declare(cython.const[cython.int], 1_024)


@cython.final
@cython.cclass
class BoundsPropagator:
    """`enclose` an expression first: `narrow` reads what that left in `known`, and is false if nothing can fit."""

    def __init__(self, store: DomainStore) -> None:
        self.model = store.model
        self.store = store
        size: cython.size_t = self.model.node_count * cython.sizeof(Interval)
        self.known = cython.cast(cython.pointer[Interval], store.evaluator.allocate(size))

    # Up

    def enclose(self, index: cython.int) -> Interval:
        node = cython.address(self.model.nodes[index])
        op: cython.int = node.op
        result = between(node.low, node.high)
        position: cython.int
        if op == Op.VARIABLE:
            result = between(self.store.domains[node.number].low, self.store.domains[node.number].high)
            self.known[index] = result
            return result
        if op == Op.SUM:
            result = self.enclose_sum(node)
        elif op in (Op.MIN, Op.ALL, Op.MAX, Op.ANY):
            result = self.enclose(node.operands[0])
            for position in range(1, node.count):
                part = self.enclose(node.operands[position])
                if op in (Op.MIN, Op.ALL):
                    result = between(min(result.low, part.low), min(result.high, part.high))
                else:
                    result = between(max(result.low, part.low), max(result.high, part.high))
        elif op in (Op.CHOICE, Op.ELEMENT):
            result = self.enclose_selection(node)
        elif op in (Op.DISTINCT, Op.CUMULATIVE, Op.CIRCUIT):
            for position in range(node.count):
                self.enclose(node.operands[position])
        elif op >= Op.ABS:
            part = self.enclose(node.operands[0])
            result = apply(node, part, self.enclose(node.operands[1]) if node.count > 1 else part)
        elif op >= Op.LESS:
            result = self.enclose_comparison(node)

        # Written so that a NaN, or an interval of faults alone, gives way to the bounds that always hold.
        if not (result.low <= result.high and result.low <= node.high and result.high >= node.low):
            result = between(node.low, node.high)
        result = between(max(result.low, node.low), min(result.high, node.high))
        if not node.real and magnitude(result) >= EXACT:
            result = loosened(result, 0)
        self.known[index] = result
        return result

    def enclose_sum(self, node: cython.pointer[Node]) -> Interval:
        total = between(node.number, node.number)
        size = fabs(total.low)
        position: cython.int
        for position in range(node.count):
            part = scaled(self.enclose(node.operands[position]), node.factors[position])
            total = between(total.low + part.low, total.high + part.high)
            size += magnitude(part)
        # Floats are added in the evaluator's order, and rounding never reverses an inequality.
        return total if node.real or size < EXACT else loosened(total, size * node.count)

    def enclose_selection(self, node: cython.pointer[Node]) -> Interval:
        result = between(INFINITY, -INFINITY)
        position: cython.int
        if node.op == Op.CHOICE:
            test = self.enclose(node.operands[0])
            for position in range(1 if test.high else 2, 2 if test.low else 3):
                part = self.enclose(node.operands[position])
                if self.model.nodes[node.operands[position]].op != Op.FAULT:
                    result = hull(result, part)
            return result
        array = cython.address(self.model.nodes[node.operands[0]])
        places = places_in(array, self.enclose(node.operands[1]))
        if places.high - places.low < LONGEST_SCAN:
            for position in range(cython.cast(cython.int, places.low), cython.cast(cython.int, places.high) + 1):
                if self.may_equal(node.operands[1], between(position, position)):
                    result = hull(result, self.enclose(array.operands[position]))
            self.store.effort += cython.cast(cython.int, max(0, places.high - places.low))
        return result

    def enclose_comparison(self, node: cython.pointer[Node]) -> Interval:
        a, b = self.enclose(node.operands[0]), self.enclose(node.operands[1])
        if node.op == Op.LESS:
            return between(a.high < b.low, a.low < b.high)
        if node.op == Op.AT_MOST:
            return between(a.high <= b.low, a.low <= b.high)
        may: cython.bint = self.may_equal(node.operands[0], b) and self.may_equal(node.operands[1], a)
        must: cython.bint = may and is_point(a) and is_point(b)
        return between(must, may) if node.op == Op.EQUAL else between(not may, not must)

    def may_equal(self, index: cython.int, other: Interval) -> cython.bint:
        if self.known[index].high < other.low or self.known[index].low > other.high:
            return False
        node = cython.address(self.model.nodes[index])
        if node.op == Op.VARIABLE and is_point(other):
            return self.store.contains(node.number, cython.cast(cython.longlong, other.low))
        return True

    # Down. Only an operand that is sure to be evaluated may be narrowed.

    def narrow(self, index: cython.int, low: cython.double, high: cython.double) -> cython.bint:
        node = cython.address(self.model.nodes[index])
        op: cython.int = node.op
        target = self.known[index]
        if node.safe and low <= target.low and high >= target.high:
            return True
        if low > target.low:
            target.low = low if node.real else ceil(low)
        if high < target.high:
            target.high = high if node.real else floor(high)
        if target.low > target.high or op == Op.FAULT:
            return False
        if op == Op.VARIABLE:
            least = cython.cast(cython.longlong, target.low)
            return self.store.narrow(node.number, least, cython.cast(cython.longlong, target.high))
        if op == Op.SUM:
            return self.narrow_sum(node, target)
        if op in (Op.MIN, Op.MAX):
            return self.narrow_extreme(node, target)
        if op in (Op.CHOICE, Op.ELEMENT):
            return self.narrow_selection(node, target)
        if op >= Op.ABS:
            return self.narrow_function(node, target)
        if op == Op.CONSTANT or not is_point(target):
            return True
        if op in (Op.ALL, Op.ANY):
            return self.narrow_extreme(node, target)
        if op == Op.DISTINCT:
            return not target.low or self.keep_distinct(node)
        if op == Op.CUMULATIVE:
            return not target.low or self.keep_within_capacity(node)
        if op == Op.CIRCUIT:
            return not target.low or (self.keep_distinct(node) and self.keep_one_circuit(node))
        return self.narrow_comparison(node, target.low != 0)

    def narrow_sum(self, node: cython.pointer[Node], target: Interval) -> cython.bint:
        total = between(node.number, node.number)
        size = magnitude(target) + fabs(total.low)
        position: cython.int
        for position in range(node.count):
            part = scaled(self.known[node.operands[position]], node.factors[position])
            total = between(total.low + part.low, total.high + part.high)
            size += magnitude(part)
        # How far a part may fall below its greatest value, and rise above its least.
        error = error_of(size * node.count) if node.real or size >= EXACT else 0
        fall, rise = total.high - target.low + error, target.high - total.low + error
        for position in range(node.count):
            factor: cython.double = node.factors[position]
            part = scaled(self.known[node.operands[position]], factor)
            if not self.narrow_factor(
                node.operands[position], between(part.high - fall, part.low + rise), between(factor, factor)
            ):
                return False
        return True

    def narrow_extreme(self, node: cython.pointer[Node], target: Interval) -> cython.bint:
        """No operand of a maximum is above it, and if only one can reach it, that one must. A minimum is mirrored."""
        greatest: cython.bint = node.op in (Op.MAX, Op.ANY)
        stops_early: cython.bint = node.op in (Op.ALL, Op.ANY) and target.low == greatest
        reaching: cython.int = -1
        count: cython.int = 0
        position: cython.int
        for position in range(node.count):
            operand: cython.int = node.operands[position]
            if self.known[operand].high >= target.low if greatest else self.known[operand].low <= target.high:
                reaching = operand
                count += 1
            if not stops_early and not self.narrow(
                operand, -INFINITY if greatest else target.low, target.high if greatest else INFINITY
            ):
                return False
        return count > 1 or (count == 1 and self.narrow(reaching, target.low, target.high))

    def narrow_selection(self, node: cython.pointer[Node], target: Interval) -> cython.bint:
        if node.op == Op.CHOICE:
            test = self.known[node.operands[0]]
            yes: cython.bint = test.high != 0 and self.model.nodes[node.operands[1]].op != Op.FAULT
            no: cython.bint = test.low == 0 and self.model.nodes[node.operands[2]].op != Op.FAULT
            yes = yes and self.may_equal(node.operands[1], target)
            no = no and self.may_equal(node.operands[2], target)
            if yes == no:
                return yes
            return self.narrow(node.operands[0], yes, yes) and self.narrow(
                node.operands[1 if yes else 2], target.low, target.high
            )

        array = cython.address(self.model.nodes[node.operands[0]])
        selector: cython.int = node.operands[1]
        places = places_in(array, self.known[selector])
        if places.high - places.low >= LONGEST_SCAN:
            return self.narrow(selector, places.low, places.high)
        fitting = between(INFINITY, -INFINITY)
        position: cython.int
        for position in range(cython.cast(cython.int, places.low), cython.cast(cython.int, places.high) + 1):
            if self.may_equal(selector, between(position, position)):
                if self.may_equal(array.operands[position], target):
                    fitting = hull(fitting, between(position, position))
                elif self.model.nodes[selector].op == Op.VARIABLE and not self.exclude(selector, position):
                    return False
        if not self.narrow(selector, fitting.low, fitting.high):
            return False
        if not is_point(fitting):
            return True
        return self.narrow(array.operands[cython.cast(cython.int, fitting.low)], target.low, target.high)

    def narrow_comparison(self, node: cython.pointer[Node], truth: cython.bint) -> cython.bint:
        left: cython.int = node.operands[0]
        right: cython.int = node.operands[1]
        if node.op in (Op.LESS, Op.AT_MOST) and not truth:
            left, right = right, left
        a, b = self.known[left], self.known[right]
        if node.op in (Op.LESS, Op.AT_MOST):
            gap: cython.bint = (node.op == Op.LESS) == truth and not self.model.nodes[left].real
            return self.narrow(left, -INFINITY, b.high - gap) and self.narrow(right, a.low + gap, INFINITY)
        if (node.op == Op.EQUAL) == truth:
            return self.narrow(left, b.low, b.high) and self.narrow(right, a.low, a.high)
        if is_point(a):
            return self.exclude(right, a.low)
        return not is_point(b) or self.exclude(left, b.low)

    def narrow_function(self, node: cython.pointer[Node], target: Interval) -> cython.bint:
        first: cython.int = node.operands[0]
        second: cython.int = node.operands[node.count - 1]
        a, b = self.known[first], self.known[second]
        if node.op == Op.TO_REAL:
            return self.narrow_factor(first, target, between(1, 1))
        if node.op == Op.ABS or (node.op == Op.PRODUCT and first == second):
            if node.op == Op.PRODUCT:
                target = loosened(between(sqrt(max(0, target.low)), sqrt(max(0, target.high))), 0)
            low = target.low if a.low > -target.low else -target.high
            return self.narrow(first, low, -target.low if a.high < target.low else target.high)
        if node.op == Op.PRODUCT:
            return self.narrow_factor(first, target, b) and self.narrow_factor(second, target, a)
        if node.op == Op.FLOOR_DIVIDE and not node.real and b.low > 0:
            a = loosened(corners(Op.PRODUCT, between(target.low, target.high + 1), b), 0)
            return self.narrow(first, a.low, a.high - 1)
        if node.op == Op.DIVIDE:
            a = loosened(corners(Op.PRODUCT, loosened(target, 0), b), 0)
            return self.narrow(first, a.low, a.high)
        return True

    def narrow_factor(self, index: cython.int, product: Interval, other: Interval) -> cython.bint:
        if other.low <= 0 <= other.high:
            return True
        if self.model.nodes[index].real or magnitude(product) >= EXACT:
            product = loosened(corners(Op.DIVIDE, loosened(product, 0), other), 0)
        elif not (other.low == 1 and other.high == 1):
            product = corners(Op.DIVIDE, product, other)
        return self.narrow(index, product.low, product.high)

    def keep_distinct(self, node: cython.pointer[Node]) -> cython.bint:
        position: cython.int
        other: cython.int
        for position in range(node.count):
            taken = self.known[node.operands[position]]
            if is_point(taken):
                for other in range(node.count):
                    if other != position and not self.exclude(node.operands[other], taken.low):
                        return False
        return True

    def keep_within_capacity(self, node: cython.pointer[Node]) -> cython.bint:
        """Time-tabling: wherever in its window a task starts, it may cover a compulsory part, which others avoid."""
        tasks: cython.int = node.count // 3
        starts, durations, uses = node.operands, node.operands + tasks, node.operands + 2 * tasks
        steps = self.store.evaluator.profiles + (node.operands - self.model.nodes[0].operands)
        capacity = self.known[uses[tasks]].high
        count: cython.int = 0
        task: cython.int
        at: cython.int
        for task in range(tasks):
            window = self.known[starts[task]]
            end = window.low + self.known[durations[task]].low
            count = add_task(steps, count, window.high, end, self.known[uses[task]].low)
        peak = accumulate(steps, count)
        if count and not self.narrow(uses[tasks], peak, INFINITY):
            return False
        for task in range(tasks):
            window = self.known[starts[task]]
            duration, use = self.known[durations[task]].low, self.known[uses[task]].low
            if duration <= 0 or use <= 0 or is_point(window) or peak + use <= capacity:
                continue
            if use > capacity:
                return False
            self.store.effort += count
            earliest, latest = window.low, window.high
            for at in range(count - 1):
                if is_full(steps + at, window, duration, use, capacity):
                    if earliest < steps[at + 1].time and steps[at].time < earliest + duration:
                        earliest = steps[at + 1].time
            for at in range(count - 2, -1, -1):
                if is_full(steps + at, window, duration, use, capacity):
                    if latest < steps[at + 1].time and steps[at].time < latest + duration:
                        latest = steps[at].time - duration
            if not self.narrow(starts[task], earliest, latest):
                return False
        return True

    def keep_one_circuit(self, node: cython.pointer[Node]) -> cython.bint:
        """A chain of fixed successors may not close until it has every index. Caseau and Laburthe (1997)."""
        first: cython.int
        for first in range(node.count):
            if not self.narrow(node.operands[first], 0, node.count - 1):
                return False
        for first in range(node.count):
            last: cython.int = first
            length: cython.int = 1
            while length < node.count and is_point(self.known[node.operands[last]]):
                last = cython.cast(cython.int, self.known[node.operands[last]].low)
                length += 1
                if last == first:
                    return False
            self.store.effort += length
            if length < node.count and not self.exclude(node.operands[last], first):
                return False
        return True

    def exclude(self, index: cython.int, value: cython.double) -> cython.bint:
        """Keep an expression from taking one value."""
        node = cython.address(self.model.nodes[index])
        known = self.known[index]
        if value < known.low or value > known.high or is_point(known):
            return value < known.low or value > known.high
        if node.real or magnitude(known) >= EXACT:
            return True
        if node.op == Op.VARIABLE:
            return self.store.remove(node.number, cython.cast(cython.longlong, value))
        if node.op == Op.ABS:
            return self.exclude(node.operands[0], value) and self.exclude(node.operands[0], -value)
        position: cython.int
        if node.op == Op.SUM:
            for position in range(node.count):
                factor: cython.double = node.factors[position]
                part = scaled(self.known[node.operands[position]], factor)
                if part.high - part.low == known.high - known.low and magnitude(part) < EXACT:  # The rest is fixed.
                    share = (value - known.low + part.low) / factor
                    return share != floor(share) or self.exclude(node.operands[position], share)
        return self.narrow(index, known.low + (value == known.low), known.high - (value == known.high))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_full(
    step: cython.pointer[ProfileStep],
    window: Interval,
    duration: cython.double,
    use: cython.double,
    capacity: cython.double,
) -> cython.bint:
    """Say whether the other tasks leave no room for one, from this step of their profile to the next."""
    is_own: cython.bint = window.high <= step.time < window.low + duration
    return not is_own and step.load + use > capacity and step.time < step[1].time


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def places_in(array: cython.pointer[Node], selector: Interval) -> Interval:
    """Clip an index to its array. The result may be empty."""
    return between(min(max(selector.low, 0), array.count), max(min(selector.high, array.count - 1), -1))
