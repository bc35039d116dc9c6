"""The checked tree. Every name in it is resolved, and every expression is one number of a known kind.

Shorthand is gone: `sum(row)`, `count` and `x in row` have become a `Reduce`, `inside` some comparisons, `len` a number,
a loop over an array a loop over its indexes, and `a += 1`, `a, b = b, a` or `a[0] = a[1]` assignments of single cells.
Operations on constants are already done, unless they fault.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from numpy.typing import NDArray

from engine.errors import Invalid, Place


class Kind(Enum):
    INTEGER = "integer"  # 64 bits. Booleans are 0 and 1.
    REAL = "real"  # Always finite.


class Role(Enum):
    """What a variable is. The value names it in messages."""

    CONSTANT = "a constant"
    INPUT = "read-only"  # In memory: the player to move, a variable of an objective.
    STATE = "state"  # In memory, and changed by a `do`.
    OUTPUT = "set by a move"  # Like state, but seen by nothing except a `do`.
    PARAMETER = "a parameter"
    LOCAL = "a local"  # May be read before it is set.
    RESULT = "a result"  # Where a function puts one of several results, or an array, for its caller to read.
    BOUND = "a loop variable"  # Always set before it is read: a generator's variable, or a temporary.


@dataclass(frozen=True)
class Location:
    """Where something was written: the field, and the line and column in it, both from 1."""

    place: Place
    line: int = 1
    column: int = 1

    def describe(self, detail: str) -> str:
        return f"Line {self.line}, column {self.column}: {detail}"

    def error(self, detail: str) -> Invalid:
        return Invalid(self.describe(detail), *self.place)


@dataclass(frozen=True, eq=False)
class Variable:
    """Compared by identity: two generators that both say `i` have a variable each."""

    name: str
    kind: Kind
    role: Role = Role.INPUT
    shape: tuple[int, ...] = ()
    values: NDArray[Any] | None = None  # A constant's, as int64 or float64.
    # A ragged constant is padded to `shape`. For each dimension whose rows differ, this is a table of their lengths.
    lengths: tuple[Variable | None, ...] = ()

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def constant(name: str, values: NDArray[Any], lengths: Sequence[NDArray[Any] | None] = ()) -> Variable:
    kind = Kind.INTEGER if values.dtype.kind == "i" else Kind.REAL
    tables = tuple(None if table is None else constant(name, table) for table in lengths)
    return Variable(name, kind, Role.CONSTANT, values.shape, values, tables)


@dataclass(frozen=True, eq=False)
class Node:
    at: Location


# Expressions. Operands are evaluated from left to right, and may be of either kind unless a class says otherwise.


@dataclass(frozen=True, eq=False)
class Expression(Node):
    kind: Kind


@dataclass(frozen=True, eq=False)
class Number(Expression):
    value: int | float


@dataclass(frozen=True, eq=False)
class Read(Expression):
    """A scalar, or one cell of an array: there is an integer index for each dimension."""

    variable: Variable
    indexes: tuple[Expression, ...] = ()


@dataclass(frozen=True, eq=False)
class Checked(Expression):
    """The integer `value`, which must be at least 0 and below `limit`. `{}` in the fault's `detail` stands for it."""

    value: Expression
    limit: Expression
    detail: str


@dataclass(frozen=True, eq=False)
class Arithmetic(Expression):
    """`operands[0] operators[0] operands[1] …`, strictly from the left: a long sum is wide, and not deep.

    The operators are `+ - * / // % ** & | ^ << >>`.
    """

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Compare(Expression):
    """A chain of `== != < <= > >=`, which stops at the first that is false."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Logic(Expression):
    """`and` or `or`. As in Python, the value is that of the operand that settles it."""

    operator: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True, eq=False)
class Choice(Expression):
    condition: Expression
    if_true: Expression
    if_false: Expression


@dataclass(frozen=True, eq=False)
class Member(Expression):
    """`item in (…)`. All the options are evaluated."""

    item: Expression
    options: tuple[Expression, ...]


@dataclass(frozen=True, eq=False)
class Apply(Expression):
    """A function of numbers: `-`, `not`, `min` and `max` of several, or another of `semantics.FUNCTIONS`.

    Where a scope allows it, also `all_different` of several.
    """

    function: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, eq=False)
class Reduce(Expression):
    """`sum`, `any`, `all`, `min`, `max` or `all_different` of `element`, for each iteration of the nested `clauses`.

    `any` and `all` stop early. `min` and `max` of nothing are `default`, which is evaluated first, or else a fault.
    With nothing but `Let` clauses, a `sum` is a let-expression.
    """

    function: str
    clauses: tuple[Clause, ...]
    element: Expression
    default: Expression | None = None

    @property
    def is_let(self) -> bool:
        return self.function == "sum" and all(isinstance(clause, Let) for clause in self.clauses)


@dataclass(frozen=True, eq=False)
class Line(Expression):
    """The longest run of equal cells through `cell`, in the last two dimensions of its array."""

    cell: Read


@dataclass(frozen=True, eq=False)
class Call(Expression):
    function: Function
    arguments: tuple[Expression, ...]


# The clauses of a generator or a `for` statement.


@dataclass(frozen=True, eq=False)
class Range(Node):
    """Loop `variable` over each integer of `range(start, stop, step)`."""

    variable: Variable
    start: Expression
    stop: Expression
    step: Expression
    most_iterations: int | None = None  # Where the bounds vary, but the length of an array limits them.


@dataclass(frozen=True, eq=False)
class GroupLoop(Node):
    """Loop `row` and `column` over each cell that `steps` join to `cell` through equal cells, nearest first."""

    row: Variable
    column: Variable
    cell: Read
    steps: tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Let(Node):
    """Bind `variable` to `value`."""

    variable: Variable
    value: Expression


@dataclass(frozen=True, eq=False)
class Filter(Node):
    """Skip the iteration unless `condition` holds."""

    condition: Expression


Clause = Range | GroupLoop | Let | Filter


# Statements


@dataclass(frozen=True, eq=False)
class Statement(Node):
    pass


Block = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Assign(Statement):
    """The value is evaluated before the target's indexes."""

    target: Read
    value: Expression


