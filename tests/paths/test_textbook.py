"""The worked examples of Winston and of Russell and Norvig."""

import json
from pathlib import Path

import pytest

from tests.support import result, solve


def example(name):
    return json.loads((Path(__file__).parents[2] / f"examples/requests/{name}.json").read_text())["request"]["problem"]


HIGHWAY, ROMANIA = example("highway"), example("romania")


@pytest.mark.parametrize(
    ("algorithm", "params", "trace", "path", "outcome"),
    [
        ("depth_first", {}, "SABCEDFG", "SABEFG", "feasible"),
        ("breadth_first", {}, "SADBECFG", "SDEFG", "feasible"),
        ("hill_climbing", {}, "SDEFG", "SDEFG", "feasible"),
        ("best_first", {}, "SDEFG", "SDEFG", "feasible"),
        ("beam", {"width": 2}, "SDABEFCG", "SDEFG", "feasible"),
        ("uniform_cost", {}, "SADEBFCG", "SDEFG", "optimal"),
        ("branch_and_bound", {}, "SADEBDAEFBCEG", "SDEFG", "optimal"),
        ("branch_and_bound", {"underestimates": True}, "SDEFG", "SDEFG", "optimal"),
        ("a_star", {}, "SDEFG", "SDEFG", "optimal"),
    ],
)
def test_the_highway_net_step_by_step(algorithm, params, trace, path, outcome):
    found = result(HIGHWAY, algorithm, params | {"trace": True})
    assert ("".join(found["path"]), found["outcome"]) == (path, outcome)
    if algorithm == "branch_and_bound":  # The book leaves the order of ties open.
        assert set(found["trace"]) == set(trace) and found["trace"][:5] == list(trace[:5])
    else:
        assert "".join(found["trace"]) == trace


def test_the_british_museum_counts_four_paths():
    job = solve(HIGHWAY, "british_museum")
    assert (job["stats"]["paths"], job["result"]["cost"], job["result"]["outcome"]) == (4, 13, "optimal")


def test_romania():
    assert result(ROMANIA, "best_first")["cost"] == 450
    found = result(ROMANIA, "a_star", {"trace": True})
    assert found["trace"] == ["Arad", "Sibiu", "Rimnicu Vilcea", "Fagaras", "Pitesti", "Bucharest"]
    assert found["cost"] == 418


def test_chance_decides_a_nondeterministic_search_and_the_seed_decides_chance():
    paths = [result(HIGHWAY, "nondeterministic", seed=seed)["path"] for seed in [*range(20), 0]]
    assert len(set(map(tuple, paths))) > 1 and paths[0] == paths[-1]


def test_auto_follows_a_parameter():
    assert solve(HIGHWAY, params={"width": 2})["algorithm"] == "beam"
    assert solve(HIGHWAY, params={"trials": 2})["algorithm"] == "lrta_star"
