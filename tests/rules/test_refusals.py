"""Bad rules are refused with their place and their cause, and never with another exception."""

import copy
import random
import re

import pytest

from engine.errors import Invalid
from engine.games.domains.described.rules import GameRules
from schemas.refusals import errors_of
from schemas.rules.game import GAME_RULES
from tests.rules.support import GALLERY, GAMES, doing, game, played, puzzle
from tests.support import refusal, solve

STATE = {"n": 0, "row": [1, 2], "board": [[0, 0], [0, 0]]}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("import os", "An import is not part"),
        ("n = n.real", "An attribute is not part"),
        ("n = ().__class__()", "An attribute is not part"),
        ("n = eval(1)", "no function 'eval'"),
        ("n = 'a'", "A string is not part"),
        ("n = None", "None is not part"),
        ("n = [i for i in row]", "not an array with shape [2]"),
        ("n = abs([i for i in row])", "A comprehension outside"),
        ("n = (lambda: 1)()", "A lambda"),
        ("n = sum(row[::2])", "cannot have a step"),
        ("a = row[:n]", "the length of this one varies"),
        ("a = [i for i in row if i]", "constant length"),
        ("a = array(n)", "constant length"),
        ("a = array(300, 300)", "65,536 cells"),
        ("a = [0] * 10 ** 18", "65,536 cells"),
        ("a = [0, 1] * 10 ** 18", "too intricate"),
        ("a = [[1], [n, 2]]", "rectangular"),
        ("a = 1; a = [1]", "both a number and an array"),
        ("a = board[0]; a[0] = 1", "a is a copy"),
        ("a = b = [0]", "cannot share"),
        ("row = [1, 2, 3]", "shape [2], not an array with shape [3]"),
        ("row = [0.5, 1]", "this is a float"),
        ("row += row", "one cell at a time"),
        ("for r in board: r = row", "assign to r[:]"),
        ("n = row == board", "one constant shape"),
        ("n = sum(zip(row, row))", "several values"),
        ("n = 1 + divmod(n, 2)", "two numbers"),
        ("n = ~n", "The operator ~"),
        ("n = n is 1", "write =="),
        ("n = bord[0][0]", "Did you mean 'board'?"),
        ("n = sqr(4)", "Did you mean 'sqrt'?"),
        ("n[0] = 1", "One index too many"),
        ("n = (" + "n + " * 900 + "n)[0]", "One index too many"),
        ("n = 1 - board[0]", "takes 2 indexes"),
        ("board[0] = 1", "one cell at a time"),
        ("n = board[0, 1]", "its own brackets"),
        ("n = row[n / 2]", "An index must be an integer"),
        ("n = line(row, 0, 0)", "two-dimensional"),
        ("n = abs(1, 2)", "Call it as abs(x)"),
        ("n = 0.5", "this is a float"),
        ("n /= 2", "this is a float"),
        ("x = 1; n = x; x = 0.5", "this is a float"),
        ("n = n & 0.5", "takes integers"),
        ("n = 9223372036854775808", "too large"),
        ("player = 1", "set next_player"),
        ("K = 1", "K is a constant"),
        ("n == 1", "write a single ="),
        ("n, row[0] = 1, 2, 3", "2 places on the left and 3"),
        ("for a, b, c in board: pass", "Expected 3 numbers"),
        ("break", "inside a loop"),
        ("return 1", "inside a def"),
        ("n = all_different(row)", "only for problems of type constraints"),
        ("n +=", "Invalid syntax"),
        ("n = \0", "Line 1"),
        ("n = " + "-" * 101 + "n", "nested deeper"),
        ("n = " + "-" * 20_000 + "n", "nested deeper"),
        ("n = sum(1" + " for i in range(2)" * 200 + ")", "nested deeper"),
        ("n = 1 " + "#" * 70_000, "64 kB"),
    ],
    ids=lambda value: value[:24].replace("\0", "?"),
)
def test_statements(statement, cause):
    pointer, detail = refusal(doing(statement, state=STATE, constants={"K": 1}))
    assert pointer == "/problem/rules/actions/0/do" and cause in detail


def action(**fields):
    return {"actions": [{"name": "go"} | fields]}


