import chess
import chess.engine
import pytest
from chess.engine import Limit

from service.cli.protocols.gtp_clock import GoClock
from service.cli.protocols.uci_search import read_go
from tests.clients.test_command_line import deepen
from tests.running import DEEPEN, PATIENCE_S

MATE_IN_THREE = "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1"


@pytest.fixture(scope="module", params=["local", "service"])
def engine(request):
    where = ["--local"] if request.param == "local" else ["--url", request.getfixturevalue("service").url]
    with chess.engine.SimpleEngine.popen_uci([*DEEPEN, "uci", *where], timeout=PATIENCE_S) as engine:
        yield engine


def gtp(*lines):
    return [answer.strip() for answer in deepen("gtp", "-t", 30, sent="\n".join(lines)).stdout.split("\n\n")[:-1]]


def test_uci_lists_several_lines_and_a_mate(engine):
    first, second = engine.analyse(chess.Board(MATE_IN_THREE), Limit(nodes=500_000), multipv=2)
    assert (first["score"].relative.mate(), first["pv"][0].uci()) == (3, "f6a6") and second["pv"][0] != first["pv"][0]


def test_uci_searches_the_moves_given_and_scores_for_the_mover(engine):
    board = chess.Board()
    for move in "f3", "e5":
        board.push_san(move)
    line = engine.analyse(board, Limit(depth=4), root_moves=[chess.Move.from_uci("g2g4")])
    assert [move.uci() for move in line["pv"]] == ["g2g4", "d8h4"] and line["score"].relative.mate() == -1


def test_uci_analyses_until_it_is_stopped(engine):
    with engine.analysis(chess.Board()) as analysis:
        assert next(line for line in analysis if line.get("depth", 0) >= 3)["pv"][0] in chess.Board().legal_moves
    assert analysis.wait().move in chess.Board().legal_moves


def test_uci_ponders_through_hits_and_misses(engine):
    board = chess.Board()
    for hit in True, False, True:
        played = engine.play(board, Limit(white_clock=1, black_clock=1, white_inc=0.01), ponder=True, game="one")
        board.push(played.move)
        board.push(played.ponder if hit and played.ponder else next(m for m in board.legal_moves if m != played.ponder))
    engine.ping()
    assert board.is_valid() and len(board.move_stack) == 6


def test_uci_names_mistakes_and_answers_every_go():
    lines = [
        "joho setoption name Hash value 1",
        "position startpos moves e2e5",
        "go depth 1",
        "position fen 7k/6Q1/6K1/8/8/8/8/8 b - - 0 1",
        "go depth 1",
        f"position  fen {MATE_IN_THREE}\t",
        "go mate 3",
    ]
    answers = deepen("uci", sent="\r\n".join(lines)).stdout.splitlines()
    assert [line.split()[1] for line in answers if line.startswith("bestmove")] == ["0000", "0000", "f6a6"]
    assert "Hash runs from 16" in answers[0] and "e2e5" in answers[1] and "info depth 0 score mate 0" in answers


def test_uci_takes_the_movers_clock():
    words = "wtime 900 btime 500 winc 9 binc 5 movestogo 7".split()
    assert read_go(words, False, 30, 10**6).budget == {"clock_ms": 470, "increment_ms": 5, "moves_to_go": 7}


def test_gtp_lines():
    answers = gtp("# a comment", "", "7\tname # more", "8 nonsense", "boardsize 25", "komi x", "play b", "quit", "name")
    assert [answer.split(":")[0] for answer in answers] == [
        "=7 deepen",
        "?8 unknown command",
        "? unacceptable size",
        "? syntax error",
        "? syntax error",
        "=",
    ]


def test_gtp_plays_out_of_turn_and_after_two_passes():
    opening = "boardsize 5", "play b C3", "play B c4", "play w pass", "play b pass", "play white B2"
    *_, taken, move, _, board, _, _, _, _, _, nothing = gtp(
        *opening, "play w C3", "genmove w", "undo", "showboard", *["undo"] * 6
    )
    assert taken == "? illegal move" and move[:2] == "= " and move[2:] not in ("C3", "C4", "B2")
    assert (board.count("X"), board.count("O"), nothing) == (2, 1, "? cannot undo")


def test_gtp_handicaps_are_those_of_the_specification():
    five, again, _, eight, _, _, refused, free = gtp(
        *("fixed_handicap 5", "fixed_handicap 2", "clear_board", "fixed_handicap 8"),
        *("boardsize 8", "clear_board", "fixed_handicap 5", "place_free_handicap 5"),
    )
    assert (five, again) == ("= D4 Q16 D16 Q4 K10", "? board not empty")
    assert set(eight.split()[1:]) == set("D4 Q16 D16 Q4 D10 Q10 K4 K16".split())
    assert (refused, free) == ("? invalid number of stones", "= C3 F6 C6 F3")


def test_gtp_scores_with_dead_stones_removed(tmp_path):
    (tmp_path / "end.sgf").write_text("(;SZ[9]KM[6.5]AB[ea:ei][be][de]AW[fa:fi][he][ge][ie][bb];B[];W[])")
    assert gtp(f"loadsgf {tmp_path / 'end.sgf'}", "final_status_list dead", "final_score", "loadsgf none.sgf")[:3] == [
        "= black",
        "= B8",
        "= B+2.5",
    ]


def test_a_go_clock_passes_from_main_time_into_periods():
    clock = GoClock(1, period_s=10, period_stones=2)
    assert clock.budget() == {"clock_ms": 5900, "increment_ms": 5000}
    clock.charge(3)
    assert clock.budget() == {"clock_ms": 7900, "moves_to_go": 1}
    clock.charge(7)
    assert clock.budget() == {"clock_ms": 9900, "moves_to_go": 2}
