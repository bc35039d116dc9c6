"""Sliding puzzles against plain breadth-first search, and the life of a pattern database."""

import itertools

import numpy as np
import pytest

from engine.paths.domains.sliding_puzzle import pattern_database
from engine.prepared import PREPARED
from engine.prepared.memory import MemoryCache
from schemas import local
from tests.support import refusal, result, solve

HARDEST_EIGHT = {"type": "sliding_puzzle", "tiles": [[8, 6, 7], [2, 5, 4], [3, 0, 1]]}
KORFS_FIRST = {
    "type": "sliding_puzzle",
    "tiles": [[14, 13, 15, 7], [11, 12, 9, 5], [6, 0, 2, 1], [4, 8, 10, 3]],
    "goal": [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]],
}


@pytest.fixture(scope="module", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEEPEN_CACHE_DIR", str(tmp_path_factory.mktemp("patterns")))
        yield


def slides(tiles, width):
    gap = tiles.index(0)
    for move, cell in {"U": gap - width, "D": gap + width, "L": gap - 1, "R": gap + 1}.items():
        if 0 <= cell < len(tiles) and (move in "UD" or cell // width == gap // width):
            after = list(tiles)
            after[gap], after[cell] = after[cell], 0
            yield move, tuple(after)


def distances_from(goal, width, most):
    distances, queue = {goal: 0}, [goal]
    for tiles in itertools.islice(queue, most):
        for _, after in slides(tiles, width):
            if after not in distances:
                distances[after] = distances[tiles] + 1
                queue.append(after)
    return distances


def rows(tiles, width):
    return [list(tiles[at : at + width]) for at in range(0, len(tiles), width)]


def check_moves(found, tiles, goal, width):
    for move, shown in zip(found["moves"], found["path"][1:], strict=True):
        tiles = dict(slides(tiles, width))[move]
        assert shown == rows(tiles, width)
    assert tiles == goal


@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 4), (3, 1), (2, 2), (2, 3), (3, 2)])
def test_small_boards_are_solvable_exactly_when_they_can_be_solved(rng, height, width):
    orders = list(itertools.permutations(range(height * width)))
    for goal in rng.choices(orders, k=6):
        distances = distances_from(goal, width, 1000)
        for tiles in rng.choices(orders, k=12):
            found = result({"type": "sliding_puzzle", "tiles": rows(tiles, width), "goal": rows(goal, width)})
            assert found["cost"] == distances.get(tiles)
            assert found["outcome"] == ("optimal" if tiles in distances else "infeasible")


@pytest.mark.parametrize(("height", "width"), [(3, 3), (4, 2), (2, 5), (3, 4), (5, 3)])
def test_any_goal_with_any_heuristic(rng, height, width):
    for _ in range(4 if height * width < 12 else 1):
        goal = tuple(rng.sample(range(height * width), height * width))
        distances = distances_from(goal, width, 4000)
        for tiles in rng.sample(list(distances), 4):
            problem = {"type": "sliding_puzzle", "tiles": rows(tiles, width), "goal": rows(goal, width)}
            for heuristic, algorithm in itertools.product(["misplaced", "manhattan", None], ["a_star", "ida_star"]):
                found = result(problem | {"heuristic": heuristic}, algorithm, nodes=10**7)
                assert (found["outcome"], found["cost"]) == ("optimal", distances[tiles])
                check_moves(found, tiles, goal, width)


def test_each_heuristic_beats_the_one_before():
    names = ["misplaced", "manhattan", "pattern_database"]
    jobs = [solve(HARDEST_EIGHT | {"heuristic": name}, "a_star", nodes=10**6) for name in names]
    assert [job["result"]["cost"] for job in jobs] == [31] * 3
    assert all(worse["stats"]["nodes"] > 3 * better["stats"]["nodes"] for worse, better in itertools.pairwise(jobs))


def test_korfs_first_fifteen_puzzle():
    found = result(KORFS_FIRST, nodes=10**7)
    assert (found["outcome"], found["cost"]) == ("optimal", 57)


def test_anytime_search_improves_and_publishes(rng):
    tiles = goal = (*range(1, 25), 0)
    for _ in range(3000):
        _, tiles = rng.choice(list(slides(tiles, 5)))
    problem = {"type": "sliding_puzzle", "tiles": rows(tiles, 5), "heuristic": "manhattan"}
    early, late = (result(problem, nodes=nodes) for nodes in (40_000, 500_000))
    check_moves(late, tiles, goal, 5)
    assert late["outcome"] == "feasible" and 40 < early["bound"] <= late["bound"] < late["cost"] < early["cost"]

    stop, published = bytearray(1), []

    def stop_once_there_is_a_path(job):
        published.append(job["result"])
        stop[0] = job["result"]["path"] is not None

    job = local.solve({"problem": problem, "budget": {"time_ms": 60_000}}, None, stop, stop_once_there_is_a_path)
    assert job["stats"]["stop_reason"] == "stopped" and job["result"]["cost"] <= published[-1]["cost"]


@pytest.mark.parametrize(
    "algorithm", ["breadth_first", "depth_first", "uniform_cost", "branch_and_bound", "british_museum", "online_dfs"]
)
def test_running_out_of_memory_ends_the_search_cleanly(algorithm):
    job = solve(KORFS_FIRST, algorithm, memory_mb=4, time_ms=60_000)
    assert (job["result"]["outcome"], job["stats"]["stop_reason"]) == ("unknown", "memory")
    assert job["stats"]["nodes"] < 4 * 2**20 / 40


def test_a_database_is_read_back_from_disk(monkeypatch):
    monkeypatch.setattr(PREPARED, "memory", MemoryCache())
    table = pattern_database.database_for(2, 3, 0).table
    assert table.max() == 21  # The hardest five-puzzle.
    monkeypatch.setattr(PREPARED, "memory", MemoryCache())
    monkeypatch.delattr(pattern_database, "fill_pattern")
    assert np.array_equal(pattern_database.database_for(2, 3, 0).table, table)


@pytest.mark.parametrize(
    ("change", "pointer", "hint"),
    [
        ({"tiles": [[1, 1], [2, 0]]}, "/tiles/0/1", "twice"),
        ({"tiles": [[1, 4], [2, 0]]}, "/tiles/0/1", "at most 3"),
        ({"tiles": [[1, 2], [0]]}, "/tiles/1", "list of 2"),
        ({"tiles": [list(range(6))]}, "/tiles", "1 to 5"),
        ({"goal": [[1, 2], [3, 0]]}, "/goal", "3 of 3"),
        ({"heuristic": "manhatan"}, "/heuristic", "manhattan"),
    ],
)
def test_refusals(change, pointer, hint):
    place, detail = refusal(HARDEST_EIGHT | change)
    assert place == "/problem" + pointer and hint in detail
