"""Compiled code must agree with the reference interpreter, on values and on faults."""

import copy
import itertools
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import Fault
from engine.rules.checker.scope import Scope
from tests.rules.reference import Faulted, Interpreter
from tests.rules.support import game, legal, played

EDGES = [0, 1, -1, 2, -2, 3, 7, -7, 62, 63, 64, 2**31, -(2**31), 3037000500, 2**62, 2**63 - 1, -(2**63)]
CONSTANTS = {"T": [3, -1, 4, 0], "HALVES": [0.5, -1.5, 2.25], "STEPS": [[0, 1], [1, -1], [-2, 0]], "EDGES": EDGES}
CONSTANTS |= {"NEAR": [[1, 3], [0, 2, 3], [], [2]], "RAYS": [[[0, 1], [2]], [[], [3, 2, 1], [1]]]}
FUNCTIONS = [
    "def bump(i):",
    "    row[i % 4] += 1",
    "    return row[0]",
    "def half(v):",
    "    return v / 2 if v > 1 else v * 0.25",
    "def first(v):",
    "    for i in range(4):",
    "        if row[i] >= v: return i",
    "    return -1",
    "def weigh(cells):",
    "    return sum(i * v for i, v in enumerate(cells, 1))",
    "def ends(cells):",
    "    return min(cells), max(cells) / 2",
    "def shift(cells, by):",
    "    for i in range(len(cells)): cells[i] += by",
    "def doubled(cells):",
    "    if a > 6: return [0] * 4",
    "    twice = [v for v in cells]",
    "    shift(twice[1:], weigh(twice))",
    "    return twice",
]
INTEGERS = [
    *(f"I {symbol} I" for symbol in "+ - * // % & | ^ == < >= and or".split()),
    *(
        "I << I % 9",
        "I >> I",
        "I ** (I % 5)",
        "I ** 3",
        "I // 4",
        "I % -3",
        "I < I <= I",
        "I if I else I",
        "not I",
        "-I",
    ),
    *("abs(I)", "min(I, I)", "max(I, I, I)", "I in (1, I)", "I not in row", "row[I % 5]", "T[I % 4]", "first(I)"),
    *("board[I % 3][I % 4]", "count(board, I)", "sum(board[I % 3])", "line(board, I % 3, I % 4)", "max(row)"),
    *("inside(board, I, a)", "line(board, a % 3, I % 4) > 2", "sum(k * I for k in range(a, b, I))"),
    *("any(v == I for v in row if I)", "all(p * q < I for p, q in STEPS)", "min(k for k in range(I % 3))"),
    *("max((k + I for k in T for m in range(k) if m > I), default=I)", "any(sum(r) > I for r in board)"),
    *("sum(4 * p + q for p, q in group(board, I % 3, 1))", "sum(1 for p, q in group(board, 1, I % 4, STEPS))"),
    *("sum(board)", "I in board", "max(board[1:])", "len(NEAR[I % 5])", "NEAR[I % 4][I % 3]", "I in NEAR[a % 4]"),
    *("RAYS[I % 2][I % 3][I % 2]", "sum(RAYS[I % 2])", "inside(RAYS, a, b, I)", "count(RAYS, I)", "weigh(NEAR[I % 4])"),
    *("sum(row[a:a + 2])", "sum(row[I % 5:I % 6])", "row[1:][I % 4]", "len(row[:I % 6])", "weigh(board[I % 3][b:])"),
    *("weigh(row[a % 3:a % 3 + 2])", "board[0] == board[I % 3]", "row[:2] != STEPS[I % 3]", "weigh(T)"),
    *("sum(i * v for i, v in enumerate(reversed(row)))", "sum(p * q for p, q in zip(NEAR[I % 4], row[1:]))"),
    *("sum(i * k for i, k in enumerate(reversed(range(a, b, I % 3 + 1))))", "max(reversed(range(a, I % 9, -2)))"),
    "sum(i * p - q * v for i, ((p, q), v) in enumerate(zip(STEPS, T), start=I % 9))",
    *("int(R)", "round(R)", "floor(R)", "ceil(R)", "R < R", "R == I % 9", "not R"),
]
REALS = [
    *(f"R {symbol} R" for symbol in "+ - * / // % and or".split()),
    *("I % 99 / (I % 7)", "R * (I % 9)", "R ** 2", "R ** R", "R ** -1", "-R", "abs(R)", "min(R, R)", "R if I else R"),
    *("sqrt(R)", "exp(R)", "log(R)", "sin(R)", "cos(R)", "tanh(R)", "half(I % 99)", "half(R)", "float(I % 99)"),
    "sum(h * R for h in HALVES)",
]
LEAVES = {"I": ["a", "b", "a", "b", "1", "2", "-3", "5", "0", "EDGES[abs(a + b)]"], "R": ["0.5", "-2.5", "pi", "a / 4"]}
SIMPLE = ["a = I % 9", "b = I % 7 - 3", "x = I", "row[I % 4] = I", "row[I % 4] += I", "x -= I", "a, b = b % 9, a"]
SIMPLE += [
    "row[0], row[a % 4] = I, I",
    "y = R",
    "out = int(y * 64)",
    "out = x",
    "bump(I)",
    "out = a + bump(I) * row[0]",
]
SIMPLE += ["x = out = I % 99", "x, out = STEPS[I % 3]", "board[I % 3][I % 4] = I % 3"]
ARRAYS = [
    *("cells = [I, I, I, I]", "cells = [I % 9] * 4", "cells = array(4)", "cells[I % 5] = I", "cells = row[:]"),
    *("cells = [v + I for v in reversed(cells)]", "cells = doubled(board[I % 3])", "cells = doubled(cells)"),
    *("row = cells", "out = weigh(cells) % 999", "shift(cells, I)", "shift(board[I % 3][1:3], I % 3)"),
    *("board[I % 3] = board[I % 3]", "board[0], board[a % 3] = board[a % 3], row", "row[1:] = row[:3]"),
    *("row[a:a + 2] = b, I", "row = T[2:] + [I] + row[:1]", "row = list(range(4))", "row[:] = [a, b] * 2"),
    *("x, out = divmod(I, I)", "x, y = ends(cells)", "out, y = ends(NEAR[I % 4])", "(a, b), x = STEPS[I % 3], I"),
    *(
        "board = [[(p * q + I) % 3 for p in range(4)] for q in range(3)]",
        "row = [p - q for p in row[2:] for q in T[:2]]",
    ),
    *(
        "near = NEAR[I % 4]; out = near[I % 3] + len(near)",
        "grid = array(2, 3); grid[a % 3][b % 3] = 7; out = sum(grid)",
    ),
    "reals = [0] * 3; reals[I % 3] = R; out = int(sum(reals) * 64)",
]
HEADS = [
    "for x, out in zip(NEAR[I % 4], reversed(T)):",
    "for out, x in enumerate((a, I, b)):",
    "if I:",
    "for x in range(I % 5, I % 3, -1):",
    "for x in board[a % 3]:",
    "for x, out in STEPS:",
    "while out < 3 and I:",
]


