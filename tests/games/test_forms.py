"""A game gives the same answer in each form that is accepted, and what is not accepted is never misread."""

import random
import re

import chess
import pytest

from engine.games.catalog import CATALOG
from tests.games.positions import describe, engine_game, game, legal_names, objection
from tests.games.test_conformance import opening
from tests.support import result, solve

KNIGHTS_OUT_AND_BACK = ["Nc3", "Nc6", "Nb1", "Nb8"]
CLAIMED = {"draws": "claimed"}


def chess_spellings(move, state):
    board, move = chess.Board(state.notation.position()), chess.Move.from_uci(move)
    san = board.san(move)
    figurine = san.translate(str.maketrans("KQRBN", "♔♕♖♗♘"))
    plain = [san, board.lan(move), figurine, san.replace("O", "0"), re.sub("=(.)", r"(\1)", san)]
    return [*plain, board.uci(move, chess960=True), san + " e.p." * board.is_en_passant(move)]


def go_spellings(move, state):
    colour = "BW"[state.game.player()]
    if move == "pass":
        return ["tt", f"{colour}[]", f"{colour} pass"]
    point = "abcde"["ABCDE".index(move[0])] + "edcba"[int(move[1]) - 1]
    return [point, f";{colour}[{point}]", f"{colour} {move}"]


def connect_four_spellings(move, state):
    row = 1 + sum(line[int(move) - 1] != "." for line in state.notation.position()["rows"])
    return [letter := "abcdefg"[int(move) - 1], f"{letter}{row}"]


def backgammon_spellings(move, state):
    if state.game.is_chance():
        return [move[0] + move[2], move[::-1]]
    return ["Cannot Move"] if move == "pass" else [move.replace("bar", "25").replace("off", "0").replace(" ", ", ")]


SPELLINGS = {
    "chess": chess_spellings,
    "go": go_spellings,
    "connect_four": connect_four_spellings,
    "backgammon": backgammon_spellings,
    "othello": lambda move, _: ["PA", "ps", "--"] if move == "pass" else [],
    "checkers": lambda move, _: [move.replace("x", ":"), move.replace("-", " \u2013 "), move + "*"],
    "tricks": lambda move, _: [move[::-1], move.replace("T", "10"), move.translate(str.maketrans("SHDC", "♠♥♦♣"))],
}
DECORATIONS = ["{}", " {} ", "{}!", "{}?!", "{} $14", "12. {}", "12... {}", "{}(!)"]


@pytest.mark.parametrize("name", CATALOG)
def test_every_spelling_gives_the_same_answer(name):
    rng = random.Random(3)
    for _ in range(4):
        state, plain, record = engine_game(opening(name)), [], []
        length = rng.randrange(4, 200)
        while not state.game.is_over() and (len(plain) < length or state.game.is_chance()):
            names = legal_names(state)
            move = rng.choice([move for move in names if move in ("e1g1", "e1c1", "e8g8", "e8c8")] or names)
            spellings = [move.upper(), move.lower(), *SPELLINGS.get(name, lambda *_: [])(move, state)]
            plain.append(move)
            record.append(rng.choice(DECORATIONS).format(rng.choice(spellings)))
            state.game.advance(state.notation.parse(move))
        written, clean = opening(name) | {"moves": record}, opening(name) | {"moves": plain}
        assert describe(written) == describe(clean)
        assert result(written, nodes=200) == result(clean, nodes=200)


@pytest.mark.parametrize("name", ["othello", "backgammon"])
def test_forced_passes_may_be_left_out(name):
    rng, left_out = random.Random(1), 0
    while left_out < 5:
        state, moves = engine_game(game(name)), []
        while not state.game.is_over():
            state.notation.replay(move := rng.choice(legal_names(state)))
            moves.append(move)
        left_out += moves.count("pass")
        assert describe(game(name, [move for move in moves if move != "pass"])) == describe(game(name, moves))


def test_a_backgammon_turn_may_be_one_entry():
    assert describe(game("backgammon", ["1) 31: 8/5 6/5", "64:"])) == describe(
        game("backgammon", ["3-1", "8/5 6/5", "6-4"])
    )


def test_two_squares_are_read_only_as_python_chess_reads_them():
    rng, board = random.Random(2), chess.Board("rnbqkbnr/ppp2ppp/8/3pp3/3PP3/8/PPP2PPP/RNBQKBNR w KQkq - 0 3")
    for _ in range(12):
        legal = {move.uci() for move in board.legal_moves}
        bishops = [move for move in legal if board.piece_type_at(chess.parse_square(move[:2])) == chess.BISHOP]
        for text in {"b" + move[1:] for move in bishops} - legal:
            for spelt in text, text.upper(), f"{text[:2]}-{text[2:]}":
                assert objection(game("chess", [spelt], position=board.fen()))[0] == "/problem/moves/0"
        board.push_uci(rng.choice(sorted(legal)))


