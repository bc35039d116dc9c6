"""Legal moves that are found all at once must be those that the reference interpreter finds one by one."""

import copy
import itertools
import random

import pytest

from engine.errors import Fault, Invalid
from engine.games.domains.described import program
from engine.rng import Random
from engine.rules.vectoriser.moves import PlanEmitter
from tests.rules.reference import Faulted, Interpreter
from tests.rules.support import GALLERY, game, legal, played

CONSTANTS = {"STEPS": [[0, 1], [1, -1], [-1, 0], [1, 1]], "MARK": [1, 2], "HUGE": 2**40}
FUNCTIONS = [
    "def run(r, c, dr, dc):",
    "    for n in range(1, 5):",
    "        if not inside(board, r + n * dr, c + n * dc): break",
    "        seen = board[r + n * dr][c + n * dc]",
    "        if seen == 0: return -1",
    "        elif seen == MARK[player]: continue",
    "        else: return n",
    "    return 0",
    "def last(r, c):",
    "    for dr, dc in STEPS:",
    "        if inside(board, r + dr, c + dc) and board[r + dr][c + dc] != 1: found = dr + 2 * dc",
    "    return found",  # Unset where no neighbour fits.
    "def between(r, c):",
    "    total = 0",
    "    for k in range(c, r, -1 if r < c else 1):",
    "        for m in range(2):",
    "            if m > k: break",
    "            total += m",
    "    return total",
    "def mostly(r, c):",
    "    if r + c or a: return board[r][c]",  # May end without a number.
    "def wasteful(r):",
    "    unused = 6 // a",
    "    return r",
]
SAFE = [
    "board[r][c] == 0",
    "board[r][c] != MARK[player]",
    "a <= board[r][c] < 2",
    "board[r][c]",
    "board[r][c] in (a, 2)",
    "c > 0 and board[r][c - 1] > a",
    "r == 0 or not board[r - 1][c]",
    "any(run(r, c, dr, dc) > 0 for dr, dc in STEPS)",
    "all(run(r, c, dr, dc) for dr, dc in STEPS if dr >= a)",
    "sum(board[r + dr][c + dc] == 1 for dr, dc in STEPS if inside(board, r + dr, c + dc)) == 2",
    "(board[r][c] if r % 2 else a) == 1",
    "(board[r][c] or c) >= 2",
    "between(r, c) == a",
    "max(r, 2) - min(c, 2) == abs(a)",
    "row[r % 3] > 0",
    "count(board, 1) % 2 or c != 1",
    "board[r][c] == 0 and (a < 0 or row[a] == 0)",
    "a == 0 or r > 6 // a",
    "a / 2 > 0.4 or r",
]
RISKY = [
    "last(r, c) > 0",
    "mostly(r, c) > 0",
    "wasteful(r)",
    "board[r + 1][c]",
    "6 // c > 1",
    "row[a] == board[r][c]",
    "board[r][c] < HUGE",
]


@pytest.fixture
def formulas(monkeypatch):
    """What the compiler made of each game: a formula, or None."""
    made, formula_for = [], program.formula_for
    monkeypatch.setattr(program, "formula_for", lambda *rules: made.append(formula_for(*rules)) or made[-1])
    return made


def expected(conditions, shape, state, player):
    reference = Interpreter(CONSTANTS | state | {"player": player}, FUNCTIONS)
    moves = []
    for index, when in enumerate(conditions):
        for r, c in itertools.product(*map(range, shape)):
            try:
                if reference.evaluate(f"0 + ({when} and 1)", r=r, c=c):
                    moves.append(f"m{index}({r},{c})")
            except (Faulted, TypeError):  # The second is for a function that returned nothing.
                return "a fault"
    return moves


def compare(rng, conditions, shape):
    def random_state():
        board = [[rng.randrange(3) for _ in range(shape[1])] for _ in range(shape[0])]
        return {"a": rng.randint(-1, 2), "board": board, "row": [rng.randint(-1, 1) for _ in range(3)]}

    params = {"r": f"range({shape[0]})", "c": f"range({shape[1]})"}
    actions = [{"name": f"m{index}", "params": params, "when": when} for index, when in enumerate(conditions)]
    problem = game(actions=actions, constants=CONSTANTS, functions=FUNCTIONS, state=random_state())
    for _ in range(12):
        state, player = random_state(), rng.randrange(2)
        try:
            found = legal(played(problem, state=state, player=player))
        except (Fault, Invalid):
            found = "a fault"
        assert found == expected(conditions, shape, state, player), (conditions, state, player)


