"""A described game behaves as the fields say, under every algorithm."""

import collections
import gc
import weakref

import numpy as np
import pytest

from engine.errors import Fault
from engine.games.domains.described.program import compile_game
from engine.games.domains.described.rules import GameRules
from engine.games.features import cells_of
from engine.rng import Random
from schemas.refusals import errors_of
from schemas.rules.game import GAME_RULES
from tests.games.positions import playout_payoffs
from tests.rules.support import GALLERY, doing, game, legal, played
from tests.support import refusal, result, solve

SEARCHES = ["minimax", "alpha_beta", "progressive_deepening", "expectiminimax", "mcts"]
NEVER = [{"name": "go", "when": False}]


def fault_of(*args, **options):
    with pytest.raises(Fault) as caught:
        solve(*args, **options)
    return errors_of(caught.value)[0] | caught.value.reproduction


@pytest.mark.parametrize(("rule", "payoffs"), [("draw", [0, 0, 0]), ("lose", [1, -1, 1]), ("win", [-1, 1, -1])])
def test_a_player_without_a_move(rule, payoffs):
    assert played(game(players=3, actions=NEVER, no_moves=rule), player=1).notation.payoffs() == payoffs


def test_passes_go_round_until_nobody_can_move():
    problem = game(players=3, actions=[{"name": "go", "when": "player == 0 and n < 2", "do": "n += 1"}], max_plies=9)
    problem["rules"] |= {"no_moves": "pass", "stalemate": {"winner": "n"}}
    assert legal(played(problem, "go")) == legal(played(problem, "go", "PASS")) == ["pass"]
    assert played(problem, "go", "pass", "pass", "go").notation.payoffs() == [-1, -1, 1]


def test_endings_come_in_order_and_before_the_limit_on_plies():
    endings = [{"when": "n == 4", "payoffs": [0.25, "n / 8"]}, {"when": "n >= 4", "winner": 0}]
    assert played(game(end=endings), *["go"] * 4).notation.payoffs() == [0.25, 0.5]
    assert played(game(end=endings), *["go"] * 4, state={"n": -1}).notation.payoffs() == [0, 0]


def test_a_playout_goes_on_for_as_long_as_the_rules_allow():
    long_game = game(max_plies=5_000, end=[{"when": "n == 5000", "winner": 1}])
    assert playout_payoffs(played(long_game), Random(1), heavy=False) == [-1, 1]


def test_moves_are_read_loosely():
    problem = game(actions=[{"name": "Put", "params": {"a": [-2, 9, 4], "b": "range(2)"}, "do": "n = 10 * a + b"}])
    assert played(problem, " put ( -2 , 1 ) ").notation.position() == {"state": {"n": -19}, "player": 1}


def test_state_may_be_named_like_a_function():
    problem = doing("count = count(line, 7) + round(2.5) + round", state={"count": 0, "round": 10, "line": [7, 7]})
    assert played(problem, "go").notation.position()["state"]["count"] == 14


def test_chance_follows_its_weights():
    die = {"name": "die", "params": {"k": "range(4)"}, "when": "n < 0", "weight": "k / 2", "do": "n = k"}
    problem = game(state={"n": -1}, chance=[die], end=[{"when": "n >= 0", "payoffs": ["n / 4", "0"]}])
    position = played(problem, player=1)
    assert legal(position) == ["die(1)", "die(2)", "die(3)"]
    assert [position.game.probability(move) for move in position.game.legal_moves()] == pytest.approx(
        [1 / 6, 2 / 6, 3 / 6]
    )
    assert played(problem, "die(2)", player=1).notation.position()["player"] == 1
    rng = Random(1)
    counts = collections.Counter(playout_payoffs(position, rng, heavy=False)[0] for _ in range(6_000))
    assert [counts[k / 4] for k in (1, 2, 3)] == pytest.approx([1_000, 2_000, 3_000], rel=0.1)