def fill(choose, template, depth):
    """Replace each I with an integer expression, and each R with a real one."""
    words = []
    for is_word, letters in itertools.groupby(template, str.isalpha):
        word = "".join(letters)
        if is_word and word in LEAVES:
            forms = LEAVES[word] if depth == 0 else LEAVES[word] + (INTEGERS if word == "I" else REALS)
            word = f"({fill(choose, choose(forms), depth - 1)})"
        words.append(word)
    return "".join(words)


def statements(choose, depth, in_loop=False):
    lines = []
    for _ in range(choose([1, 2, 3])):
        if depth and choose([False, False, True]):
            head = choose(HEADS)
            body = statements(choose, depth - 1, in_loop or not head.startswith("if"))
            if head.startswith("while"):
                head, body = head.replace("out", f"turns{depth}"), [f"turns{depth} += 1", *body]
                lines.append(f"turns{depth} = 0")
            lines += [fill(choose, head, 1), *(f"    {line}" for line in body)]
            if head.startswith("if") and choose([False, True]):
                lines += [fill(choose, "elif I:", 1), "    out += 1", "else:", "    out -= 1"]
        else:
            lines.append(fill(choose, choose(SIMPLE + ARRAYS + ["if I: break", "if I: continue"] * in_loop), 2))
    return lines


def random_state(rng):
    board = [[rng.randrange(3) for _ in range(4)] for _ in range(3)]
    row = [rng.randint(-3, 5) for _ in range(4)]
    return {"a": rng.randint(-4, 8), "b": rng.randint(-4, 8), "row": row, "board": board, "out": 0}


def expected(rules, program, state):
    names = copy.deepcopy(state) | rules.get("constants", {})
    try:
        Interpreter(names, rules.get("functions", "")).perform(program)
    except Faulted:
        return "a fault"
    return {name: names[name] for name in state}


def found(start, move):
    position = start.copy()
    try:
        position.game.advance(move)
    except Fault:
        return "a fault"
    return position.notation.position()["state"]


def compare(programs, states, **fields):
    actions = [{"name": f"p{index}", "do": program} for index, program in enumerate(programs)]
    problem = game(actions=actions, state=states[0], **fields)
    for state in states:
        start = played(problem, state=state)
        for move, program in enumerate(programs):
            assert found(start, move) == expected(problem["rules"], program, state), (program, state)


