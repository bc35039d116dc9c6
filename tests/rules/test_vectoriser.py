"""Masks must give the moves, the values and the faults that the reference interpreter finds one by one."""

import collections
import random

import pytest

from engine.games.domains.described import program
from engine.rng import Random
from engine.rules.vectoriser.reductions import VectorisingEmitter
from tests.games.positions import playout_payoffs
from tests.rules import test_against_reference as programs
from tests.rules import test_bitboards as conditions
from tests.rules.support import game, legal, played

MASKED = [
    "board[r][c] == a",
    "board[r][c] != MARK[player] and r + c > a",
    "abs(r - a) <= 1 and abs(c - 2 * a) > 1",
    "(c if player else r) == a + 1",
    "r in row or c not in (a, 3)",
    "near(r, c)",
    "r > 2 or c > 2 or board[r + a][c % 2] * (1 - 2 * player) >= 1",
    "r < 3 and all(board[a + 1 + k][0] < 2 for k in range(c // 2))",
    "board[r][c] if r > a else board[5][c] == 0",
    "r == 0 or board[r - 1][c] > a",
    "board[r][c] < HUGE",
    "board[r + 1][c]",
    "r + c == 6 // a",
    "unfinished(r + c)",
    "slides(a + 1, r, c)",
    "0 <= a + 1 + (r % 3 - 1) * c < 7 and slides(a + 1, r, c)",
]
FUNCTIONS = [
    "def near(r, c):",
    "    i = a + 1",
    "    for dr, dc in STEPS:",
    "        if not inside(board, i + dr, 2 + dc): continue",
    "        if board[i + dr][2 + dc] == 0:",
    "            if i + dr == r and 2 + dc == c: return True",
    "        elif r == dr + 3: return c > dc",
    "    return False",
    "def slides(x, r, c):",
    "    return all(board[1][x + (r % 3 - 1) * k] < 2 for k in range(1, c + 1))",
    "def unfinished(r):",
    "    if a > 0: x = 1",
    "    if r >= a - 1: return x == r",
]


@pytest.fixture
def plans(monkeypatch):
    """What the compiler made of each action, with the formula for the whole game out of the way."""
    made, plan_for = [], program.plan_for
    monkeypatch.setattr(program, "formula_for", lambda *_: None)
    monkeypatch.setattr(program, "plan_for", lambda *given, **named: made.append(plan_for(*given, **named)) or made[-1])
    monkeypatch.setattr(conditions, "FUNCTIONS", conditions.FUNCTIONS + FUNCTIONS)
    return made


@pytest.mark.parametrize("when", MASKED)
def test_a_mask_has_the_legal_moves(plans, when):
    conditions.compare(random.Random(1), [when], (6, 7))
    assert all(any(stage.masked for stage in plan.stages) for plan in plans) and plans


@pytest.mark.parametrize("shape", [(3, 4), (5, 13)])
def test_masks_mix_with_plain_tests(plans, shape):
    rng = random.Random(str(shape))
    mixed = [" and ".join(f"({each})" for each in rng.sample(conditions.SAFE, 2)) for _ in range(3)]
    conditions.compare(rng, mixed, shape)


def test_reductions_over_a_board(monkeypatch):
    done, vectorised = [], VectorisingEmitter._vectorised
    monkeypatch.setattr(
        VectorisingEmitter, "_vectorised", lambda *given: (vectorised(*given), done.append(given[1]))[0]
    )
    every_cell = "for r in range(9) for c in range(8)"
    forms = [
        "count(board, a)",
        "a in board",
        f"sum(1 {every_cell} if board[r][c] == a and r > b)",
        f"all(board[r][c] != 2 or c > a {every_cell} if r == b)",
        f"any(board[r + 1][c] > a {every_cell} if r > b)",
        "sum(1 for i, j in group(board, b, a))",
        "any((j if a else i) == b - 1 for i, j in group(board, b, 7 - a, STEPS))",
        "all(i + j != 8 for i, j in group(board, a, b, [[0, -1], [2, 1], [-1, 0], [1, 0]]))",
    ]
    rng = random.Random(1)
    boards = [[[rng.choice([0, 1, 1, 1, 2]) for _ in range(8)] for _ in range(9)] for _ in range(60)]
    states = [{"board": board, "a": rng.randrange(3), "b": rng.randrange(9), "out": 0} for board in boards]
    programs.compare(
        [f"out = {form}" for form in forms], states, constants={"STEPS": [[0, -1], [1, 1], [-1, 0], [0, 1]]}
    )
    assert len(set(done)) == len(forms)


SLIDE = "inside(row, p + D[d] * n) and all(row[p + D[d] * k] == 0 for k in range(1, n + 1))"


@pytest.mark.parametrize(
    "fields",
    [
        {"when": f"row[p] == 1 and {SLIDE}"},
        {"when": "row[p] == 1 and (p * d + n) % 3 == 0"},
        {"when": "p < 9 and n < 3", "after": "picked % 7 == 0"},
        {"when": "searched(p * d + n) == 0 and n == 2 and p < 12"},
    ],
    ids=["masks", "a mask and a test", "after", "a search"],
)
def test_a_playout_draws_each_legal_move_alike_at_every_ply(fields):
    """The second ply is drawn with what the first has learnt of how dense the actions are."""
    params = {"p": "range(70)", "d": "range(2)", "n": "range(1, 6)"}
    actions = [
        {"name": "few", "params": params, "do": "picked = 10 * p + 5 * d + n"} | fields,
        {"name": "most", "params": {"k": "range(6)"}, "when": "k * k != 4", "do": "picked = 1000 + k"},
    ]
    problem = game(
        constants={"D": [-1, 1]},
        state={"row": [int(cell in (1, 4, 68)) for cell in range(70)], "picked": 0},
        functions=["def searched(x):", "    while x > 2: x -= 3", "    return x"],
        actions=actions,
        end=[{"when": "plies == 2", "payoffs": ["picked", 0]}],
        max_payoff=2_000,
    )
    position, rng = played(problem), Random(1)
    picks = [played(problem, move).notation.position()["state"]["picked"] for move in legal(position)]
    counts = collections.Counter(playout_payoffs(position, rng, heavy=False)[0] for _ in range(600 * len(picks)))
    assert len(picks) > 8 and counts == pytest.approx(dict.fromkeys(picks, 600), rel=0.16)