@pytest.mark.parametrize("values", [6, 600])
def test_playouts_are_uniform_whether_many_moves_are_legal_or_few(values):
    actions = [
        {"name": "a", "params": {"k": f"range({values})"}, "when": "k in (1, 2, 5)", "do": "n = k"},
        {"name": "b", "do": "n = 7"},
    ]
    position, rng = played(game(actions=actions, end=[{"when": "n", "payoffs": ["n / 8", 0]}])), Random(1)
    counts = collections.Counter(playout_payoffs(position, rng, heavy=False)[0] * 8 for _ in range(8_000))
    assert counts == pytest.approx(dict.fromkeys((1, 2, 5, 7), 2_000), rel=0.1)


@pytest.mark.parametrize(
    ("payoffs", "cancel"),
    [
        (["(a[0] - a[1]) / 10", "(a[1] - a[0]) / 10"], True),
        (["tanh(n)", "-tanh(n)"], True),
        (["1 if n > 2 else -0.5", "-1 if n > 2 else 0.5"], True),
        (["(sum(a) - n) / (n + 9)", "(n - sum(a)) / (n + 9)"], True),
        (["a[0] / 10", "1 - a[0] / 10"], False),
        (["a[0] / 10", "-a[1] / 10"], False),
        (["1 if n > 2 else 0", "-1 if n > 3 else 0"], False),
        (["n / (a[0] + 9)", "-n / (a[1] + 9)"], False),
    ],
)
def test_payoffs_that_plainly_cancel_are_recognised(payoffs, cancel):
    rules = game(state={"n": 0, "a": [0, 0]}, end=[{"when": "n == 3", "payoffs": payoffs}])["rules"]
    assert GameRules(GAME_RULES.check(rules)).zero_sum == cancel


def test_other_payoffs_need_a_promise_which_is_checked():
    problem = game(end=[{"when": "n == 2", "payoffs": ["tanh(n - 1)", "tanh(1 - n)"]}])
    pointer, detail = refusal(problem, "alpha_beta")
    assert pointer == "/algorithm" and "mcts" in detail
    problem["rules"]["zero_sum"] = True
    assert result(problem, "alpha_beta")["proven"] == {"result": "win", "plies": None}
    broken = game(end=[{"when": "n == 2", "payoffs": [1, 1]}], zero_sum=True)
    assert "do not cancel" in fault_of(broken, "alpha_beta")["detail"]


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_the_limit_on_plies_is_part_of_a_position(algorithm):
    """The same state is reached by one move and by three, and only the quick way leaves time to win."""
    steps = {"name": "step", "params": {"k": [1, 3]}, "when": "n + k <= 3 or k == 1", "do": "n += k; next_player = 0"}
    problem = game(actions=[steps], end=[{"when": "n == 6", "winner": 0}])
    found = result(problem, algorithm, nodes=1_000)
    assert (found["move"], found["value"]) == ("step(3)", 1)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("algorithm", [*SEARCHES, "perft"])
def test_a_fault_fails_the_search_with_its_moves(algorithm, threads):
    problem = doing(["n += 1", "n += row[n] * 0"], constants={"row": [5, 6, 7]}) | {"moves": ["go"]}
    assert fault_of(problem, algorithm, depth=4, threads=threads) == {
        "pointer": "/problem/rules/actions/0/do",
        "detail": "Line 2, column 6: Index 3 is outside row, which takes 0 to 2.",
        "moves": ["go"] * 3,
    }


