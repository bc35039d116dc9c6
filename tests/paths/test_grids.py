"""Grids against NetworkX."""

import itertools
import math

import networkx as nx
import pytest

from schemas.library import MemoryLibrary, content_id
from tests.support import refusal, result, solve

WALLED = {"type": "grid", "rows": ["..#..", "..#.."], "start": [0, 0], "goal": [4, 1]}


def peer_of(costs, diagonal):
    peer = nx.DiGraph()
    peer.add_nodes_from((x, y) for y, row in enumerate(costs) for x, cost in enumerate(row) if cost)
    for (x, y), dx, dy in itertools.product(list(peer), (-1, 0, 1), (-1, 0, 1)):
        if (dx or dy) and (diagonal or not (dx and dy)) and {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= peer.nodes:
            peer.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy) * costs[y + dy][x + dx])
    return peer


def shelved(grid):
    """Return a problem that names the grid, and the library that holds it."""
    library = MemoryLibrary()
    library.problems[ref := content_id(repr(grid).encode())] = grid
    return {"ref": ref}, library


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize(
    ("algorithm", "terrain", "stored"),
    [("jump_point", [1], False), ("jump_point", [1], True), ("a_star", [1], False), ("a_star", [0.25, 1, 9], False)],
)
def test_random_grids_and_the_closest_cell(rng, algorithm, terrain, stored, diagonal):
    for _ in range(60):
        width, height, walls = rng.randint(1, 14), rng.randint(1, 14), rng.choice([0.05, 0.2, 0.35])
        costs = [[0 if rng.random() < walls else rng.choice(terrain) for _ in range(width)] for _ in range(height)]
        form = {"rows": ["".join("#."[cost] for cost in row) for row in costs]} if terrain == [1] else {"costs": costs}
        peer = peer_of(costs, diagonal)
        grid = {"type": "grid", **form, "diagonal": diagonal}
        sent, library = shelved(grid) if stored else (grid, None)
        for start in rng.sample(list(peer), min(4, len(peer))):
            goal = rng.randrange(width), rng.randrange(height)
            problem = sent | {"start": start, "goal": goal}
            reach = nx.single_source_dijkstra_path_length(peer, start)
            gap, best = min(((x - goal[0]) ** 2 + (y - goal[1]) ** 2, cost) for (x, y), cost in reach.items())

            found = result(problem, algorithm, {"closest": True}, library=library)
            path = list(map(tuple, found["path"]))
            assert found["outcome"] == ("infeasible" if gap else "optimal"), problem
            assert path[0] == start and math.dist(path[-1], goal) ** 2 == pytest.approx(gap), problem
            assert nx.path_weight(peer, path, "weight") == pytest.approx(best) == found["cost"], problem
            if gap:
                found = result(problem, algorithm, library=library)
                assert found == {"outcome": "infeasible", "path": None, "cost": None}


@pytest.mark.parametrize("diagonal", [True, False])
def test_a_stored_grid_is_searched_with_landmarks(rng, diagonal):
    costs = [[int(rng.random() > 0.25) for _ in range(70)] for _ in range(50)]
    grid = {"type": "grid", "rows": ["".join("#."[cost] for cost in row) for row in costs], "diagonal": diagonal}
    (named, library), peer = shelved(grid), peer_of(costs, diagonal)
    mainland = sorted(max(nx.weakly_connected_components(peer), key=len))
    with_landmarks = without = 0
    for _ in range(30):
        start, goal = rng.sample(mainland, 2)
        job = solve(named | {"start": start, "goal": goal}, library=library, nodes=10**6)
        assert job["result"]["outcome"] == "optimal"
        assert job["result"]["cost"] == pytest.approx(nx.dijkstra_path_length(peer, start, goal), rel=1e-12)
        with_landmarks += job["stats"]["nodes"]
        without += solve(grid | {"start": start, "goal": goal}, nodes=10**6)["stats"]["nodes"]
    assert without > 1.5 * with_landmarks