@pytest.mark.parametrize(
    ("fields", "place", "cause"),
    [
        ({"state": {"a": {"shape": [10**5, 10**5]}}}, "state/a/shape", "4,096 cells"),
        ({"state": {"a": [0] * 4000, "b": [0] * 97}}, "state/b", "4,096 cells"),
        ({"state": {"a": [[1, 2], [3]]}}, "state/a/1", "rectangular"),
        ({"state": {"a": [1, 2**31]}}, "state/a/1", "32 bits"),
        ({"state": {"a": 1, "b": {"shape": ["a"]}}}, "state/b/shape/0", "Only constants"),
        ({"state": {"player": 0}}, "state/player", "taken"),
        ({"state": {"my board": 0}}, "state/my board", "cannot be a name"),
        ({"constants": {"T": [[1, "x"]]}}, "constants/T/0/1", "Expected a number"),
        ({"constants": {"T": [[1], [2, "x"]]}}, "constants/T/1/1", "Expected a number"),
        ({"constants": {"T": [[1], [2, 3], 4]}}, "constants/T/2", "Expected a list"),
        ({"constants": {"T": [[0] * 3000] + [[]] * 3000}}, "constants/T", "ragged array may have"),
        ({"constants": {"A": "B", "B": 1}}, "constants/A", "no name 'B'"),
        ({"constants": {"A": "[0] * 10 ** 12"}}, "constants/A", "too long"),
        ({"names": {"A": ["x", "y"], "B": ["y"]}}, "names/B/0", "taken"),
        ({"names": {"A": ["two words"]}}, "names/A/0", "cannot be a name"),
        ({"names": {"HAND": ["x"]}, "state": {"n": {"of": "HAD"}}}, "state/n/of", "Did you mean 'HAND'?"),
        ({"names": {"HAND": ["rock"]}, "state": {"n": ["rok"]}}, "state/n/0", "Did you mean 'rock'?"),
        (action(do="n = f(1)") | {"functions": "def f(a): return a[0]"}, "functions", "One index too many"),
        (action(do="n = 1 + f()") | {"functions": "def f(): return 1, 2"}, "actions/0/do", "more than one number"),
        ({"functions": ["def f():", "  if n: return 1, 2", "  return 1"]}, "functions", "same number of values"),
        (action(params={"i": "range(10 ** 12)"}), "actions/0/params/i", "65,536 moves"),
        (action(params={"i": "range(300)", "j": "range(300)"}), "actions/0", "65,536 moves"),
        (action(params={"i": "range(sum(1 for k in range(10 ** 9)))"}), "actions/0/params/i", "too long"),
        (action(params={"i": [1, 1]}), "actions/0/params/i", "only once"),
        (action(params={"i": [1]}, do="i = 2"), "actions/0/do", "i is a parameter"),
        (action(when="next_player == 0"), "actions/0/when", "only a `do`"),
        (action(when="n = 0"), "actions/0/when", "write =="),
        (action(when="f()") | {"functions": ["def f():", "  n = 1", "  return 1"]}, "actions/0/when", "changes state"),
        (action(do="n = f()") | {"functions": "def f(): pass"}, "actions/0/do", "returns nothing"),
        ({"actions": [{"name": "go"}, {"name": "go"}]}, "actions/1/name", "already"),
        (action(name="pass") | {"no_moves": "pass"}, "actions/0/name", "forced move"),
        ({"functions": ["def f(): return g()", "def g(): return f()"]}, "functions", "f calls g calls f"),
        ({"functions": "def unused(): return m"}, "functions", "no name 'm'"),
        ({"end": [{"when": "n"}]}, "end/0", "winner, payoffs"),
        ({"end": [{"when": "n", "payoffs": [1]}]}, "end/0/payoffs", "each of 2 players"),
        ({"players": 3, "evaluate": "0"}, "evaluate", "each of 3 players"),
        ({"state": {"n": [0, 0]}, "actions": [], "symmetries": [{"n[i]": "n[0]"}]}, "symmetries/0", "no symmetry"),
        ({"state": {"n": [0, 0]}, "actions": [], "symmetries": [{"n[i]": "n[-i]"}]}, "symmetries/0/n[i]", "not exist"),
        ({"state": {"n": 0, "a": [0, 0]}, "symmetries": [{"n": "a[0]"}]}, "symmetries/0/n", "no symmetry"),
        (action(params={"none": [], "i": "range(40000)", "j": "range(40000)"}), "actions/0/params/j", "65,536 moves"),
        ({"symmetries": [{"n": "go()"}]}, "symmetries/0/n", "A cell goes to a cell"),
        (
            action(do=["for i, j in group(b, 0, 0): pass"] * 600) | {"state": {"b": {"shape": [64, 64]}}},
            "actions/0/do",
            "group is written too often",
        ),
        ({"player": 3}, "player", "Did you mean 'players'"),
    ],
)
def test_fields(fields, place, cause):
    pointer, detail = refusal(game(**fields))
    assert pointer == f"/problem/rules/{place}" and cause in detail


