import random

import pyspiel
import pytest

from engine.rng import Random
from tests.games.positions import describe, engine_game, game, legal_names, objection, playout_payoffs
from tests.support import result


def noughts(*rows, **fields):
    return game("tic_tac_toe", position={"rows": list(rows), **fields})


@pytest.mark.parametrize(("rows", "columns", "k"), [(3, 3, 3), (4, 7, 4), (9, 5, 5), (1, 6, 2), (2, 2, 1), (3, 3, 4)])
def test_random_games_agree_with_open_spiel(rows, columns, k):
    rng = random.Random(1)
    for _ in range(25):
        peer = pyspiel.load_game(f"mnk(m={columns},n={rows},k={k})").new_initial_state()
        state = engine_game(game("mnk", options={"rows": rows, "columns": columns, "k": k}))
        while not peer.is_terminal():
            assert (state.game.legal_moves(), state.game.player()) == (peer.legal_actions(), peer.current_player())
            peer.apply_action(move := rng.choice(state.game.legal_moves()))
            state.game.advance(move)
        assert state.game.is_over() and state.notation.payoffs() == peer.returns()


def test_random_playouts_are_uniform():
    """Between random players, X wins 737 games of tic-tac-toe in 1,260 and O wins 363."""
    state, rng = engine_game(game("tic_tac_toe")), Random(1)
    payoffs = [playout_payoffs(state, rng, heavy=False)[0] for _ in range(40_000)]
    assert [payoffs.count(1) / 40_000, payoffs.count(-1) / 40_000] == pytest.approx([737 / 1260, 363 / 1260], abs=0.01)


def test_a_longer_line_wins_in_the_far_corner_of_the_largest_board():
    crosses, elsewhere = ["s19", "r18", "q17", "o15", "n14", "p16"], ["a1", "c1", "e1", "g1", "i1"]
    moves = [move for pair in zip(crosses, [*elsewhere, None], strict=True) for move in pair if move]
    options = {"rows": 19, "columns": 19}
    assert describe(game("mnk", moves[:-1], options=options))["payoffs"] is None
    assert describe(game("mnk", moves, options=options))["payoffs"] == [1, -1]


def test_cells_are_named_from_the_top_left():
    assert legal_names(engine_game(noughts("XO.", "OX.", "X.O"))) == ["c1", "c2", "b3"]


@pytest.mark.parametrize(
    ("problem", "pointer", "words"),
    [
        (noughts("XXX", "OOO", "..."), "/position/rows", "cannot have moved last"),
        (noughts("XX.", "X.X", "..."), "/position/rows", "4 X and 0 O"),
        (noughts("X..", "...", "...", player=0), "/position/player", "player 1 is to move"),
        (noughts("X..", "..", "..."), "/position/rows/1", "3 characters"),
        (
            game("mnk", options={"rows": 3, "columns": 5, "k": 2}, position={"rows": ["XX..O", "..O..", "O..XX"]}),
            "/position/rows",
            "would have ended",
        ),
        (game("tic_tac_toe", ["b2", "B2"]), "/moves/1", "already taken"),
        (game("tic_tac_toe", ["d1"]), "/moves/0", "a1 to c3"),
        (game("mnk", options={"rows": 20}), "/options/rows", "at most 19"),
    ],
)
def test_refusals_say_where_and_why(problem, pointer, words):
    found, detail = objection(problem)
    assert found == "/problem" + pointer and words in detail


def test_two_lines_that_share_their_last_stone_are_a_win():
    assert describe(noughts("XXX", "OXO", "XOO"))["payoffs"] == [1, -1]


@pytest.mark.parametrize(("algorithm", "nodes"), [("mcts", 3000), ("progressive_deepening", 20_000)])
def test_gomoku_answers_an_open_three_and_wins_with_one(algorithm, nodes):
    moves = ["g8", "a1", "h8", "o1", "i8"]
    assert result(game("mnk", moves), algorithm, nodes=nodes)["move"] in ("f8", "j8")
    won = result(game("mnk", [*moves, "a15"]), algorithm, nodes=nodes)
    assert won["move"] in ("f8", "j8") and won["proven"] == {"result": "win", "plies": 3}


@pytest.mark.parametrize(("rows", "columns", "k"), [(3, 4, 3), (4, 4, 4), (2, 5, 2), (3, 3, 1), (3, 4, 4)])
def test_the_search_hooks_change_no_result(rows, columns, k):
    rng = random.Random(2)
    for _ in range(15):
        problem = game("mnk", options={"rows": rows, "columns": columns, "k": k})
        while len(moves := describe(problem)["moves"]) > 8:
            problem["moves"].append(rng.choice(moves))
        assert (
            result(problem, "progressive_deepening", time_ms=20_000)["proven"]
            == result(problem, "minimax", time_ms=20_000)["proven"]
        )