@pytest.mark.parametrize("diagonal", [True, False])
def test_open_ground_is_crossed_without_exploring_its_ties(diagonal):
    field = {"type": "grid", "rows": ["." * 300] * 200, "start": [0, 0], "goal": [299, 150], "diagonal": diagonal}
    assert solve(field, "a_star", nodes=10**6)["stats"]["nodes"] < 1000
    assert solve(field, "jump_point")["stats"]["nodes"] == 3


def test_a_corridor_longer_than_any_jump_and_than_exact_landmarks_allow():
    corridor = {"type": "grid", "rows": ["." * 70_000] * 2, "start": [0, 0], "goal": [69_999, 1]}
    for problem, library in (corridor, None), shelved(corridor):
        assert result(problem, library=library, nodes=100)["cost"] == pytest.approx(69_998 + math.sqrt(2), rel=1e-12)


def test_the_cells_between_jump_points_count_against_the_memory_budget():
    """They were once filled in after the search, however many they were."""
    corridor = {"type": "grid", "rows": ["." * 200_000], "start": [0, 0], "goal": [199_999, 0]}
    job = solve(corridor, "jump_point", memory_mb=4, nodes=100)
    assert (job["result"]["outcome"], job["stats"]["stop_reason"]) == ("unknown", "memory")


def test_a_moving_ai_map_in_any_dress():
    text = "\ufeffTYPE octile\r\nHeight\t2\r\nwidth 3\r\n\r\nMAP\r\n.T.\r\n.G.\r\n\r\n"
    assert result({"type": "grid", "movingai": text, "start": [0, 0], "goal": [2, 0]})["cost"] == 4


@pytest.mark.parametrize(
    ("change", "pointer", "hint"),
    [
        ({"start": [2, 0]}, "/start", "wall"),
        ({"goal": [1, 4]}, "/goal", "y from 0 to 1"),
        ({"goal": [1]}, "/goal", "list of 2"),
        ({"rows": ["..#..", "..#."]}, "/rows/1", "4 cells"),
        ({"rows": ["..#..", "..é.."]}, "/rows/1", "x = 2"),
        ({"rows": []}, "/rows", "from 1 to"),
        ({"costs": [[1]]}, "/costs", "not both"),
        ({"rows": None, "costs": [[1, None], [1, -2]]}, "/costs/1/1", "at least 0"),
        ({"rows": None, "costs": [[1, 1], [1]]}, "/costs/1", "list of 2"),
        ({"rows": None, "movingai": "type octile\nheight 2\nwidth 1\nmap\n.\n"}, "/movingai", "height"),
        ({"rows": None, "movingai": "type octile\nheight 2\nwidth 1\nmap\n.\n?\n"}, "/movingai", "Line 6"),
    ],
)
def test_refusals(change, pointer, hint):
    place, detail = refusal(WALLED | change)
    assert place == "/problem" + pointer and hint in detail


def test_jump_point_refuses_terrain():
    place, detail = refusal(WALLED | {"rows": None, "costs": [[1] * 5] * 2}, "jump_point")
    assert place == "/algorithm" and "without costs" in detail


@pytest.mark.parametrize("weight", [1.5, 3, 100])
def test_weighted_search_that_runs_out_of_cells_proves_there_is_no_path(weight):
    """The cheaper ways that it passes over once kept it from saying so."""
    rows = ["......#.", "..#...#.", "..#...#.", "......#.", "......#."]
    problem = {"type": "grid", "rows": rows, "start": [0, 2], "goal": [7, 2]}
    assert result(problem, "a_star", {"weight": weight})["outcome"] == "infeasible"


def test_a_beam_that_is_cut_off_names_the_depth():
    job = solve({"type": "grid", "rows": ["....."], "start": [0, 0], "goal": [4, 0]}, "beam", depth=2)
    assert (job["result"]["outcome"], job["stats"]["stop_reason"]) == ("unknown", "depth")
