"""Finds the linear parts of an objective and its conditions, by running them on affine forms."""

import contextlib
import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.optimisation.linear.program import LinearProgram, LinearRow, SparseRows
from engine.rules import tree
from engine.rules.checker.views import number, read, temporary
from engine.rules.semantics import Undefined
from engine.rules.symbolic.executor import Contradiction, Intractable, Symbol, SymbolicExecutor

MOST_STEPS = 600_000  # Loop iterations, in all.
TERMS_PER_STEP = 30  # Copying this many takes about as long as an iteration.
LARGEST, SMALLEST = 1e15, 1e-9  # Beyond these, the solvers take a coefficient for infinite or for zero.
LARGEST_SCALE = 10**9
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class TooLargeToUnroll(Intractable):
    def __init__(self, at: tree.Location) -> None:
        advice = "Loop over the pairs that matter, such as those in a constant list, rather than over all."
        super().__init__(at, f"The model is too large to unroll: its loops run over {MOST_STEPS:,} times. {advice}")


@dataclass(slots=True)
class Affine(Symbol):
    terms: dict[int, float]  # From cells to their coefficients.
    constant: float = 0


@dataclass(slots=True)
class Relation(Symbol):
    """`difference symbol 0`."""

    node: tree.Node
    difference: Affine
    symbol: str


