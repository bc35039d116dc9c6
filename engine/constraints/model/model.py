"""The constraint model: all that a constraint algorithm knows of a problem, laid out for compiled code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.constraints.model.builder import ModelBuilder
from engine.constraints.model.terms import Term, in_order

if TYPE_CHECKING:
    from engine.constraints.model.operations import Op
    from engine.memory import Block

    Variable: Any
    Node: Any
    Condition: Any
    AllDifferent: Any
    Link: Any
    Lists: Any
else:
    from cython.cimports.engine.constraints.model.operations import Op
    from cython.cimports.engine.memory import Block

WIDEST_FREE_SET = 1_024  # A wider variable has a set of values only if a difference needs one.
BYTES_PER_TERM = 400  # Of the builder, which stays for CP-SAT to read.


@cython.final
@cython.cclass
class ConstraintModel:
    """Integer variables and three kinds of constraint. It never changes, so threads and jobs share it.

    - A pair of variables differs: each `disequalities` link says that `other` is not this variable plus `offset`.
    - A group of variables, each plus its offset, is all different: `members` by group, `memberships` by variable.
    - A condition is an expression that must be true: `scopes` by condition, `watchers` by variable.

    The cost to minimise, if any, is condition number `objective`, which is "true" below a search's cost limit. Every
    constraint has an origin: the case of a caller's constraint that it came from, or 0 for the problem's structure.
    """

    if TYPE_CHECKING:
        variables: Any
        listed: Any
        nodes: Any
        conditions: Any
        groups: Any

    def __init__(self, builder: ModelBuilder) -> None:
        self.builder = builder
        self.owned: list[Block] = []
        self.nbytes = 0
        self.derived: dict[str, Any] = {}  # What algorithms work out from the model alone, for later jobs.
        self.interchangeable = builder.interchangeable
        self.origin_count = builder.origin + 1
        self.variable_count = len(builder.domains)
        self.group_count = len(builder.groups)

        x, y, offsets, origins = builder.pair_table().T
        both = np.concatenate
        self.disequalities = self.arrange(
            self.variable_count, both([x, y]), both([y, x]), both([origins, origins]), both([-offsets, offsets])
        )
        self._lay_out_groups()
        self._lay_out_variables()
        self._lay_out_conditions()

    def _lay_out_groups(self) -> None:
        self.groups = cython.cast(
            cython.pointer[AllDifferent], self.allocate(self.group_count * cython.sizeof(AllDifferent))
        )
        rows = []
        for index, group in enumerate(self.builder.groups):
            self.groups[index] = AllDifferent(low=group.low, span=group.span, origin=group.origin)
            rows += [(index, variable, group.origin, offset) for variable, offset in group.members]
        groups, variables, origins, offsets = np.array(rows, dtype=np.int64).reshape(-1, 4).T
        self.members = self.arrange(self.group_count, groups, variables, origins, offsets)
        self.memberships = self.arrange(self.variable_count, variables, groups, origins, offsets)

    def _lay_out_variables(self) -> None:
        self.variables = cython.cast(
            cython.pointer[Variable], self.allocate(self.variable_count * cython.sizeof(Variable))
        )
        listed: list[int] = []
        places: dict[int, int] = {}  # The variables of an array share one list of values.
        index: cython.int
        for index, values in enumerate(self.builder.domains):
            variable = cython.address(self.variables[index])
            variable.low, variable.high = values[0], values[len(values) - 1]
            variable.base = 0 if variable.low >= 0 and variable.high < 64 else variable.low
            if (
                variable.high - variable.low < WIDEST_FREE_SET
                or self.disequalities.starts[index] < self.disequalities.starts[index + 1]
                or self.memberships.starts[index] < self.memberships.starts[index + 1]
            ):
                variable.words = (variable.high - variable.base) // 64 + 1
            if not isinstance(values, range):
                if places.setdefault(id(values), len(listed)) == len(listed):
                    listed += values
                variable.first_listed, variable.listed = places[id(values)], len(values)
        self.listed = cython.cast(cython.p_longlong, self.allocate(len(listed) * cython.sizeof(cython.longlong)))
        for index, value in enumerate(listed):
            self.listed[index] = value

    def _lay_out_conditions(self) -> None:
        conditions = list(self.builder.conditions)
        self.objective = -1
        if self.builder.cost is not None:
            self.objective = len(conditions)
            conditions.append((self.builder.cost, 0))
        self.numbers = numbers = self._lay_out_nodes(
            in_order([*[term for term, _ in conditions], *self.builder.observed])
        )
        self.condition_count = len(conditions)
        self.conditions = cython.cast(
            cython.pointer[Condition], self.allocate(self.condition_count * cython.sizeof(Condition))
        )
        rows = []
        for index, (term, origin) in enumerate(conditions):
            self.conditions[index] = Condition(
                node=numbers[term], origin=origin, weight=term.weight, bounds_suffice=term.is_linear_inequality()
            )
            rows += [(index, variable, origin, 0) for variable in term.scope()]
        indexes, variables, origins, offsets = np.array(rows, dtype=np.int64).reshape(-1, 4).T
        self.scopes = self.arrange(self.condition_count, indexes, variables, origins, offsets)
        self.watchers = self.arrange(self.variable_count, variables, indexes, origins, offsets)

    def _lay_out_nodes(self, terms: list[Term]) -> dict[Term, int]:
        numbers = {term: number for number, term in enumerate(terms)}
        self.node_count = len(terms)
        self.operand_count = sum([len(term.operands) for term in terms])
        self.nbytes += BYTES_PER_TERM * len(terms)
        self.nodes = cython.cast(cython.pointer[Node], self.allocate(self.node_count * cython.sizeof(Node)))
        operands = cython.cast(cython.p_int, self.allocate(self.operand_count * cython.sizeof(cython.int)))
        factors = cython.cast(cython.p_longlong, self.allocate(self.operand_count * cython.sizeof(cython.longlong)))
        number: cython.int
        position: cython.int
        for number, term in enumerate(terms):
            node = cython.address(self.nodes[number])
            node.op, node.real, node.safe = term.op, term.real, term.safe
            node.low, node.high = term.low, term.high
            node.number = 0 if node.real else term.number
            node.count, node.operands, node.factors = len(term.operands), operands, factors
            for position, operand in enumerate(term.operands):
                operands[position] = numbers[operand]
                factors[position] = term.factors[position] if node.op == Op.SUM else 1
            operands += node.count
            factors += node.count
        return numbers

    def allocate(self, size: cython.size_t) -> cython.p_void:
        block: Block = Block()
        self.owned.append(block)
        self.nbytes += size
        return block.require(size)

    def arrange(self, rows: cython.int, owners: Any, others: Any, origins: Any, offsets: Any) -> Lists:
        """Sort links by their owners, keeping each owner's in order."""
        table: cython.longlong[:, ::1] = np.array([owners, others, origins, offsets], dtype=np.int64, order="C")
        count: cython.int = table.shape[1]
        lists = cython.declare(Lists)
        lists.starts = cython.cast(cython.p_int, self.allocate((rows + 1) * cython.sizeof(cython.int)))
        lists.links = cython.cast(cython.pointer[Link], self.allocate(count * cython.sizeof(Link)))
        index: cython.int
        for index in range(count):
            lists.starts[table[0, index]] += 1
        for index in range(rows):
            lists.starts[index + 1] += lists.starts[index]
        for index in range(count - 1, -1, -1):
            lists.starts[table[0, index]] -= 1
            link = cython.address(lists.links[lists.starts[table[0, index]]])
            link.other, link.origin, link.offset = table[1, index], table[2, index], table[3, index]
        return lists

    def rank(self, variable: cython.int, value: cython.longlong) -> cython.int:
        """Return the place in `listed` of the variable's least value from `value` up, or the place after its last."""
        first: cython.int = self.variables[variable].first_listed
        last: cython.int = first + self.variables[variable].listed
        while first < last:
            middle: cython.int = (first + last) // 2
            if self.listed[middle] < value:
                first = middle + 1
            else:
                last = middle
        return first
