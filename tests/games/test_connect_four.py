"""Connect Four, and its solver's shortcuts against a search that has none."""

import functools
import random

import pyspiel
import pytest

from engine.games.game import random_move
from engine.rng import Random
from tests.games.positions import engine_game, game, objection, playout_payoffs
from tests.support import result

EMPTY_ROW = "......."


def test_the_published_count_of_move_sequences():
    assert result(game("connect_four"), "perft", depth=8)["count"] == 5_673_234


def quiet_ending(rng, discs):
    """Return OpenSpiel's state after random moves of which none wins or lets the other player win."""
    while True:
        state = pyspiel.load_game("connect_four").new_initial_state()
        while len(state.history()) < discs:
            children = [child for child in map(state.child, state.legal_actions()) if not child.is_terminal()]
            safe = [child for child in children if not any(child.child(a).is_terminal() for a in child.legal_actions())]
            if not safe:
                break
            state = rng.choice(safe)
        else:
            return state


def test_proofs_agree_with_plain_alpha_beta():
    """Plain alpha-beta knows only the rules, so this checks the bounds, the dropped moves and the table."""
    rng, results = random.Random(1), set()
    for _ in range(150):
        problem = game("connect_four", [action + 1 for action in quiet_ending(rng, rng.randint(25, 32)).history()])
        solved = functools.partial(result, problem, params={"top": 2}, nodes=10**9)
        plain, fast = solved(algorithm="alpha_beta"), solved(algorithm="progressive_deepening")
        assert fast["proven"] == plain["proven"], problem
        assert [entry["value"] for entry in fast["moves"]] == [entry["value"] for entry in plain["moves"]]
        results.add(fast["proven"]["result"])
    assert results == {"win", "loss", "draw"}


def test_random_playouts_are_as_uniform_as_random_moves():
    state, rng = engine_game(game("connect_four", "444444")), Random(1)

    def by_moves():
        walk = state.copy()
        while not walk.game.is_over():
            walk.game.play(random_move(walk.game, rng))
        return walk.notation.payoffs()[0]

    fast = sum(playout_payoffs(state, rng, heavy=False)[0] for _ in range(10_000))
    assert fast == pytest.approx(sum(by_moves() for _ in range(10_000)), abs=500)


def test_heavy_playouts_take_a_win_and_see_a_double_threat():
    rng = Random(1)
    for moves in "121212", "33445":
        assert {playout_payoffs(engine_game(game("connect_four", moves)), rng, heavy=True)[0] for _ in range(50)} == {1}


@pytest.mark.parametrize(
    ("bottom", "words"),
    [
        (["X......", EMPTY_ROW, "O......"], "nothing under it"),
        (["XX....."], "turns alternate"),
        (["OOO....", "XXXX..O"], "cannot have moved last"),
        (["OOXO...", "XXXX.O."], "would have ended"),
    ],
)
def test_impossible_positions_are_refused(bottom, words):
    rows = [EMPTY_ROW] * (6 - len(bottom)) + bottom
    pointer, detail = objection(game("connect_four", position={"rows": rows}))
    assert pointer.startswith("/problem/position/rows") and words in detail