@pytest.mark.parametrize("when", SAFE)
def test_bitboards_alone_settle_what_cannot_fault(monkeypatch, when):
    monkeypatch.setattr(PlanEmitter, "legal_moves", lambda *_: None)
    compare(random.Random(1), [when], (6, 7))


@pytest.mark.parametrize("when", RISKY)
def test_a_fault_is_not_overlooked(formulas, when):
    compare(random.Random(1), [when], (6, 7))
    assert formulas and all(formulas)


@pytest.mark.parametrize("shape", [(3, 4), (8, 8), (5, 13), (12, 12), (1, 40)])
def test_mixed_conditions_on_boards_of_any_shape(formulas, shape):
    rng = random.Random(str(shape))
    for _ in range(3):
        joined = "({}) {} ({})".format
        conditions = [joined(rng.choice(SAFE), rng.choice(["and", "or"]), rng.choice(SAFE)) for _ in range(2)]
        compare(rng, conditions, shape)
    assert any(formulas)


@pytest.mark.parametrize(
    "when", ["board[r][c] + 1 == a", "board[r][c] == board[c % 6][r]", "line(board, r, c) > 1", "r / 2 > a"]
)
def test_what_bitboards_cannot_say_is_tested_move_by_move(formulas, when):
    compare(random.Random(2), [when], (6, 7))
    assert formulas == [None]


@pytest.mark.parametrize(
    ("when", "functions"),
    [
        ("f(i)", ["def f(i):", "    if a:", "        for k in range(80): x = i if k >= 0 else 0", "    return 1"]),
        (
            "not b[i] or f12(3)",
            ["def f0(x): return x", *(f"def f{k + 1}(x): return f{k}(x) + f{k}(a)" for k in range(12))],
        ),
        (f"all(k >= 0 {'or i ' * 200} for k in range(300))", []),
        (f"b[i] in {tuple(range(120))}", []),
    ],
    ids=["many cases", "a slow unknown", "operands that no move reaches", "many boards"],
)
def test_what_would_be_costly_gets_no_bitboards(formulas, when, functions):
    actions = [{"name": "m", "params": {"i": "range(512)"}, "when": when}]
    assert len(legal(played(game(state={"a": 1, "b": [0] * 512}, functions=functions, actions=actions)))) == 512
    assert formulas == [None]


@pytest.mark.parametrize("side", [5, 8, 11])
def test_a_playout_draws_every_legal_move_alike(side):
    """Player 0 waits, and wins only if player 1 then marks the chosen one of five free cells."""
    cells = side * side
    free = [0, 3, cells // 2, cells - 2, cells - 1]
    for chosen in free:
        rules = {
            "state": {"taken": [int(cell not in free) for cell in range(cells)], "marked": -1, "turn": 0},
            "actions": [
                {
                    "name": "mark",
                    "params": {"i": f"range({cells})"},
                    "when": "turn and not taken[i]",
                    "do": "marked = i",
                },
                {"name": "wait", "params": {"k": "range(3)"}, "when": "not turn", "do": "turn = 1"},
            ],
            "end": [{"when": "marked >= 0", "winner": f"0 if marked == {chosen} else 1"}],
        }
        playout, rng, wins = played({"type": "game", "rules": rules}).playout(heavy=False), Random(chosen), 0
        for _ in range(2_000):
            playout.run(rng)
            wins += playout.payoffs[0] > 0
        assert 340 <= wins <= 460


def test_reversi_and_its_kin_get_bitboards(formulas):
    for name in "reversi", "ultimate_tic_tac_toe", "dots_and_boxes":
        problem = copy.deepcopy(GALLERY[name])
        problem["rules"].setdefault("constants", {})["NOT_CACHED"] = 1
        played(problem)
    assert len(formulas) == 3 and all(formulas)
