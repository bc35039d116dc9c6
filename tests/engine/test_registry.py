"""What `auto` stands for, and which types an entry searches."""

import pytest

from engine import registry
from engine.errors import Invalid
from schemas.jobs import read_job
from schemas.library import MemoryLibrary
from schemas.problems import SCHEMAS, read_problem, types_searched_by
from service.catalogue import list_examples

GRAPH = {"type": "graph", "edges": [["a", "b", 1]], "start": "a", "goal": "b"}
GRID = {"type": "grid", "rows": ["..."], "start": [0, 0], "goal": [2, 0]}
CHESS = {"type": "game", "game": "chess"}
REAL = {"type": "optimize", "variables": {"x": {"kind": "real", "min": -1, "max": 1}}}
MODEL = {"type": "constraints", "variables": {"x": {"min": 0, "max": 9, "size": 20}}, "constraints": ["sum(x) == 77"]}


def tour(cities):
    return {"type": "tsp", "points": [[city, city * city % 7] for city in range(cities)]}


def chosen(problem, params, budget):
    return read_job({"problem": problem, "params": params, "budget": budget}, MemoryLibrary()).task.algorithm.name


@pytest.mark.parametrize(
    ("problem", "params", "budget", "name"),
    [
        (GRAPH, {}, {}, "uniform_cost"),
        (GRAPH, {"trace": True}, {}, "uniform_cost"),
        (GRAPH, {"weight": 2}, {}, "a_star"),
        (GRAPH, {"width": 2}, {}, "beam"),
        (GRID, {}, {}, "jump_point"),
        (GRID, {}, {"depth": 3}, "a_star"),
        (CHESS, {"top": 2}, {}, "progressive_deepening"),
        (CHESS, {"exploration": 1}, {}, "mcts"),
        ({"type": "game", "game": "go"}, {"quiescence": False}, {}, "progressive_deepening"),
        (tour(8), {}, {}, "held_karp"),
        (tour(8), {"tenure": 3}, {}, "tabu"),
        (tour(100), {}, {}, "genetic"),
        (tour(1000), {}, {"time_ms": 10}, "iterated_local_search"),
        (REAL | {"minimize": "x * x"}, {}, {}, "newton"),
        (REAL | {"minimize": "floor(9 * x)"}, {}, {}, "simulated_annealing"),
        (MODEL, {}, {}, "hybrid"),
        (MODEL, {}, {"nodes": 100}, "cp_sat"),
        (MODEL, {}, {"time_ms": 5}, "portfolio"),
        (MODEL, {"ordering": "given"}, {}, "backtracking"),
    ],
)
def test_auto_follows_the_problem_the_parameters_and_the_budget(problem, params, budget, name):
    assert chosen(problem, params, budget) == name


def test_a_learners_parameter_does_not_turn_a_search_into_training():
    with pytest.raises(Invalid, match="no parameter"):
        chosen(CHESS, {"learning_rate": 0.01}, {})


def test_every_type_has_an_algorithm_and_every_entry_a_type():
    assert all(map(types_searched_by, registry.ALGORITHMS))
    for algorithm in registry.ALGORITHMS:
        assert {kind for case in algorithm.preferred for kind in case.problems} <= set(types_searched_by(algorithm))
    preferred = {kind for entry in registry.ALGORITHMS if entry.preferred for kind in types_searched_by(entry)}
    assert preferred == SCHEMAS.keys()


def test_a_schema_and_its_problem_agree_on_their_type():
    problems = {
        example["request"]["problem"]["type"]: example["request"]["problem"] for example in list_examples()["examples"]
    }
    for kind, document in problems.items():
        problem = read_problem(document, MemoryLibrary())
        assert (problem.kind, problem.interface) == (kind, SCHEMAS[kind].interface)
