import json
import os
import pty
import select
import signal
import subprocess

import pytest
from click.testing import CliRunner

from engine.games.catalog import CATALOG
from service.cli import main
from tests.running import DEEPEN, PATIENCE_S, TINY, busy, free_port


def deepen(*words, sent=None):
    text = sent if isinstance(sent, str | None) else json.dumps(sent)
    return CliRunner().invoke(main, list(map(str, words)), text, env={"DEEPEN_URL": None}, catch_exceptions=False)


def solved(*words, sent=None):
    run = deepen("solve", *words, "--json", sent=sent)
    assert run.stdout, run.stderr
    return json.loads(run.stdout)


@pytest.fixture(params=["local", "service"])
def where(request):
    return ["--local"] if request.param == "local" else ["--url", request.getfixturevalue("service").url]


def test_a_local_job_is_the_same_as_one_from_a_service(service):
    request = {"problem": TINY, "seed": 3, "metadata": {"a": 1}}
    here, there = solved("--local", sent=request), solved("--url", service.url, sent=request)
    assert here.keys() == there.keys() and here["stats"].keys() == there["stats"].keys()
    assert {name for name in here if here[name] != there[name] and not name.endswith("_at")} == {"id", "stats"}


def test_options_overrule_the_file():
    request = {"problem": TINY, "algorithm": "beam", "budget": {"time_ms": 5, "nodes": 9}}
    job = solved("-a", "a_star", "-p", "weight=1.5", "-t", 700, "--start", "b", "--goal", "a", sent=request)
    assert (job["algorithm"], job["params"]["weight"], job["result"]["path"]) == ("a_star", 1.5, ["b", "a"])
    assert (job["budget"]["time_ms"], job["budget"]["nodes"]) == (700, 9)


@pytest.mark.parametrize(
    ("name", "content", "options", "cost"),
    [
        ("a.csv", "1;2;1,5\n2;3;2\n3;1;1\n", ["--start", 1, "--goal", 3, "--directed"], 3.5),
        ("a.gr", "p sp 3 2\na 1 2 4\na 2 3 5\n", ["--start", 1, "--goal", 3], 9),
        ("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", ["--start", "0,0", "--goal", "2,0"], 4),
        ("A.TSP", "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\n", [], 12),
        ("a.col", "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n", [], 3),
    ],
)
def test_each_format_is_solved(tmp_path, name, content, options, cost):
    (tmp_path / name).write_text(content)
    result = solved(tmp_path / name, *options)["result"]
    assert result.get("cost", result.get("objective")) == cost


def test_the_exit_code_tells_the_outcome(where):
    apart = TINY | {"edges": [["a", "x", 1], ["x", "y", 1], ["b", "z", 1]]}
    faulty = {"type": "game", "rules": {"state": {"n": 0}, "actions": [{"name": "go", "do": "n = 1 // n"}]}}
    for problem, options, code, said in (
        (TINY, [], 0, "a → b"),
        (faulty, [], 1, "/problem/rules/actions/0/do"),
        (TINY | {"goal": "c"}, [], 2, "Error: /goal: "),
        (apart, [], 3, "no solution"),
        (apart, ["--nodes", 1, "-a", "uniform_cost"], 4, "nodes limit"),
    ):
        run = deepen("solve", *where, *options, sent=problem)
        assert run.exit_code == code and said in run.output


@pytest.mark.parametrize(
    ("words", "sent", "said"),
    [
        (["missing.json"], None, "missing.json: No such file"),
        ([], '{"type":\n oops}', "line 2 column 2"),
        ([], "[1]", "Expected an object"),
        ([], "a,b,1\n", "--start and --goal"),
        (["--start", "here", "--goal", "1,1"], {"type": "grid", "rows": ["."]}, "X,Y"),
        (["--memory-mb", 2**62], TINY, "/budget/memory_mb"),
        (["--threads", 2**62], TINY, "/budget/threads"),
        (["-t", 5], {"problem": TINY, "budget": 3}, "/budget"),
        (["--local", "--url", "http://127.0.0.1"], TINY, "not both"),
    ],
)
def test_mistakes_are_explained(words, sent, said):
    run = deepen("solve", *words, sent=sent)
    assert (run.exit_code, run.stdout) == (2, "") and said in run.stderr


