"""What every Space promises, checked on all the states of small problems. A new domain adds a line to CASES."""

import json
import math
import random

import networkx as nx
import pytest

from engine.paths.inspection import begin, inspect
from schemas.jobs import read_job
from schemas.library import MemoryLibrary
from schemas.problems import SCHEMAS
from tests.paths.test_puzzles import puzzle
from tests.paths.test_textbook import example
from tests.support import result

RANDOM = random.Random(1)
STREETS = [[RANDOM.randrange(30), RANDOM.randrange(30), RANDOM.uniform(0, 9)] for _ in range(70)]
GRAPH = {"type": "graph", "edges": STREETS, "start": STREETS[0][0], "goals": [STREETS[5][1], STREETS[9][1]]}
PLACED = {"nodes": [{"id": node, "x": RANDOM.random(), "y": RANDOM.random()} for node in range(30)]}
GRID = {"type": "grid", "rows": ["....#...", ".##.#.#.", "......#.", ".#......"], "start": [0, 0], "goal": [7, 1]}
TERRAIN = {"type": "grid", "costs": [[1, 5, None, 1], [2, 0.5, 3, 1]], "start": [0, 0], "goals": [[3, 0], [3, 1]]}
TILES = {"type": "sliding_puzzle", "tiles": [[4, 5, 0], [1, 2, 3]]}

CASES = {
    "graph with a table": (example("romania"), "a_star"),
    "graph with coordinates": (GRAPH | PLACED | {"heuristic": "euclidean"}, "a_star"),
    "graph on a sphere": (GRAPH | PLACED | {"heuristic": "haversine", "directed": True}, "a_star"),
    "graph with landmarks": (GRAPH | {"directed": True}, "landmarks"),
    "graph of equal weights": (GRAPH | {"weight": None}, "uniform_cost"),
    "grid": (GRID, "a_star"),
    "grid without diagonals": (GRID | {"diagonal": False, "blocked": [[3, 2]]}, "a_star"),
    "grid with costs": (TERRAIN, "a_star"),
    "grid of jumps": (GRID, "jump_point"),
    "sliding, Manhattan": (TILES | {"heuristic": "manhattan"}, "a_star"),
    "sliding, misplaced": (TILES | {"heuristic": "misplaced"}, "a_star"),
    "sliding, patterns": (TILES, "a_star"),
    "motion": (example("robot"), "a_star"),
    "described": (example("missionaries_and_cannibals"), "uniform_cost"),
    "described, with costs": (puzzle(heuristic="n != 17", admissible=True), "a_star"),
}


class Explored:
    """A space, a view of each state within reach, and the moves between them as a NetworkX graph."""

    def __init__(self, problem, algorithm):
        library = MemoryLibrary()
        library.problems[ref := json.dumps(problem)] = problem
        task = read_job({"problem": {"ref": ref}, "algorithm": algorithm}, library).task
        task.prepare()
        self.problem, self.space = problem, task.problem.space
        self.start, self.views, self.moves = begin(self.space), {}, nx.MultiDiGraph()
        waiting = [self.start]
        self.moves.add_node(self.start)
        while waiting:
            if (state := waiting.pop()) not in self.views:
                self.views[state] = view = inspect(self.space, state)
                self.moves.add_weighted_edges_from((state, after, cost) for _, cost, after in view.successors)
                waiting += [after for _, _, after in view.successors]
        goals = {state for state, view in self.views.items() if view.is_goal}
        self.cost_left = nx.multi_source_dijkstra_path_length(self.moves.reverse(), goals)


@pytest.fixture(scope="module", params=CASES)
def explored(request):
    return Explored(*CASES[request.param])


def test_every_type_takes_part():
    spaces = {kind for kind, schema in SCHEMAS.items() if schema.interface == "Space"}
    assert {problem["type"] for problem, _ in CASES.values()} == spaces


def test_moves_come_in_order_and_the_cursor_resumes_anywhere(explored):
    for state, view in reversed(explored.views.items()):
        moves = [move for move, _, _ in view.successors]
        assert moves == sorted(set(moves)) and inspect(explored.space, state) == view
        for at, move in enumerate(moves):
            assert inspect(explored.space, state, after=move).successors == view.successors[at + 1 :]


def test_states_and_their_labels_match_one_to_one(explored):
    assert len({json.dumps(view.label) for view in explored.views.values()}) == len(explored.views) > 1
    if explored.space.size:
        assert max(int.from_bytes(state, "little") for state in explored.views) < explored.space.size
    if explored.space.names_moves:
        for view in explored.views.values():
            assert len({explored.space.move_name(move) for move, _, _ in view.successors}) == len(view.successors)


def test_costs_and_estimates_are_as_declared(explored):
    space, views = explored.space, explored.views
    costs = {cost for _, _, cost in explored.moves.edges(data="weight")}
    assert 0 <= min(costs) <= max(costs) < math.inf and (len(costs) == 1 or not space.uniform)
    for state, view in views.items():
        assert view.estimate >= 0
        if space.admissible:
            assert view.estimate <= explored.cost_left.get(state, math.inf) * (1 + 1e-9)
        if space.consistent:
            assert all(view.estimate <= cost + views[after].estimate + 1e-6 for _, cost, after in view.successors)


def test_pruning_by_the_last_move_keeps_a_cheapest_path(explored):
    pruned, waiting = nx.DiGraph(), [(explored.start, -1)]
    while waiting:
        state, arrival = node = waiting.pop()
        view = inspect(explored.space, state, arrival=arrival)
        assert set(view.successors) <= set(explored.views[state].successors)
        waiting += {(after, move) for move, _, after in view.successors if (after, move) not in pruned}
        pruned.add_weighted_edges_from((node, (after, move), cost) for move, cost, after in view.successors)
        if view.is_goal:
            pruned.add_edge(node, "goal", weight=0)
    cheapest = nx.shortest_path_length(pruned, (explored.start, -1), "goal", "weight")
    assert cheapest == pytest.approx(explored.cost_left[explored.start])
    assert cheapest == pytest.approx(result(explored.problem, "uniform_cost", nodes=10**6)["cost"])