@dataclass(frozen=True, eq=False)
class Allocate(Statement):
    """Set every cell of a local array to 0. To use the array before this is a fault."""

    variable: Variable


@dataclass(frozen=True, eq=False)
class Perform(Statement):
    """A call whose value, if it has one, is dropped."""

    call: Call


@dataclass(frozen=True, eq=False)
class If(Statement):
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


@dataclass(frozen=True, eq=False)
class While(Statement):
    condition: Expression
    body: Block


@dataclass(frozen=True, eq=False)
class For(Statement):
    """Exactly one of the `clauses` loops."""

    clauses: tuple[Clause, ...]
    body: Block


@dataclass(frozen=True, eq=False)
class Break(Statement):
    pass


@dataclass(frozen=True, eq=False)
class Continue(Statement):
    pass


@dataclass(frozen=True, eq=False)
class Return(Statement):
    value: Expression | None


@dataclass(frozen=True, eq=False)
class Function:
    """A `def`, checked once for each mixture of integers, reals and arrays that it is called with.

    Its body names an array argument's own variable, and `parameters` has the indexes that pick the part passed.
    """

    at: Location
    name: str
    parameters: tuple[Variable, ...]
    body: Block
    kind: Kind | None  # None if it never returns a number.
    writes_state: bool  # Then only a `do` may call it.
    depth: int  # Its deepest nesting, with that of the functions that it calls.
    borrowed: tuple[Variable, ...] = ()  # The local arrays of its callers that it is passed.
    results: tuple[Variable, ...] = ()  # If it has these, the number that it returns means nothing.


def children(node: Node) -> Iterator[Node]:
    """Yield the nodes directly below one. The body of a called function is not among them."""
    pending = [getattr(node, field.name) for field in dataclasses.fields(node)]
    while pending:
        part = pending.pop()
        if isinstance(part, Node):
            yield part
        elif isinstance(part, tuple):
            pending += part


def reachable(*roots: Node) -> Iterator[Node]:
    """Yield the nodes in and below some roots, and those of the functions that they call."""
    pending, called = list(roots), set()
    while pending:
        yield (node := pending.pop())
        pending += children(node)
        if isinstance(node, Call) and node.function not in called:
            called.add(node.function)
            pending += node.function.body


def reads(variable: Variable, *roots: Node) -> bool:
    return any(isinstance(node, Read) and node.variable is variable for node in reachable(*roots))


def assigned_in(block: Block) -> list[Variable]:
    """List the variables that some statements assign to, leaving out the functions that they call."""
    found, pending = dict[Variable, None](), list[Node](block)
    while pending:
        node = pending.pop()
        if isinstance(node, Assign):
            found[node.target.variable] = None
        pending += (child for child in children(node) if isinstance(child, Statement))
    return list(found)


def is_pure(node: Node) -> bool:
    """Say whether evaluating a node leaves the state and its function's local arrays as they were."""
    return not any(isinstance(each, Call) and _has_effects(each.function) for each in reachable(node))


def _has_effects(function: Function) -> bool:
    if function.writes_state or not function.borrowed:
        return function.writes_state
    return any(
        isinstance(each, Assign) and each.target.variable in function.borrowed for each in reachable(*function.body)
    )


def variables_in(node: Node, known: dict[Node, set[Variable]] | None = None) -> set[Variable]:
    """Return the variables that are named in or below a node. `known` keeps the answers from one call to the next."""
    known = {} if known is None else known
    if node not in known:
        own = {node.variable} if isinstance(node, Read) else set()
        known[node] = own.union(*(variables_in(child, known) for child in children(node)))
    return known[node]


def common_kind(*expressions: Expression) -> Kind:
    return Kind.REAL if any(expression.kind is Kind.REAL for expression in expressions) else Kind.INTEGER
