"""A plain interpreter of the rules language, straight from Python's syntax tree. It shares no code with the engine."""

import ast
import itertools
import math
import operator

import numpy as np

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda a, b: a**b if isinstance(a, float) or abs(a) < 2 or b < 99 else 2**99,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: lambda a, b: a << min(b, 99),
    ast.RShift: operator.rshift,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda a, b: a in cells(b),
    ast.NotIn: lambda a, b: a not in cells(b),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}


class Faulted(Exception):
    pass


class Break(Exception):
    pass


class Continue(Exception):
    pass


class Return(Exception):
    pass


def at(array, index):
    if not 0 <= index < len(array):
        raise Faulted("index")
    return array[index]


class Slice:
    """As in numpy, a slice is a window on its array."""

    def __init__(self, array, start, stop):
        start, stop = start or 0, len(array) if stop is None else stop
        if not (0 <= start <= len(array) and 0 <= stop <= len(array)):
            raise Faulted("slice")
        self.array, self.places = array, range(start, stop)

    def __len__(self):
        return len(self.places)

    def __getitem__(self, index):
        return self.array[self.places[index]]

    def __setitem__(self, index, value):
        self.array[self.places[index]] = value

    def __add__(self, other):
        return [*self, *other]

    def __radd__(self, other):
        return [*other, *self]

    def __eq__(self, other):
        return list(self) == list(other)


def is_number(value):
    return isinstance(value, int | float)


def copied(value):
    return value if is_number(value) else [copied(item) for item in value]


def cells(value):
    for item in value:
        yield from [item] if is_number(item) else cells(item)


def over_cells(function):
    return lambda *given, **named: function(cells(given[0] if len(given) == 1 else given), **named)


def zeros(*shape):
    return np.zeros(shape, int).tolist()


def inside(array, *indexes):
    return not indexes or (0 <= indexes[0] < len(array) and inside(array[indexes[0]], *indexes[1:]))


def line(board, r, c):
    sought = at(at(board, r), c)

    def run(dr, dc):
        cells = ((r + n * dr, c + n * dc) for n in itertools.count(1))
        return sum(1 for _ in itertools.takewhile(lambda p: inside(board, *p) and board[p[0]][p[1]] == sought, cells))

    return max(1 + run(dr, dc) + run(-dr, -dc) for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)])


def group(board, r, c, steps=((-1, 0), (0, -1), (0, 1), (1, 0))):
    sought, cells = at(at(board, r), c), [(r, c)]
    for i, j in cells:
        yield i, j
        near = [(i + di, j + dj) for di, dj in steps if 0 <= i + di < len(board) and 0 <= j + dj < len(board[0])]
        cells += [cell for cell in near if board[cell[0]][cell[1]] == sought and cell not in cells]


def total(numbers):
    result = 0
    for number in numbers:
        result = checked(operator.add, result, number)
    return result


