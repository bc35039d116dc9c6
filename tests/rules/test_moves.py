"""What an action may say besides `when` and `do`: `after`, `requires`, `notation` and `playout_weight`."""

import collections

import pytest

from engine.errors import Fault
from engine.rng import Random
from tests.games.positions import playout_payoffs
from tests.rules.support import game, legal, played, puzzle
from tests.support import refusal, result

ADD = {"name": "add", "params": {"k": "range(1, 20)"}, "when": "k < 5", "do": "n += k"}


def test_after_tries_the_move_and_leaves_no_trace():
    add = ADD | {"do": ["n += k", "next_player = k % 2"], "after": "n % 3 != player and n <= 9"}

    def count(n, player, depth):
        moves = [k for k in range(1, 5) if (n + k) % 3 != player and n + k <= 9]
        return sum(count(n + k, k % 2, depth - 1) for k in moves) if depth else 1

    problem = game(actions=[add], max_plies=9)
    assert [result(problem, "perft", depth=depth)["count"] for depth in (1, 3, 5)] == [
        count(0, 0, d) for d in (1, 3, 5)
    ]
    assert "`after`" in refusal(problem | {"moves": ["add(3)"]})[1]


def test_a_puzzle_takes_after_requires_and_notation():
    add = ADD | {"after": "n not in (4, 7)", "requires": [{"when": "k != 2", "else": ""}], "notation": "+{k}"}
    assert result(puzzle(actions=[add], goal="n == 8"))["moves"] == ["+1", "+4", "+3"]


def test_a_refusal_quotes_the_first_requirement_that_fails():
    requires = [{"when": "k != 2", "else": "Two is {bad}."}, {"when": "k % 2", "else": "Only odd numbers."}]
    problem = game(actions=[ADD | {"requires": requires}])
    assert legal(played(problem)) == ["add(1)", "add(3)"]
    details = [refusal(problem | {"moves": [f"add({k})"]})[1].partition(". ")[2] for k in (2, 4, 6)]
    assert details == ["Two is {bad}.", "Only odd numbers.", "Choose from add(1), add(3)."]


def test_notation_is_written_and_read():
    params = {"p": "PIECE", "r": "range(2)", "c": "range(2)"}
    put = {
        "name": "put",
        "params": params,
        "when": "r == c",
        "do": "n = 10 * p + r",
        "notation": "{p} {{{FILE[c]}{2 - r}}}",
    }
    put["requires"] = [{"when": "p == king or r", "else": "Only a king goes there."}]
    problem = game(names={"PIECE": ["king", "rook"], "FILE": ["a", "b"]}, actions=[put])
    assert legal(played(problem)) == ["king {a2}", "king {b1}", "rook {b1}"]
    for text in "rook {b1}", "ROOK{B1}", "put(rook,1,1)":
        assert played(problem, text).notation.position()["state"] == {"n": 11}
    assert refusal(problem | {"moves": ["rook {a2}"]})[1].endswith("Only a king goes there.")
    assert "Did you mean 'rook {b1}'" in refusal(problem | {"moves": ["rok {b1}"]})[1]


def test_two_legal_moves_with_one_spelling_are_a_fault():
    problem = game(actions=[ADD | {"when": "k <= n + 1", "notation": "up"}])
    assert legal(played(problem)) == ["up"]
    with pytest.raises(Fault, match=r"both written 'up': add\(1\) and add\(2\)") as caught:
        legal(played(problem, "up"))
    assert caught.value.reproduction == {"moves": ["up"]}


@pytest.mark.parametrize(
    ("notation", "cause"), [("{n}", "Only constants"), ("{k", "brace"), ("{j}", "no name 'j'"), (" ", "printable")]
)
def test_a_bad_notation_is_refused(notation, cause):
    pointer, detail = refusal(game(actions=[ADD | {"notation": notation}]))
    assert pointer == "/problem/rules/actions/0/notation" and cause in detail


@pytest.mark.parametrize("weight", [3, "3 + n"], ids=["constant", "worked out"])
@pytest.mark.parametrize("heavy", [False, True])
def test_heavy_playouts_follow_the_weights(weight, heavy):
    actions = [{"name": "one", "do": "n = 8"}, ADD | {"when": "k < 3", "playout_weight": weight}]
    position, rng = played(game(actions=actions, end=[{"when": "n", "payoffs": ["n / 8", 0]}])), Random(1)
    counts = collections.Counter(playout_payoffs(position, rng, heavy=heavy)[0] * 8 for _ in range(6_300))
    assert counts == pytest.approx({8: 900, 1: 2_700, 2: 2_700} if heavy else dict.fromkeys((8, 1, 2), 2_100), rel=0.1)


def test_a_heavier_move_is_searched_first():
    """Of equal moves, a search keeps the first."""
    problem = game(actions=[ADD | {"playout_weight": "9 if k == 3 else 1"}], evaluate=0, max_plies=99)
    assert result(problem, "progressive_deepening", depth=2)["pv"] == ["add(3)"] * 2