@pytest.mark.parametrize(
    ("problem", "place", "cause", "plies"),
    [
        (doing("if n: x = 1\nn = x"), "actions/0/do", "x is read before it is set", 1),
        (doing("n = 2**31"), "actions/0/do", "cannot be set to 2147483648", 1),
        (doing("next_player = 2"), "actions/0/do", "next_player at 2", 1),
        (doing("n = f()", functions=["def f():", "  if n: return 1"]), "actions/0/do", "without returning", 1),
        (doing("f()", functions=["def f():", "  while True: pass"]), "functions", "1,000,000 loop turns", 1),
        (game(actions=[{"name": "go", "when": "1 / (n - 2)", "do": "n += 1"}]), "actions/0/when", "zero", 2),
        (game(end=[{"when": "n == 2", "winner": "n"}]), "end/0/winner", "The winner is 2", 2),
        (game(end=[{"when": "n == 2", "payoffs": [0, "n"]}]), "end/0/payoffs/1", "from -1 to 1", 2),
        (game(chance=[{"name": "c", "when": "n", "weight": "-n"}]), "chance/0/weight", "negative", 1),
        (game(chance=[{"name": "c", "when": "n", "weight": 0}]), "chance", "weigh 0", 1),
    ],
)
def test_faults_are_explained_and_can_be_replayed(problem, place, cause, plies):
    fault = fault_of(problem, "mcts")
    assert (fault["pointer"], fault["moves"]) == (f"/problem/rules/{place}", ["go"] * plies)
    assert cause in fault["detail"]
    with pytest.raises(Fault, match=cause):
        played(problem, *fault["moves"])


def test_a_fault_in_the_evaluation():
    fault = fault_of(game(evaluate="log(2 - n)"), "alpha_beta", depth=2)
    assert (fault["pointer"], fault["moves"]) == ("/problem/rules/evaluate", ["go"] * 2)


def test_a_million_turns_are_allowed_in_each_evaluation():
    problem = doing(["for i in range(1000):", "    for j in range(999): pass", "for i in range(n): pass", "n += 1"])
    assert not played(problem, "go").game.is_over()
    with pytest.raises(Fault, match="loop turns"):
        played(problem, "go", "go")


# Each function calls the one before twice: no loop at all, and two million calls.
DOUBLING = ["def f0(v): return v * 5 % 1009", *(f"def f{k + 1}(v): return f{k}(f{k}(v) + 1)" for k in range(20))]
GLACIAL = {"functions": DOUBLING, "max_plies": 9}


@pytest.mark.parametrize("algorithm", SEARCHES)
@pytest.mark.parametrize(
    "fields",
    [
        {"actions": [{"name": "go", "params": {"k": [1, 2]}, "do": "n = sum(f20(i) for i in range(999_999))"}]},
        {"end": [{"when": "n > 0 and sum(f20(i) for i in range(999_999)) < 0", "winner": 0}]},
    ],
)
def test_rules_that_would_run_for_hours_stop_with_the_budget_and_prove_nothing(algorithm, fields):
    job = solve(game(**GLACIAL, **fields), algorithm, time_ms=20)
    assert job["stats"]["stop_reason"] == "time" and job["result"]["move"].startswith("go")
    assert (job["result"]["outcome"], job["result"]["proven"]) == ("feasible", None)


def test_compiled_rules_are_shared_by_content_and_freed_with_their_entry():
    first, second = played(game(max_plies=77)), played(game(max_plies=77), "go")
    assert first.spec is second.spec is not played(game(max_plies=78)).spec
    code = compile_game(GameRules(GAME_RULES.check(game()["rules"])))
    engine = weakref.ref(code.owner)
    del code
    gc.collect()
    assert engine() is None


def test_a_network_sees_the_state():
    position = played(GALLERY["nim"], "take(2,4)")
    assert cells_of(position.features) == [3, 4, 1]
    assert [position.features.slot(move) for move in position.game.legal_moves()] == [0, 1, 2, 7, 8, 9, 10, 14]


def test_declared_symmetries_combine_and_carry_moves_with_cells():
    position = played(GALLERY["reversi"], "place(2,3)", "place(2,2)")
    symmetries = position.features.symmetries()
    assert len(symmetries) == 7
    for cell_goes_to, slot_goes_to in symmetries:
        board = np.zeros(64, int)
        board[cell_goes_to] = cells_of(position.features)
        image = played(GALLERY["reversi"], state={"board": board.reshape(8, 8).tolist()})
        moved = sorted(slot_goes_to[position.features.slot(move)] for move in position.game.legal_moves())
        assert moved == [image.features.slot(move) for move in image.game.legal_moves()] and slot_goes_to[64] == 64
