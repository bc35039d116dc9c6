import io
import random

import chess
import chess.pgn
import pytest
from sgfmill import boards, sgf

from schemas.library import MemoryLibrary
from schemas.positions import describe_position
from tests.clients.test_command_line import deepen
from tests.support import refusal, solve


def game(name, **fields):
    return {"type": "game", "game": name, **fields}


def position(name, **fields):
    return describe_position({"problem": game(name, **fields)}, MemoryLibrary())["position"]


def warnings(name, **fields):
    return " ".join(solve(game(name, **fields), nodes=500)["warnings"])


def annotated_game(rng):
    record = chess.pgn.Game()
    if rng.random() < 0.5:
        record.setup("r3k2r/pPp2ppp/8/8/3pP3/8/PPP2PpP/R3K2R b KQkq e3 0 17")
    record.headers["White"] = 'A "quoted" [name]'
    for node in [record] * 3:  # Later walks become variations.
        for _ in range(rng.randrange(1, 40)):
            if not (moves := list(node.board().legal_moves)):
                break
            move = rng.choice(moves)
            node = node.variation(move) if node.has_variation(move) else node.add_variation(move)
            node.comment = rng.choice(["", "", "[%clk 0:03:00]", "1-0 (really; e4?", "two\nlines"])
            node.nags = set(rng.sample(range(1, 20), rng.randrange(2)))
    return record


@pytest.mark.parametrize("seed", range(8))
def test_pgn_as_python_chess_writes_it(seed):
    record = annotated_game(random.Random(seed))
    text = record.accept(chess.pgn.StringExporter(columns=60))
    saved = "\ufeff" + text.replace("\n", "\r\n") if seed % 2 else text
    assert position("chess", record=saved).split()[:3] == record.end().board().fen().split()[:3]
    assert chess.pgn.read_game(io.StringIO(text)).errors == []


@pytest.mark.parametrize(
    "text",
    [
        "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.O-O",
        "1. e4! e5?! ; rest of the line (\n% escaped\n2. Nf3 $1 += 2... Nc6 (2... d6 (2... f5)) 3. Bb5 N a6 4. 0-0 ± *",
        "1.e2-e4 1…e7-e5 2.♘f3 ♞c6 3.Bb5{pin}a6 4.O-O 1–0",
        "e4 e5 Nf3 Nc6 Bb5 a6 O-O",
    ],
)
def test_pgn_as_people_type_it(text):
    assert position("chess", record=text) == position("chess", moves="e4 e5 Nf3 Nc6 Bb5 a6 O-O".split())


def test_pdn():
    text = '[GameType "21"]\n[FEN "W:W21,22:B9,K14"]\n1... 22-18 {a shot} (1... 21-17) 2. 14 x 23! 21- 17 1-1\n'
    assert position("checkers", record=text) == "B:W17:B9,K23"
    assert position("checkers", record="1. 9-14 22-17 2. 5-9 24-20 3. 1-5 0-1") == position(
        "checkers", moves=["9-14", "22-17", "5-9", "24-20", "1-5"]
    )


@pytest.mark.parametrize("seed", range(4))
def test_sgf_as_sgfmill_writes_it(seed):
    rng, record, board = random.Random(seed), sgf.Sgf_game(9), boards.Board(9)
    points = rng.sample([(row, column) for row in range(9) for column in range(9)], 24)
    record.get_root().set_setup_stones(points[:3], points[3:4])
    board.apply_setup(points[:3], points[3:4], [])
    for point in points[4:]:
        colour, node = rng.choice("bw"), record.extend_main_sequence()  # Often out of turn, or after two passes.
        node.set("C", "a bracket ] and a (;B[aa])")
        node.set_move(colour, None if rng.random() < 0.3 else point)
        if node.get_move()[1]:
            board.play(*point, colour)
        node.parent.new_child().set_move("b", points[0])
    rows = ["".join({"b": "X", "w": "O", None: "."}[board.get(row, at)] for at in range(9)) for row in range(8, -1, -1)]
    assert position("go", record=record.serialise().decode())["rows"] == rows