@settings(max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.data(), st.integers(0, 2**32))
def test_generated_programs(data, seed):
    def choose(options):
        return data.draw(st.sampled_from(options))

    opening = ["if a != 8: x, y, cells = b, 0.25, T"]  # Sometimes the locals are unset.
    programs = [opening + statements(choose, 2) for _ in range(3)]
    rng = random.Random(seed)
    compare(programs, [random_state(rng) for _ in range(12)], constants=CONSTANTS, functions=FUNCTIONS)


def test_every_form_of_expression():
    rng = random.Random(1)
    programs = [f"out = ({fill(rng.choice, form, 0)}) % 9973" for form in INTEGERS]
    programs += [f"out = int(({fill(rng.choice, form, 0)}) * 999 % 9973)" for form in REALS]
    compare(programs, [random_state(rng) for _ in range(20)], constants=CONSTANTS, functions=FUNCTIONS)


def test_every_form_of_statement_on_arrays():
    rng = random.Random(5)
    opening = "if a != 8: x, y, cells = b, 0.25, T"
    closing = "out = (out + weigh(cells) + x + int(4 * y)) % 9973"
    programs = [[opening, fill(rng.choice, form, 0), closing] for form in ARRAYS]
    compare(programs, [random_state(rng) for _ in range(30)], constants=CONSTANTS, functions=FUNCTIONS)


def test_arithmetic_at_the_edges_of_64_bits():
    forms = [f"x {symbol} y" for symbol in "+ - * // % << >> &".split()]
    forms += ["x ** abs(y % 66)", "-x", "abs(x)", "x // -1", "x % -1", "x * 3", "int(float(x))", "x ** 2"]
    forms += ["sum(1 for k in range(x, EDGES[15], 2**62))", "sum(1 for k in range(x, EDGES[16], -(2**62)))"]
    opening = "x, y = EDGES[a], EDGES[b]"
    programs = [[opening, f"v = {form}", "out[0], out[1] = v >> 32, v % 2**31"] for form in forms]
    states = [{"a": a, "b": b, "out": [0, 0]} for a in range(len(EDGES)) for b in range(len(EDGES))]
    compare(programs, states, constants={"EDGES": EDGES})


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (3, 3), (6, 7), (8, 8), (1, 70), (9, 9), (13, 17)])
def test_lines_on_boards_of_any_shape(shape):
    rng = random.Random(2)
    states = []
    for _ in range(40):
        board = [[int(rng.random() < 0.65) for _ in range(shape[1])] for _ in range(shape[0])]
        states.append({"board": board, "r": rng.randrange(shape[0]), "c": rng.randrange(shape[1]), "out": 0})
    compare([f"out = line(board, r, c) {test}" for test in ("", ">= 1", ">= 3", "> 4", f"> {2**63 - 1}")], states)


def test_constant_expressions_are_worked_out_alike():
    rng = random.Random(3)
    names = CONSTANTS | random_state(rng)
    compared = 0
    for _ in range(400):
        text = fill(rng.choice, rng.choice("IR"), 2)
        if any(word in text for word in ("line", "group", "first", "half", "weigh")):
            continue
        scope = Scope()
        scope.add_constants(names, ())
        try:
            value = Interpreter(names).evaluate(text)
        except Faulted:
            with pytest.raises(Fault):
                scope.constant(text, ())
        else:
            assert scope.constant(text, ()) == value, text
            compared += 1
    assert compared > 150


def test_splitting_a_condition_keeps_the_moves_and_their_order():
    rng = random.Random(4)
    parts = ["row[i] > 0", "j != a", "k * j < b", "board[k % 3][i]", "i < k", "a > -3", "j and 12 // j > 2", "T[i] < j"]
    conditions = [" and ".join(rng.sample(parts, 3)) for _ in range(10)]
    params = {"i": "range(4)", "j": [5, 0, 2, -1], "k": "range(6, 0, -2)"}
    actions = [{"name": f"m{index}", "params": params, "when": when} for index, when in enumerate(conditions)]
    problem = game(actions=actions, constants=CONSTANTS, state=random_state(rng))
    for _ in range(5):
        state = random_state(rng)
        reference = Interpreter(CONSTANTS | state)
        assert legal(played(problem, state=state)) == [
            f"m{index}({i},{j},{k})"
            for index, when in enumerate(conditions)
            for i, j, k in itertools.product(range(4), params["j"], (6, 4, 2))
            if reference.evaluate(when, i=i, j=j, k=k)
        ]
