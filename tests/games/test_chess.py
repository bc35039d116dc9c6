"""Chess, against python-chess and published counts."""

import random

import chess
import pytest

from engine.games.game import random_move
from engine.rng import Random
from tests.games.positions import describe, engine_game, game, legal_names, objection, playout_payoffs
from tests.support import result, solve

CROWDED = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PINS = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
PROMOTIONS = "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"


def at(fen, moves=""):
    return game("chess", moves.split(), position=fen)


@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [(chess.STARTING_FEN, 5, 4_865_609), (CROWDED, 4, 4_085_603), (PINS, 6, 11_030_083), (PROMOTIONS, 4, 422_333)],
)
def test_published_counts_of_move_sequences(fen, depth, count):
    assert result(at(fen), "perft", depth=depth)["count"] == count


def test_perft_ignores_draws():
    assert result(at("k7/8/8/8/8/8/8/7K w - - 100 90"), "perft", depth=2)["count"] == 9


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, CROWDED, PINS, PROMOTIONS])
def test_random_games_agree_with_python_chess(fen):
    rng = random.Random(1)
    for _ in range(3):
        theirs, ours = chess.Board(fen), engine_game(at(fen))
        while not (theirs.is_game_over() or theirs.is_repetition(3) or theirs.is_fifty_moves()):
            assert sorted(legal_names(ours)) == sorted(move.uci() for move in theirs.legal_moves)
            assert ours.notation.position() == theirs.fen()
            assert ours.game.key() == engine_game(at(theirs.fen())).game.key()
            assert ours.evaluation.evaluate() == pytest.approx(
                -engine_game(at(theirs.mirror().fen())).evaluation.evaluate()
            )
            move = rng.choice(list(theirs.legal_moves))
            assert (
                ours.notation.parse(theirs.san(move))
                == ours.notation.parse(theirs.lan(move))
                == ours.notation.parse(move.uci())
            )
            ours.game.advance(ours.notation.parse(move.uci()))
            theirs.push(move)
        assert ours.game.is_over() and ours.notation.payoffs()[int(not theirs.turn)] == -theirs.is_checkmate()


def test_random_playouts_end_as_games_of_random_moves_do():
    state, rng = engine_game(at("6k1/8/6K1/8/8/8/8/QR6 w - - 80 90")), Random(1)

    def by_moves():
        walk = state.copy()
        while not walk.game.is_over():
            walk.game.play(random_move(walk.game, rng))
        return walk.notation.payoffs()[0]

    fast = sum(playout_payoffs(state, rng, heavy=False)[0] for _ in range(4_000))
    assert fast > 400 and fast == pytest.approx(sum(by_moves() for _ in range(4_000)), abs=160)


@pytest.mark.parametrize(
    ("text", "uci"),
    [("bxc5", "b4c5"), ("Bxc5", "e3c5"), ("BXC5", "e3c5"), ("nf3", "g1f3"), ("bd4", "e3d4"), ("B5", "b4b5")]
    + [("0-0-0", "e1c1"), ("o-o-o+", "e1c1"), ("h8=Q+", "h7h8q"), ("h8n", "h7h8n"), (" E1C1 ", "e1c1")],
)
def test_spellings_of_a_move(text, uci):
    state = engine_game(at("4k3/7P/8/2p5/1P6/4B3/8/R3K1N1 w Q -"))
    assert state.notation.name(state.notation.parse(text)) == uci