def test_an_error_gives_its_line_and_column():
    assert refusal(doing(["if n:", "    n = 1 + m"]))[1].startswith("Line 2, column 13:")
    assert refusal(doing("  n = 1\r\n  n = m"))[1].startswith("Line 2, column 7:")
    assert refusal(game(**action(when=["n +", "  m"])))[1].startswith("Line 2, column 3:")


@pytest.mark.parametrize(
    ("query", "place", "cause"),
    [
        ({"moves": ["tak(0,1)"]}, "moves/0", "Did you mean 'take'?"),
        ({"moves": ["take(0)"]}, "moves/0", "take(heap,n)"),
        ({"moves": ["take(3,1)"]}, "moves/0", "heap cannot be 3"),
        ({"moves": ["take(0,3)", "take(0,1)"]}, "moves/1", "not legal here"),
        ({"position": {"state": {"heap": 1}}}, "position/state/heap", "Did you mean 'heaps'?"),
        ({"position": {"state": {"heaps": [1]}}}, "position/state/heaps", "shape [3]"),
        ({"position": {"player": 2}}, "position/player", "0 to 1"),
    ],
)
def test_moves_and_positions(query, place, cause):
    pointer, detail = refusal(GALLERY["nim"] | query)
    assert pointer == f"/problem/{place}" and cause in detail


def test_a_puzzle_must_start_within_its_invariant():
    assert refusal(puzzle(invariant="n > 0"))[0] == "/problem/rules/invariant"


def test_long_sums_and_chains_of_elif_are_not_deep():
    chain = ["if n == -1: pass", *(f"elif n == {k}: n = {k + 1}" for k in range(120))]
    problem = doing([*chain, "n = " + " + ".join(["n"] * 300)])
    assert played(problem, "go").notation.position()["state"] == {"n": 300}


ODD_VALUES = [None, True, -1, 0, 2**63, 1e308, 0.5, "", "x" * 5000, "\x00", [], {}, [[]], [None], {"a": {}}]
ODD_WORDS = (
    "( ) [ ] , : = . 0.5 -1 ** // for in if else not def return range sum line group player () [] * 1e999".split()
)


def damaged(value, rng, damage):
    if not (isinstance(value, dict | list) and value and rng.random() < 0.93):
        return damage(value)
    changed = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed[key] = damaged(value[key], rng, damage)
    return changed


def test_damaged_text_is_accepted_or_refused():
    rng = random.Random(1)

    def garble(text):
        if not isinstance(text, str) or not text:
            return text
        words = re.findall(r"\w+|\s+|.", text)
        words[rng.randrange(len(words))] = rng.choice([rng.choice(ODD_WORDS), rng.choice(words), ""])
        return "".join(words)

    refused = 0
    for _ in range(400):
        rules = GALLERY[rng.choice(GAMES)]["rules"]
        field = rng.choice(
            [name for name in ("actions", "functions", "end", "evaluate", "symmetries") if name in rules]
        )
        try:
            GameRules(GAME_RULES.check(rules | {field: damaged(rules[field], rng, garble)}))
        except Invalid as error:
            refused += 1
            assert errors_of(error)[0]["pointer"]
    assert 100 < refused < 400


def test_damaged_fields_run_or_are_refused():
    rng = random.Random(2)
    outcomes = set()
    for _ in range(150):
        problem = damaged(rng.choice(list(GALLERY.values())), rng, lambda _: rng.choice(ODD_VALUES))
        try:
            outcomes.add(solve(problem, nodes=20)["result"]["outcome"])
        except Invalid as error:
            outcomes.add("refused")
            assert errors_of(error)[0]["pointer"].startswith("/problem")
    assert {"refused", "feasible"} <= outcomes
