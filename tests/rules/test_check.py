"""`deepen check`."""

import json

import pytest
from click.testing import CliRunner

from engine.errors import Fault
from service.cli import main
from service.cli.commands import check
from tests.rules.support import game, played

TAKE = {"name": "take", "params": {"k": [1, 2]}, "when": "k <= n", "do": "n -= k"}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(check, "PLAYOUT_SECONDS", 0.01)

    def run(problem, *options):
        (file := tmp_path / "game.json").write_text(json.dumps(problem))
        return CliRunner().invoke(main, ["check", str(file), "-n", "400", "-t", "60000", *options])

    return run


def test_a_report_on_sound_rules(run):
    """From 2, the first player takes both and wins, or takes one and loses."""
    ends = [{"when": "n < 0", "winner": 0}]
    problem = game(state={"n": 2}, actions=[TAKE, {"name": "idle", "when": "n > 2"}], end=ends, no_moves="lose")
    report = json.loads((ran := run(problem, "--json")).output)
    assert (ran.exit_code, report["faults"], report["endings"]) == (0, [], {"no_moves": 400})
    assert (report["never_legal"], report["never_reached"]) == (["idle"], ["end/0"])
    assert (report["plies"]["least"], report["plies"]["most"], report["draws"]) == (1, 2, 0)
    assert [seat["wins"] for seat in report["seats"]] == pytest.approx([200, 200], abs=30)
    assert report["simulations_per_second"] > 0 and "Never legal    idle" in run(problem).output


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"actions": [TAKE | {"do": "n -= k + 0 // (n - 2)"}]}, "actions/0/do"),
        ({"evaluate": "1 / (n - 2)"}, "evaluate"),
        ({"invariant": "n != 2"}, "invariant"),
        ({"actions": [TAKE | {"playout_weight": "n - 3"}]}, "actions/0/playout_weight"),
    ],
)
def test_a_fault_comes_with_the_shortest_way_to_it(run, fields, place):
    problem = game(**{"state": {"n": 6}, "actions": [TAKE], "max_plies": 9} | fields)
    ran = run(problem, "--json")
    (fault,) = json.loads(ran.output)["faults"]
    assert (ran.exit_code, fault["pointer"], fault["moves"][:2]) == (1, f"/rules/{place}", ["take(2)"] * 2)
    if place.endswith("do"):
        with pytest.raises(Fault):
            played(problem, *fault["moves"])


def test_rules_that_are_refused(run):
    ran = run(game(actions=[TAKE | {"when": "m"}]))
    assert ran.exit_code == 2 and "/rules/actions/0/when: Line 1, column 1: There is no name 'm'" in ran.output
    assert "holds no rules" in run({"type": "game", "game": "chess"}).output