class LinearExtractor(SymbolicExecutor):
    """`first_cells` says where each variable begins among the cells. What is not linear raises `Intractable`."""

    def __init__(self, first_cells: Mapping[tree.Variable, int], integer: NDArray[np.bool_]) -> None:
        super().__init__()
        self.first_cells, self.integer = first_cells, integer
        self.reals = set(np.flatnonzero(~integer).tolist())
        self.rows: list[tuple[tree.Node, LinearRow]] = []  # Each with the comparison that it came from.

    def program(
        self, objective: tree.Expression, sign: int, conditions: Sequence[tree.Expression], bounds: NDArray[np.float64]
    ) -> LinearProgram:
        node = objective
        try:
            cost = self._scaled(node, self._affine(node, self.value(node)), sign)
            _check_sizes(node, [*cost.terms.values(), cost.constant], smallest=0)
            for node in conditions:
                self.assume(node)
        except Contradiction:
            self.rows.append((node, LinearRow({}, 1, 1)))
        except Undefined as reason:
            raise Intractable(node.at, str(reason)) from None
        _check_sizes(objective, bounds[np.isfinite(bounds)].tolist(), smallest=0)
        costs = np.zeros(len(self.integer))
        costs[list(cost.terms)] = list(cost.terms.values())
        rows = SparseRows([row for _, row in self.rows])
        return LinearProgram(costs, cost.constant, rows, bounds[0], bounds[1], self.integer)

    def equalities(self, condition: tree.Expression) -> list[tuple[tree.Node, LinearRow]]:
        """Return the linear equalities on reals that a condition implies. Its other conjuncts are passed over."""
        if isinstance(condition, tree.Logic) and condition.operator == "and":
            return [found for operand in condition.operands for found in self.equalities(operand)]
        self.rows = []
        comparisons = [node for node in tree.reachable(condition) if isinstance(node, tree.Compare)]
        if not any({"==", "!="}.intersection(node.operators) for node in comparisons):
            return []
        with contextlib.suppress(Intractable, Contradiction, Undefined):
            self.assume(condition)
            return [(at, row) for at, row in self.rows if row.lower == row.upper and self.reals & row.terms.keys()]
        return []

    # The operations of `SymbolicExecutor`

    def load(self, variable: tree.Variable, cell: int) -> Affine:
        return Affine({self.first_cells[variable] + cell: 1})

    def operate(self, node: tree.Node, symbol: str, left: Any, right: Any) -> Affine | Relation:
        if symbol == "+":
            return self.total(node, [left, right])
        if symbol == "-" or symbol in OPPOSITES:
            difference = self.total(node, [left, self._scaled(node, self._affine(node, right), -1)])
            return difference if symbol == "-" else Relation(node, difference, symbol)
        if symbol == "*" and not (isinstance(left, Symbol) and isinstance(right, Symbol)):
            form, factor = (left, right) if isinstance(left, Symbol) else (right, left)
            return self._scaled(node, self._affine(node, form), factor)
        if symbol == "/" and not isinstance(right, Symbol) and right != 0:
            form = self._affine(node, left)
            self.step(node, len(form.terms) // TERMS_PER_STEP)
            return Affine({cell: value / right for cell, value in form.terms.items()}, form.constant / right)
        raise Intractable(node.at, f"This use of {symbol} on variables is not linear.")

    def apply(self, node: tree.Node, function: str, arguments: Sequence[Any]) -> Affine:
        if function not in ("-", "float"):
            raise Intractable(node.at, f"{function} of a variable is not linear.")
        return self._scaled(node, self._affine(node, arguments[0]), -1 if function == "-" else 1)

    def total(self, node: tree.Node, values: Sequence[Any]) -> Affine:
        first, *others = (self._affine(node, value) for value in values)
        terms, constant = first.terms.copy(), first.constant
        for form in others:
            constant += form.constant
            for cell, coefficient in form.terms.items():
                terms[cell] = terms.get(cell, 0) + coefficient
        self.step(node, len(terms) // TERMS_PER_STEP)
        return Affine(terms, constant)

    def decide(self, node: tree.Node, value: Symbol) -> bool:
        raise Intractable(node.at, "A choice that depends on a variable is not linear.")

    def concretise(self, node: tree.Node, value: Symbol, limit: int | None) -> int:
        raise Intractable(node.at, "An index or a range that depends on a variable is not linear.")

    def constrain(self, node: tree.Node, value: Symbol, truth: bool) -> None:
        relation = value if isinstance(value, Relation) else Relation(node, self._affine(node, value), "!=")
        symbol, form = relation.symbol if truth else OPPOSITES[relation.symbol], relation.difference
        if symbol == "!=":
            raise Intractable(node.at, "That two values differ is not a linear condition.")
        if ">" in symbol:
            form = self._scaled(node, form, -1)
        terms = {cell: coefficient for cell, coefficient in form.terms.items() if coefficient}
        _check_sizes(node, terms.values())
        _check_sizes(node, [form.constant], smallest=0)
        row = _whole_row(terms, -form.constant, symbol) if self.reals.isdisjoint(terms) else None
        if row is None and symbol in ("<", ">"):
            raise Intractable(node.at, f"A strict inequality on reals has no best point. Write {symbol}= instead.")
        row = row or LinearRow(terms, -form.constant if symbol == "==" else -math.inf, -form.constant)
        self.rows.append((relation.node, row))

    def check(self, node: tree.Node) -> None:
        if self.steps > MOST_STEPS:
            raise TooLargeToUnroll(node.at)

    def _affine(self, node: tree.Node, value: Any) -> Affine:
        if isinstance(value, Relation):
            raise Intractable(node.at, "A comparison of variables that is used as a number is not linear.")
        return value if isinstance(value, Affine) else Affine({}, value)

    def _scaled(self, node: tree.Node, form: Affine, factor: float) -> Affine:
        self.step(node, len(form.terms) // TERMS_PER_STEP)
        factor = float(factor)  # Python's integers could grow without limit.
        return Affine({cell: factor * value for cell, value in form.terms.items()}, factor * form.constant)


def _check_sizes(node: tree.Node, numbers: Any, smallest: float = SMALLEST) -> None:
    for value in numbers:
        if not smallest <= abs(value) <= LARGEST:
            advice = "Use other units, or leave out a bound that stands for none."
            raise Intractable(node.at, f"The number {value:g} is too extreme for a linear solver. {advice}")


def _whole_row(terms: dict[int, float], limit: float, symbol: str) -> LinearRow | None:
    """Multiply a row over integers through to whole numbers, so that no tolerance lets a wrong solution in."""
    scale = 1
    for coefficient in {value for value in terms.values() if value != int(value)}:
        fraction = Fraction(coefficient).limit_denominator(LARGEST_SCALE // 1_000)
        scale = math.lcm(scale, fraction.denominator)
        if scale > LARGEST_SCALE or not math.isclose(fraction, coefficient, rel_tol=1e-14):
            return None
    whole = {cell: float(round(scale * coefficient)) for cell, coefficient in terms.items()}
    limit *= scale
    if math.isclose(limit, round(limit), rel_tol=1e-15, abs_tol=1e-9):
        limit = round(limit)
    if symbol == "==":
        return LinearRow(whole, limit, limit) if limit == int(limit) else LinearRow({}, 1, 1)
    return LinearRow(whole, -math.inf, math.floor(limit) if "=" in symbol else math.ceil(limit) - 1)


def with_tolerance(part: Any, equalities: set[tree.Node], tolerance: float) -> Any:
    """Copy a tree so that some of its comparisons take numbers for equal that differ only by rounding."""
    if isinstance(part, tuple):
        return tuple(with_tolerance(item, equalities, tolerance) for item in part)
    if isinstance(part, tree.Compare) and part in equalities:
        links = zip(part.operands, part.operators, part.operands[1:], strict=False)
        return tree.Logic(part.at, part.kind, "and", tuple(_link(*link, tolerance) for link in links))
    if isinstance(part, tree.Function):
        return dataclasses.replace(part, body=with_tolerance(part.body, equalities, tolerance))
    if isinstance(part, tree.Node) and not equalities.isdisjoint(tree.reachable(part)):
        return type(part)(**{name: with_tolerance(item, equalities, tolerance) for name, item in vars(part).items()})
    return part


def _link(left: tree.Expression, symbol: str, right: tree.Expression, tolerance: float) -> tree.Expression:
    at, real, integer = left.at, tree.Kind.REAL, tree.Kind.INTEGER
    if symbol not in ("==", "!="):
        return tree.Compare(at, integer, (left, right), (symbol,))
    difference = tree.Arithmetic(at, real, (tree.Apply(at, real, "float", (left,)), right), ("-",))
    let = tree.Let(at, temporary(real), difference)
    gap, zero = read(at, let.variable), number(at, 0.0)
    is_rounding = tree.Compare(at, integer, (tree.Apply(at, real, "abs", (gap,)), number(at, tolerance)), ("<=",))
    beyond_rounding = tree.Reduce(at, real, "sum", (let,), tree.Choice(at, real, is_rounding, zero, gap))
    return tree.Compare(at, integer, (beyond_rounding, zero), (symbol,))
