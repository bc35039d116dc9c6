"""Interval analysis: bounds on every value that each variable can ever hold, whatever order things run in."""

import math
from collections.abc import Iterable, Mapping

from engine.rules import tree

Bounds = tuple[float, float]

UNBOUNDED: Bounds = (-math.inf, math.inf)
MOST_WIDENINGS = 4  # A variable whose range has grown this often is taken to count without end.


def value_ranges(roots: Iterable[tree.Node], known: Mapping[tree.Variable, Bounds]) -> dict[tree.Variable, Bounds]:
    """Return the range of each variable that starts within `known` or is set below the roots. An array has one."""
    sources: dict[tree.Variable, list[tree.Expression | Bounds]] = {}
    for node in tree.reachable(*roots):
        for variable, source in _assignments(node):
            sources.setdefault(variable, []).append(source)
    analysis = _Analysis(known)
    widenings = dict.fromkeys(sources, 0)
    changed = True
    while changed:
        changed = False
        for variable, values in sources.items():
            old = analysis.ranges.get(variable)
            new = _hull([old, *(value if isinstance(value, tuple) else analysis.of(value) for value in values)])
            if new is not None and new != old:
                widenings[variable] += 1
                analysis.ranges[variable] = new if widenings[variable] <= MOST_WIDENINGS else UNBOUNDED
                changed = True
    return analysis.ranges


def _assignments(node: tree.Node) -> Iterable[tuple[tree.Variable, tree.Expression | Bounds]]:
    match node:
        case tree.Assign():
            return [(node.target.variable, node.value)]
        case tree.Let():
            return [(node.variable, node.value)]
        case tree.Allocate():
            return [(node.variable, (0, 0))]
        case tree.Call():
            return zip(node.function.parameters, node.arguments, strict=True)
        case tree.Range(step=tree.Number(value=step)) if step > 0:
            one = tree.Number(node.at, tree.Kind.INTEGER, 1)
            last = tree.Arithmetic(node.at, tree.Kind.INTEGER, (node.stop, one), ("-",))
            return [(node.variable, node.start), (node.variable, last)]
        case tree.Range():
            return [(node.variable, node.start), (node.variable, node.stop)]
        case tree.GroupLoop(cell=tree.Read(variable=board)):
            return [(node.row, (0, board.shape[-2] - 1)), (node.column, (0, board.shape[-1] - 1))]
    return []


def _hull(parts: Iterable[Bounds | None]) -> Bounds | None:
    present = [part for part in parts if part is not None]
    return (min(low for low, _ in present), max(high for _, high in present)) if present else None


class _Analysis:
    """None is the range of what has not been seen to have a value yet."""

    def __init__(self, known: Mapping[tree.Variable, Bounds]) -> None:
        self.ranges = dict(known)
        self.returns: dict[tree.Function, list[tree.Expression]] = {}
        self.calls_left = 100_000  # Functions that each call the next twice would take exponential time.

    def of(self, node: tree.Expression) -> Bounds | None:
        if node.kind is tree.Kind.REAL:
            return UNBOUNDED
        match node:
            case tree.Number():
                return node.value, node.value
            case tree.Read(variable=variable):
                if variable not in self.ranges and variable.values is not None and variable.size:
                    self.ranges[variable] = variable.values.min().item(), variable.values.max().item()
                return self.ranges.get(variable)
            case tree.Compare() | tree.Member() | tree.Apply(function="not") | tree.Reduce(function="all" | "any"):
                return 0, 1
            case tree.Logic(operands=parts) | tree.Apply(function="min" | "max", arguments=parts):
                return _hull(map(self.of, parts))
            case tree.Choice():
                return _hull(map(self.of, (node.if_true, node.if_false)))
            case tree.Checked():
                return self.of(node.value)
            case tree.Reduce() if node.is_let or node.function in ("min", "max"):
                return _hull([self.of(node.element), self.of(node.default) if node.default else None])
            case tree.Apply(function="-" | "abs"):
                inner = self.of(node.arguments[0])
                return inner and ((-inner[1], -inner[0]) if node.function == "-" else (0, max(-inner[0], inner[1])))
            case tree.Arithmetic():
                result = self.of(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    right = self.of(operand)
                    result = result and right and _operate(symbol, result, right)
                return result
            case tree.Call(function=function) if self.calls_left > 0 and not function.results:
                self.calls_left -= 1
                if function not in self.returns:
                    self.returns[function] = list(_returned(function.body))
                return _hull(map(self.of, self.returns[function])) if self.returns[function] else UNBOUNDED
        return UNBOUNDED


def _returned(nodes: Iterable[tree.Node]) -> Iterable[tree.Expression]:
    for node in nodes:
        if isinstance(node, tree.Return) and node.value:
            yield node.value
        elif isinstance(node, tree.Statement):
            yield from _returned(tree.children(node))


def _operate(symbol: str, a: Bounds, b: Bounds) -> Bounds:
    if symbol == "%" and b[0] > 0:
        return 0, b[1] - 1
    if not all(abs(side) < 2**64 for side in (*a, *b)):
        return UNBOUNDED
    if symbol in ("+", "-"):
        return (a[0] + b[0], a[1] + b[1]) if symbol == "+" else (a[0] - b[1], a[1] - b[0])
    if symbol == "*" or (symbol == "//" and b[0] > 0):
        corners = [x * y if symbol == "*" else x // y for x in a for y in b]
        return min(corners), max(corners)
    if symbol in ("&", "|", "^") and min(a[0], b[0]) >= 0:
        return 0, (1 << int(max(a[1], b[1])).bit_length()) - 1
    return UNBOUNDED
