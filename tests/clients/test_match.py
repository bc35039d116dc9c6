import json
import random
import shlex
import sys

import chess
import pytest
from scipy.stats import binomtest

from service.cli.match.statistics import SequentialTest, elo, expected_share, share_interval
from tests.clients.test_command_line import deepen

RANDOM_UCI_ENGINE = """
import random, sys, chess
rng = random.Random(1)
for line in sys.stdin:
    word, *rest = line.split()
    if word == "uci":
        print("option name Cheat type check default false\\nuciok", flush=True)
    elif word == "isready":
        print("readyok", flush=True)
    elif word == "setoption":
        rng.choice = lambda moves: "a1a1"
    elif word == "position":
        board = chess.Board(" ".join(rest[1:7])) if rest[0] == "fen" else chess.Board()
        for move in rest[rest.index("moves") + 1 :]:
            board.push_uci(move)
    elif word == "go":
        print("info string thinking\\nbestmove", rng.choice(list(board.legal_moves)), flush=True)
"""


def played(*words):
    run = deepen("match", *words, "--json")
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)


def rounds_at(share, draws, count, rng):
    weights = share - draws / 2, draws, 1 - share - draws / 2
    return [sum(rng.choices((1, 0.5, 0), weights, k=2)) / 2 for _ in range(count)]


@pytest.fixture
def engine(tmp_path):
    (tmp_path / "engine.py").write_text(RANDOM_UCI_ENGINE)
    return "uci=" + shlex.quote(shlex.join([sys.executable, str(tmp_path / "engine.py")]))


@pytest.mark.parametrize("wins", [0, 7, 20])
def test_without_draws_the_interval_is_wilsons(wins):
    expected = binomtest(wins, 20).proportion_ci(method="wilson")
    assert share_interval([1] * wins + [0] * (20 - wins)) == pytest.approx((expected.low, expected.high), abs=1e-4)


@pytest.mark.parametrize(("share", "draws", "count"), [(0.5, 0.6, 30), (0.9, 0.1, 10), (0.3, 0, 50)])
def test_the_interval_covers_the_truth_and_is_not_idly_wide(share, draws, count):
    rng = random.Random(1)
    intervals = [share_interval(rounds_at(share, draws, count, rng)) for _ in range(300)]
    assert sum(low <= share <= high for low, high in intervals) >= 0.93 * 300
    plain = binomtest(round(share * count), count).proportion_ci(method="wilson")  # As if a round were a coin toss.
    assert sum(high - low for low, high in intervals) / 300 < 0.9 * (plain.high - plain.low)


@pytest.mark.parametrize("gain", [0, 100])
def test_the_sequential_test_keeps_its_error_rate(gain):
    rng, test, errors = random.Random(2), SequentialTest(0, 100), 0
    for _ in range(100):
        scores = rounds_at(expected_share(gain), 0.3, 1, rng)
        while (verdict := test.verdict(scores)) is None:
            scores += rounds_at(expected_share(gain), 0.3, 1, rng)
        errors += verdict != bool(gain)
    assert errors <= 9
    assert elo(0.76) == pytest.approx(200, abs=0.5)


def test_a_round_is_one_opening_from_both_seats_and_a_seed_repeats_it():
    words = "connect_four", "nodes=2000", "random", "--rounds", 4, "--opening-plies", 3
    match = played(*words)
    assert (match["wins"], match["elo"], match["share_interval"][1]) == (8, None, 1) and match == played(*words)
    openings = [tuple(game["opening"]["moves"]) for game in match["games"]]
    assert openings[::2] == openings[1::2] and len(set(openings)) == 4 and {len(moves) for moves in openings} == {3}
    assert [(game["seat"], game["payoffs"][game["seat"]]) for game in match["games"]] == [(0, 1), (1, 1)] * 4


def test_both_games_of_a_round_have_the_same_dice():
    one, other = played("backgammon", "random", "random", "--rounds", 1, "--max-plies", 20)["games"]
    assert one["moves"][::2] == other["moves"][::2] and one["moves"][1::2] != other["moves"][1::2]
    assert (one["points"], one["reason"]) == (0.5, "Drawn after 20 plies.")


def test_the_sequential_test_ends_a_lopsided_match_early():
    match = played("tic_tac_toe", "random", "nodes=500", "--sprt", 0, 100, "--opening-plies", 1)
    assert match["sprt"]["passed"] is False and len(match["games"]) < 60
    assert "SPRT: undecided" in deepen("match", "tic_tac_toe", "random", "random", "--sprt", 0, 5, "-r", 2).stdout


def test_a_game_for_one_is_played_twice_with_the_same_luck(tmp_path):
    rules = {
        "players": 1,
        "state": {"picked": -1},
        "actions": [{"name": "pick", "params": {"n": "range(10)"}, "do": "picked = n"}],
        "end": [{"when": "picked >= 0", "payoffs": ["picked / 9"]}],
    }
    (tmp_path / "pick.json").write_text(json.dumps({"type": "game", "rules": rules}))
    match = played(tmp_path / "pick.json", "nodes=200", "random", "--rounds", 10, "--opening-plies", 0)
    assert match["losses"] == 0 and match["wins"] >= 6 and {game["moves"][0] for game in match["games"]} == {"pick(9)"}


def test_an_outside_engine_plays_from_a_book(engine, tmp_path):
    fen = "4k3/8/8/8/8/8/8/R3K2R w - - 0 1"
    (tmp_path / "book.txt").write_text(f"\ufeff# Two openings\r\ne4 e5\r\n\r\n{fen}\r\n", encoding="utf-8")
    match = played("chess", "nodes=3000", f"{engine} nodes=1", "--rounds", 2, "--openings", tmp_path / "book.txt")
    for game, mates in zip(match["games"], (True, True, True, False), strict=True):
        board = chess.Board(game["opening"].get("position", chess.STARTING_FEN))
        for move in game["opening"]["moves"] + game["moves"]:
            board.push_uci(move)
        assert not mates or board.is_checkmate() and game["points"] == 1


def test_an_illegal_move_loses(engine):
    run = deepen("match", "chess", f"{engine} Cheat=true", "random", "--rounds", 1)
    assert "won 0, drew 0 and lost 2" in run.stdout and "first player made an illegal move" in run.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["chess", "uci=/no/such/engine", "random"], "Cannot start"),
        (["chess", "exploratin=1", "random"], "exploratin"),
        (["chess", "fast", "random"], "NAME=VALUE"),
        (["chess", "nodes=-1", "random"], "above zero"),
        (["chess", "algorithm=perft depth=1", "random"], "does not choose moves"),
        (["chesss", "auto", "random"], "chess"),
        (["tic_tac_toe", "auto", "random", "--opening-plies", 9], "over after its opening"),
        (["chess", "auto", "random", "--sprt", 5, 0], "lower gain first"),
    ],
)
def test_mistakes_are_named(words, message):
    run = deepen("match", *words)
    assert run.exit_code == 2 and message in run.stderr