@pytest.mark.parametrize(
    ("text", "words"), [("Nd2", "b1d2 or f1d2"), ("h7h8", "h7h8q"), ("a2a4", "nothing on a2"), ("castle", "neither")]
)
def test_an_illegal_move_is_explained(text, words):
    assert words in objection(at("4k3/7P/8/8/8/8/8/1N2KN2 w - -", text))[1]


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("8/8/8/8/8/8/8/K7 w - -", "Black needs one king"),
        ("k7/8/8/8/8/8/8/K6Q w - -", "Black is in check"),
        ("kK6/8/8/8/8/8/8/8 w - -", "in check"),
        ("k6P/8/8/8/8/8/8/K7 w - -", "rank 8"),
        ("k7/8/8/8/8/8/8/K8 w - -", "Rank 1"),
        ("k7/8/8/8/8/8/8/K7 w K -", "castling right K"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "crossed e6"),
        ("k7/8/8/8/8/8/8/K7 w - - -1 1", "counter"),
        ("k7/8/8/8/8/NNNNNNNN/NNNNNNNN/K7 w - -", "17 men"),
    ],
)
def test_impossible_positions_are_refused(fen, words):
    pointer, detail = objection(at(fen))
    assert pointer == "/problem/position" and words in detail


@pytest.mark.parametrize(
    ("fen", "moves", "white"),
    [
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 2, 0),
        ("k7/8/8/8/8/8/8/K6R w - - 99 80", "Rh2", 0),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh8", 1),
        ("k1b5/8/8/8/8/8/6r1/K6B w - -", "Bxg2", 0),
    ],
)
def test_a_game_ends_on_the_right_move(fen, moves, white):
    assert describe(at(fen, moves.strip().rpartition(" ")[0]))["payoffs"] is None
    assert describe(at(fen, moves))["payoffs"] == [white, -white]


@pytest.mark.parametrize(
    ("fen", "outcome", "plies"),
    [
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - -", "win", 5),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "win", 3),  # By zugzwang, which skipping a turn would hide.
        ("r5rk/5p1p/R7/4B3/8/8/7P/7K b - -", "loss", 4),
    ],
)
def test_mates_have_their_exact_length(fen, outcome, plies):
    job = solve(at(fen), nodes=10**7)
    assert (job["result"]["proven"], job["stats"]["stop_reason"]) == ({"result": outcome, "plies": plies}, "completed")
    assert len(job["result"]["pv"]) == plies and 0 not in describe(at(fen, " ".join(job["result"]["pv"])))["payoffs"]


def test_a_mate_that_the_fifty_move_rule_forestalls_is_not_claimed():
    assert result(at("7k/8/8/8/8/8/R7/1R2K3 w - - 97 90"), nodes=10**6)["proven"] == {"result": "win", "plies": 3}
    assert result(at("7k/8/8/8/8/8/R7/1R2K3 w - - 98 90"), nodes=10**6)["proven"] == {"result": "draw", "plies": None}


def test_a_player_who_is_behind_takes_a_repetition():
    found = result(at("1n4k1/5ppp/8/8/8/8/Q4PPP/6K1 w - -", "Kh1 Nd7 Kg1 Nb8 Kh1 Nd7 Kg1"), depth=6)
    assert (found["move"], found["value"]) == ("d7b8", 0)


def test_a_sacrifice_with_check_is_not_pruned():
    """White draws by offering the queen until it is taken, with stalemate. The network ranks such moves last."""
    assert result(at("6k1/6p1/8/7Q/8/8/rr3q2/7K w - - 0 1"), depth=5)["value"] == 0


def test_a_heavy_playout_does_not_answer_a_check_by_giving_up_its_queen():
    state = engine_game(at("4k3/8/8/2p5/3b4/8/8/3Q2K1 w - - 0 1"))
    assert all(playout_payoffs(state, Random(seed), heavy=True)[0] > 0 for seed in range(20))


def test_a_won_ending_is_won_and_not_shuffled_to_a_draw():
    moves = []
    while (state := describe(at("8/8/8/4k3/8/8/8/R3K3 w - -", " ".join(moves))))["payoffs"] is None:
        moves.append(result(at("8/8/8/4k3/8/8/8/R3K3 w - -", " ".join(moves)), nodes=30_000)["move"])
    assert state["payoffs"] == [1, -1]


def test_quiescence_sees_the_recapture():
    bait = at("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - -")
    assert result(bait, params={"quiescence": False}, depth=1)["move"] == "d2d5" != result(bait, depth=1)["move"]