FUNCTIONS = {function.__name__: function for function in (abs, len, int, float, round, range, divmod, list)}
FUNCTIONS |= {function.__name__: function for function in (enumerate, reversed, zip)}
FUNCTIONS |= {function.__name__: over_cells(function) for function in (min, max, any, all)}
FUNCTIONS |= {name: getattr(math, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tanh", "floor", "ceil")}
FUNCTIONS |= {"sum": over_cells(total), "array": zeros, "inside": inside, "line": line, "group": group}
FUNCTIONS["count"] = lambda array, value: list(cells(array)).count(value)


def checked(function, *arguments, **named):
    try:
        value = function(*arguments, **named)
    except (ArithmeticError, ValueError) as error:
        raise Faulted(str(error)) from None
    if isinstance(value, complex) or (isinstance(value, float) and not math.isfinite(value)):
        raise Faulted("no real value")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise Faulted("overflow")
    return int(value) if isinstance(value, bool) else value


def parse(text):
    text = "\n".join(text) if isinstance(text, list) else str(text)
    return ast.parse(text).body


class Interpreter:
    """`names` holds constants and state. A run changes the state in place."""

    def __init__(self, names, functions=""):
        self.names = names
        self.functions = {definition.name: definition for definition in parse(functions)}

    def evaluate(self, text, **local):
        text = " ".join(text) if isinstance(text, list) else text
        return self.value(parse(text)[0].value, local)

    def perform(self, text, **local):
        self.block(parse(text), local)

    def value(self, node, local):
        match node:
            case ast.Constant():
                return node.value
            case ast.Name(id=name):
                for names in local, self.names, {"pi": math.pi}:
                    if name in names:
                        return names[name]
                raise Faulted("unset")
            case ast.Tuple() | ast.List():
                return [self.value(item, local) for item in node.elts]
            case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper)):
                return Slice(self.value(node.value, local), *(end and self.value(end, local) for end in (lower, upper)))
            case ast.ListComp():
                return [copied(self.value(node.elt, inner)) for inner in self.ways(node.generators, dict(local))]
            case ast.Subscript():
                return at(self.value(node.value, local), self.value(node.slice, local))
            case ast.BinOp():
                return checked(OPERATORS[type(node.op)], self.value(node.left, local), self.value(node.right, local))
            case ast.UnaryOp():
                return checked(OPERATORS[type(node.op)], self.value(node.operand, local))
            case ast.BoolOp():
                for operand in node.values:
                    if bool(value := self.value(operand, local)) == isinstance(node.op, ast.Or):
                        break
                return value
            case ast.Compare():
                left = self.value(node.left, local)
                for comparison, operand in zip(node.ops, node.comparators, strict=True):
                    if not OPERATORS[type(comparison)](left, left := self.value(operand, local)):
                        return 0
                return 1
            case ast.IfExp():
                return self.value(node.body if self.value(node.test, local) else node.orelse, local)
            case ast.GeneratorExp():
                return (self.value(node.elt, inner) for inner in self.ways(node.generators, dict(local)))
            case ast.Call(func=ast.Name(id=name)):
                arguments = [self.value(argument, local) for argument in node.args]
                if name in self.functions:
                    return self.call(self.functions[name], arguments)
                named = {word.arg: self.value(word.value, local) for word in node.keywords}
                return checked(FUNCTIONS[name], *arguments, **named)
        raise NotImplementedError(node)

    def ways(self, clauses, local):
        if not clauses:
            yield local
            return
        target = clauses[0].target
        for item in self.value(clauses[0].iter, local):
            self.bind(target, item, local)
            if all(self.value(test, local) for test in clauses[0].ifs):
                yield from self.ways(clauses[1:], local)

    def bind(self, target, item, local):
        if isinstance(target, ast.Name):
            local[target.id] = item
        else:
            for part, value in zip(target.elts, item, strict=True):
                self.bind(part, value, local)

    def call(self, definition, arguments):
        try:
            self.block(definition.body, dict(zip([each.arg for each in definition.args.args], arguments, strict=True)))
        except Return as returned:
            return returned.args[0]

    def place(self, target, local):
        if isinstance(target, ast.Name):
            return (self.names if target.id in self.names and target.id not in local else local), target.id
        array, index = self.value(target.value, local), self.value(target.slice, local)
        at(array, index)
        return array, index

    def store(self, holder, key, value, local):
        if not is_number(value) and holder is not local:
            self.fill(holder[key], value, local)
        elif self.is_state(holder) and not -(2**31) <= value < 2**31:
            raise Faulted("beyond 32 bits")
        else:
            holder[key] = value

    def fill(self, array, values, local):
        assert len(array) == len(values)
        for index, value in enumerate(values):
            self.store(array, index, value, local)

    def is_state(self, holder):
        while isinstance(holder, Slice):
            holder = holder.array

        def holds(array):
            return array is holder or (isinstance(array, list) and any(map(holds, array)))

        return holder is self.names or any(map(holds, self.names.values()))

    def assign(self, target, value, local):
        if isinstance(target, ast.Tuple):
            for part, item in zip(target.elts, list(value), strict=True):
                self.assign(part, item, local)
        elif isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Slice):
            self.fill(self.value(target, local), value, local)
        else:
            self.store(*self.place(target, local), value, local)

    def block(self, statements, local):
        for node in statements:
            match node:
                case ast.Assign():
                    value = copied(self.value(node.value, local))
                    for target in node.targets:
                        self.assign(target, value, local)
                case ast.AugAssign():
                    holder, key = self.place(node.target, local)
                    if isinstance(holder, dict) and key not in holder:
                        raise Faulted("unset")
                    value = checked(OPERATORS[type(node.op)], holder[key], self.value(node.value, local))
                    self.store(holder, key, value, local)
                case ast.If():
                    self.block(node.body if self.value(node.test, local) else node.orelse, local)
                case ast.For() | ast.While():
                    self.loop(node, local)
                case ast.Expr():
                    self.value(node.value, local)
                case ast.Break():
                    raise Break
                case ast.Continue():
                    raise Continue
                case ast.Return():
                    raise Return(node.value and self.value(node.value, local))

    def loop(self, node, local):
        is_for = isinstance(node, ast.For)
        for item in self.value(node.iter, local) if is_for else iter(lambda: bool(self.value(node.test, local)), False):
            if is_for:
                self.assign(node.target, item, local)
            try:
                self.block(node.body, local)
            except Break:
                break
            except Continue:
                pass
