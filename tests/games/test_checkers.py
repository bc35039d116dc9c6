import random

import pyspiel
import pytest

from engine.games.game import random_move
from engine.rng import Random
from tests.games.positions import describe, engine_game, game, legal_names, objection, playout_payoffs
from tests.support import result


def square(name):
    return 4 * (int(name[1]) - 1) + (ord("h") - ord(name[0])) // 2 + 1


def whole_moves(peer, route=()):
    """OpenSpiel makes each jump a move of its own. Yield each whole move with the state after it."""
    for action in peer.legal_actions():
        step, after = peer.action_to_string(action), peer.child(action)
        longer = (*(route or [square(step[:2])]), square(step[2:]))
        if after.current_player() == peer.current_player():
            yield from whole_moves(after, longer)
        else:
            yield ("x" if abs(int(step[1]) - int(step[3])) == 2 else "-").join(map(str, longer)), after


def test_random_games_agree_with_open_spiel():
    rng = random.Random(1)
    for _ in range(40):
        peer, state = pyspiel.load_game("checkers").new_initial_state(), engine_game(game("checkers"))
        while not peer.is_terminal() and not state.game.is_over():  # Its draw rule is not ours.
            moves = dict(whole_moves(peer))
            assert sorted(legal_names(state)) == sorted(moves)
            peer = moves[name := rng.choice(sorted(moves))]
            state.game.advance(state.notation.parse(name))
        if any(peer.returns()):
            assert state.game.is_over() and state.notation.payoffs() == peer.returns()


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        ("B:W6,15,32:B1", ["1x10x19"]),
        ("B:W26,27:B22", ["22x31"]),  # Being crowned ends the move.
        ("B:W26,27:BK22", ["22x31x24"]),
        ("B:W6,7,14,15:BK2", ["2x9x18x11x2", "2x11x18x9x2"]),  # A king may come back to where it stood.
        ("w:b1-2,k3:w32.", ["32-28", "32-27"]),
    ],
)
def test_legal_moves(position, moves):
    assert describe(game("checkers", position=position))["moves"] == moves


def test_a_capture_may_be_named_by_its_ends_if_they_tell():
    assert describe(game("checkers", ["1x19"], position="B:W6,15,32:B1"))["position"] == "W:W32:B19"
    assert "could be" in objection(game("checkers", ["2x2"], position="B:W6,7,14,15:BK2"))[1]
    assert "compulsory" in objection(game("checkers", ["11-15", "22-18", "9-13"]))[1]


def test_the_third_occurrence_of_a_position_draws():
    moves = ["1-5", "32-28", "5-1", "28-32"] * 2
    assert describe(game("checkers", moves[:-1], position="B:WK32:BK1"))["payoffs"] is None
    assert describe(game("checkers", moves, position="B:WK32:BK1"))["payoffs"] == [0, 0]


def test_forty_quiet_moves_each_draw():
    black, white = [1, 6, 10, 14, 9, 5], [32, 27, 31, 26, 23, 19, 24, 28]  # Circuits that repeat after 24 moves.
    moves = [f"{way[n % len(way)]}-{way[(n + 1) % len(way)]}" for n in range(40) for way in (black, white)]
    assert describe(game("checkers", moves[:-1], position="B:WK32:BK1"))["payoffs"] is None
    assert describe(game("checkers", moves, position="B:WK32:BK1"))["payoffs"] == [0, 0]


def test_a_blocked_player_loses():
    assert describe(game("checkers", position="B:W8,11:B4"))["payoffs"] == [-1, 1]


def test_fast_playouts_score_like_games_played_move_by_move():
    state, rng, slow = engine_game(game("checkers", position="B:WK18,K30,22:BK3,K10,1")), Random(1), []
    for _ in range(1500):
        copy = state.copy()
        while not copy.game.is_over():
            copy.game.advance(random_move(copy.game, rng))
        slow.append(copy.notation.payoffs()[0])
    fast = [playout_payoffs(state, rng, heavy=False)[0] for _ in range(15_000)]
    for payoff in -1, 0, 1:
        assert fast.count(payoff) / len(fast) == pytest.approx(slow.count(payoff) / len(slow), abs=0.04)


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("B:W21:B21", "Both sides"),
        ("B:W21:B30", "crowned"),
        ("B:W21:B1-13", "13 pieces"),
        ("B:W33:B1", "from 1 to 32"),
        ("B:W:B1", "no pieces"),
        ("B:W21:W22", "both sides' squares"),
    ],
)
def test_impossible_positions_are_refused(position, words):
    pointer, detail = objection(game("checkers", position=position))
    assert pointer == "/problem/position" and words in detail


def test_two_kings_hunt_down_one():
    problem = game("checkers", position="B:WK32:BK1,K3")
    while (payoffs := describe(problem)["payoffs"]) is None:
        problem["moves"].append(result(problem, nodes=30_000)["move"])
    assert payoffs == [1, -1]