@pytest.mark.parametrize(
    ("fen", "text", "uci"),
    [
        ("7k/8/8/5B2/8/8/8/1Q2KB2 w - -", "B1d3", "f1d3"),
        ("7k/8/8/5B2/8/8/8/1Q2KB2 w - -", "b1d3", "b1d3"),
        ("7k/8/8/5B2/8/8/8/1Q2KB2 w - -", "B1D3", "b1d3"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", "e1a1", "e1c1"),
        ("3k4/8/8/8/8/8/8/K3R3 w - -", "e1h1", "e1h1"),
    ],
)
def test_chess_moves_with_two_readings(fen, text, uci):
    state = engine_game(game("chess", position=fen))
    assert state.notation.name(state.notation.parse(text)) == uci


def test_chess_goes_on_past_draws_that_need_a_claim():
    drawn = solve(game("chess", KNIGHTS_OUT_AND_BACK * 2))
    assert drawn["result"]["payoffs"] == [0, 0] and "threefold" in drawn["warnings"][0]
    board = chess.Board()
    for move in (moves := [*KNIGHTS_OUT_AND_BACK * 3, "e4"]):
        board.push_san(move)
    assert describe(game("chess", moves))["position"] == board.fen()
    assert describe(game("chess", ["Kb1", "Kb8", "a4"], position="k7/8/8/8/8/8/P7/K7 w - - 99 80"))["player"] == 1


@pytest.mark.parametrize("fen", ["k7/8/8/8/8/8/8/KN5R w - - 90 80", "7k/6pP/6P1/8/1p6/pPp5/P1P5/K7 w - - 0 1"])
def test_claimed_draws_end_where_python_chess_ends(fen):
    rng = random.Random(1)
    for _ in range(5):
        board, state = chess.Board(fen), engine_game(game("chess", position=fen, options=CLAIMED))
        while not board.is_game_over():
            assert not state.game.is_over()
            board.push(move := rng.choice(list(board.legal_moves)))
            state.notation.replay(move.uci())
        assert state.game.is_over() and state.notation.claimable_draw() is None


def test_claimed_draws_hold_in_the_search_and_keep_models():
    late = game("chess", position="7k/8/8/8/8/8/R7/1R2K3 w - - 120 90", options=CLAIMED)
    assert result(late, nodes=10**6)["proven"] == {"result": "win", "plies": 3}
    assert result(late, "mcts", params={"playout": "random"}, nodes=2000)["value"] > 0.2
    assert describe(game("chess", KNIGHTS_OUT_AND_BACK * 3, options=CLAIMED))["payoffs"] is None
    assert describe(game("chess", KNIGHTS_OUT_AND_BACK * 4, options=CLAIMED))["payoffs"] == [0, 0]
    assert engine_game(late).features.identity() == "chess"


def test_checkers_goes_on_past_any_number_of_repetitions():
    shuffle = ["1-5", "32-28", "5-1", "28-32"] * 400
    assert describe(game("checkers", shuffle, position="B:WK32:BK1,12"))["payoffs"] == [0, 0]
    assert describe(game("checkers", [*shuffle, "12-16"], position="B:WK32:BK1,12"))["position"] == "W:WK32:BK1,16"


@pytest.mark.parametrize("name", ["go", "othello"])
def test_a_guessed_mover_is_warned_of(name):
    start = game(name, ["D3"], options={"size": 5} if name == "go" else {})
    position = describe(start)["position"]
    guessed, stated = (
        solve(start | {"moves": [], "position": form}, nodes=50) for form in ({"rows": position["rows"]}, position)
    )
    assert guessed["result"] == stated["result"] and "Player 1" in guessed["warnings"][0]
    assert not any("who is to move" in warning for warning in stated["warnings"])


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (game("chess", position=chess.STARTING_BOARD_FEN), "lacks the side to move"),
        (game("chess", position=chess.STARTING_BOARD_FEN + " w KQkq"), "lacks the en passant square"),
        (game("chess", position=chess.STARTING_BOARD_FEN + " w KQkq - bm e4;"), "EPD"),
        (game("chess", position=chess.STARTING_BOARD_FEN + " w HAha - 0 1"), "Chess960"),
        (game("chess", position=chess.STARTING_FEN + " moves e2e4"), "goes on with 'moves e2e4'"),
        (game("chess", ["0000"]), "null move"),
        (game("chess", ["e4", "1-0"]), "result"),
        (game("chess", [*KNIGHTS_OUT_AND_BACK * 4, "e4"]), "already over"),
        (game("chess", ["Kb1"], position="k7/8/8/8/8/8/8/K7 w - -"), "already over"),
        (game("chess", ["e1h1"], position="4k3/8/8/8/8/8/8/4K2R w - -"), "not legal"),
        (game("checkers", position="B:W21"), "lacks Black's"),
        (game("checkers", position="W21:B1"), "begin with B or W"),
        (game("checkers", position="B:W21:B1:H0:F1"), "'H0:F1'"),
        (game("connect_four", ["d2"]), "falls to d1"),
        (game("connect_four", ["1.5"]), "a column from 1 to 7"),
        (game("go", ["B[pd]", "B[dp]"]), "White is to move"),
        (game("go", ["jj"], options={"size": 9}), "A1 to J9"),
        (game("tic_tac_toe", position={"rows": ["X0.", "...", "..."]}), "holds '0'"),
        (game("backgammon", ["3-1", "6-4"]), "has to be played"),
        (game("backgammon", ["3-1", "8/5* 6/5"]), "no blot on point 5"),
        (game("backgammon", position={"id": "4HPwATDgc/ABMA:cAkAAAAAAAAA"}), "match ID"),
        ({"type": "game", "tree": [2**53, 2**53 + 1]}, "would round"),
        ({"type": "game", "tree": {"ab": 1, "aB": 2}, "moves": ["AB"]}, "could be 'ab' or 'aB'"),
    ],
)
def test_a_refusal_names_its_cause(problem, words):
    assert words in objection(problem)[1]