def test_a_service_that_is_not_there(monkeypatch):
    monkeypatch.setattr("service.cli.backends.RETRIES", 0)
    run = deepen("solve", "--url", url := f"http://127.0.0.1:{free_port()}", sent=TINY)
    assert run.exit_code == 5 and url in run.stderr and "deepen serve" in run.stderr


def test_a_name_cannot_drive_the_terminal():
    name = "\x1b]0;title\x07[bold]"
    assert r"\x1b]0;title\x07[bold]" in deepen("solve", sent=TINY | {"edges": [["a", name], [name, "b"]]}).stdout


def test_a_terminal_shows_the_best_so_far_and_ctrl_c_keeps_it(where, tmp_path):
    (tmp_path / "long.json").write_text(json.dumps(busy(600_000)))
    screen, terminal = pty.openpty()
    command = [*DEEPEN, "solve", tmp_path / "long.json", *where, "--json"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment)
    try:
        shown = b""
        while b"move " not in shown:
            assert select.select([screen], [], [], PATIENCE_S)[0], shown
            shown += os.read(screen, 10_000)
        process.send_signal(signal.SIGINT)
        while not select.select([process.stdout], [], [], 0)[0]:  # A terminal that nobody reads would hold it up.
            ready = select.select([screen, process.stdout], [], [], PATIENCE_S)[0]
            assert ready
            if screen in ready:
                os.read(screen, 10_000)
        job = json.loads(process.communicate(timeout=PATIENCE_S)[0])
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)
    assert (process.returncode, job["stats"]["stop_reason"]) == (0, "stopped") and job["result"]["move"]


def test_a_model_is_saved_and_used(where, tmp_path):
    game, file = {"type": "game", "game": "tic_tac_toe"}, tmp_path / "model.npz"
    learnt = solved("-a", "self_play", "--nodes", 1, "--save-model", file, sent=game)
    job = solved(*where, "-a", "puct", "--nodes", 5, "--model", file, sent=game)
    assert job["params"]["model"] == learnt["result"]["model"]


def test_listings(where):
    assert "a_star" in (listed := deepen("algorithms", "grid", *where).stdout) and "mcts" not in listed
    assert "exploration" in deepen("algorithms", "mcts", *where).stdout
    assert "'mcts'" in deepen("algorithms", "mtcs", *where).stderr
    assert "Bucharest" in deepen("examples", *where).stdout
    assert solved(sent=deepen("examples", "romania", *where).stdout)["result"]["cost"] == 418


def test_a_game_is_played_to_its_end(where):
    cells = [column + row for column in "abc" for row in "123"]
    typed = "\n".join(["z9", "b2", "undo", "hint", *cells])
    run = deepen("play", "tic_tac_toe", *where, "--level", 10, "-t", 60_000, sent=typed)
    assert "z9" in run.stderr and run.stdout.count("(+0.00)") == 3
    assert run.stdout.endswith(("deepen wins.\n", "A draw.\n")) and "1 X X" in run.stdout


@pytest.mark.parametrize("game", CATALOG)
def test_every_game_can_be_played(game):
    run = deepen("play", game, "--player", 1, "--level", 1, "-t", 20, "--seed", 1, sent="moves\nhint\n")
    assert run.exit_code == 0 and "deepen plays" in run.stdout and run.stdout.count("Your move") == 3


def test_a_hidden_game_is_played_from_one_seat():
    run = deepen("play", "rock_paper_scissors", "--player", 1, "--seed", 1, sent="show(rock)\n")
    before, after = run.stdout.split("Your move")
    assert "deepen plays show(?)" in before and "sign: ? undecided" in before and "?" not in after


def test_a_described_game_is_played_from_its_file(tmp_path):
    rules = {"state": {"left": 3}, "actions": [{"name": "take", "when": "left", "do": "left -= 1"}], "no_moves": "lose"}
    (tmp_path / "game.json").write_text(json.dumps({"type": "game", "rules": rules}))
    run = deepen("play", tmp_path / "game.json", sent="take\ntake\n")
    assert "left: 1" in run.stdout and run.stdout.endswith("You win.\n")


def test_candidate_moves_are_listed_with_their_values_and_lines():
    problem = {"type": "game", "game": "tic_tac_toe", "moves": ["a1", "a2", "b1", "b2"]}
    request = json.dumps({"problem": problem, "params": {"top": 2}})
    lines = deepen("solve", "--local", "-", sent=request).output.splitlines()
    assert [line.split()[:3] for line in lines if line.startswith("  moves")] == [["moves", "+1.000", "c1"]]