def test_sgf_set_ups_and_endings():
    assert position("go", record="(;SZ[3];AB[aa:bb];AE[ab]PL[W])") == {"rows": ["XX.", ".X.", "..."], "player": 1}
    assert "".join(position("go", record="(;SZ[9]HA[5];W[aa])")["rows"]).count("X") == 5
    ended = "(;SZ[3]KM[{}];B[bb];W[];B[tt];W[])"
    assert [solve(game("go", record=ended.format(komi)))["result"]["payoffs"][0] for komi in ("8,5", 9, 9.5)] == [
        1,
        0,
        -1,
    ]
    assert solve(game("go", record=ended.format(9.5), options={"komi": 0}))["result"]["payoffs"] == [1, -1]


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("chess", {"record": '[Event "a"]\n1. e4 *\n\n[Event "b"]\n1. d4 *'}, "several games"),
        ("chess", {"record": '[Event "a"]\n1. e4\n[Event "b"]\n1. d4'}, "several games"),
        ("chess", {"record": "1. e4 1-0\n1. d4 0-1"}, "before line 2"),
        ("go", {"record": "(;SZ[5]KM[1])(;SZ[5])"}, "several games"),
        ("go", {"record": "(;SZ[5]KM[1]RU[Japanese])"}, "counts area"),
        ("go", {"record": "(;SZ[5])"}, "no komi"),
        ("go", {"record": "(;SZ[5]KM[1])", "options": {"komi": 2}}, "replaces the record's komi of 1"),
    ],
)
def test_what_is_not_read_is_named(name, fields, words):
    assert words in warnings(name, **fields)


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("chess", {"record": "1. e4 e5\n{x\n}2. Ke7"}, "Line 3, move 2: 'Ke7'"),
        ("chess", {"record": "1. e4 {never closed\n e5"}, "Line 1: A comment"),
        ("chess", {"record": "1. e4\n(1. d4 e5"}, "Line 2: A variation"),
        ("chess", {"record": "1. e4 ) e5"}, "out of place"),
        ("chess", {"record": "1. e4 -- 2. d4"}, "move 1"),
        ("chess", {"record": '[Variant "Atomic"]\n1. e4'}, "Atomic"),
        ("chess", {"record": '[FEN "8/8 w"]\n*'}, "set up"),
        ("chess", {"record": "1. e4", "moves": ["e5"]}, "alone"),
        ("chess", {"record": " "}, "empty"),
        ("chess", {"record": "e" * 4_000_001}, "4,000,000"),
        ("checkers", {"record": '[GameType "20"]\n1. 32-28'}, "English draughts"),
        ("go", {"record": "(;SZ[9];B[aa];W[aa])"}, "Move 2: A9 is already taken"),
        ("go", {"record": "(;SZ[9];B[aa];W[zz])"}, "Move 2: 'zz'"),
        ("go", {"record": "(;SZ[9];B[aa];AW[bb])"}, "After move 1"),
        ("go", {"record": "(;SZ[9:13])"}, "square"),
        ("go", {"record": "(;SZ[9];B[aa]"}, "not a whole SGF"),
        ("go", {"record": "(;GM[2])"}, "another game"),
        ("go", {"record": "(;SZ[9])", "options": {"size": 13}}, "options.size is 13"),
        ("othello", {"record": "f5d6"}, "send moves"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_refused_at_its_place(name, fields, words):
    pointer, detail = refusal(game(name, **fields))
    assert pointer == "/problem/record" and words in detail


def test_move_numbers_that_jump_are_named():
    assert (
        warnings("chess", record="1. e4 e5\n\n1. d4 d5 2. c4")
        == "Line 3: move 1 follows move 1. All was read as one game."
    )
    assert "move 3 follows move 1" in warnings("chess", record="1. e4 e5 3. Nf3 Nc6")
    assert not warnings("chess", record="1. e4 (1. d4 d5 2. c4) 1... e5 2. Nf3")


def test_komi_in_hundredths_is_not_taken_for_points():
    assert "KM cannot be '325'" in refusal(game("go", record="(;SZ[19]KM[325])"))[1]


def test_a_record_can_be_played_on(tmp_path):
    (tmp_path / "game.pgn").write_text("1. f3 e5 2. g4 *")
    assert deepen("play", tmp_path / "game.pgn", "--player", 1, sent="Qh4\n").stdout.endswith("You win.\n")
    run = deepen("match", tmp_path / "game.pgn", "nodes=500", "nodes=500", "-r", 1, "--opening-plies", 0)
    assert "won 1, drew 0 and lost 1" in run.stdout
