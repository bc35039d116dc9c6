"""Routes, grids, fifteen-puzzles, robot motion and online agents, beside the fastest peers."""

import gzip
import json
import math
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import orjson
import psutil
import rustworkx
import scipy.sparse
import scipy.spatial
from w9_pathfinding import envs, pf

from benchmarks.report import Row, seconds, solve
from engine.paths.domains.sliding_puzzle import Board
from schemas.library import MemoryLibrary
from tests.running import Caller, answer, serving

Problem = dict[str, Any]
Cell = tuple[int, int]

ROUTES = 30
QUERIES_PER_MAP = 15
SOLVED_FIFTEEN = [list(range(row, row + 4)) for row in range(0, 16, 4)]


def run(data: Path | None) -> Iterator[Row]:
    if data:
        yield routes("USA roads, 87,575 nodes", usa(data))
    yield routes("a planar network of 170,000 nodes", planar_network(170_000))
    yield grids("Moving AI maps" if data else "generated maps", moving_ai_maps(data) if data else generated_maps())
    yield from fifteen_puzzles(data)
    yield motion()
    yield growth()
    with tempfile.TemporaryDirectory() as folder, serving(folder) as service:
        yield from million_edges(service)
        yield from agent_steps(service)


def stored(name: str, problem: Problem) -> Callable[..., dict[str, Any]]:
    """Return a function that asks the stored problem one question."""
    library = MemoryLibrary()
    library.problems[name] = problem
    return lambda start, goal: solve({"ref": name, "start": start, "goal": goal}, library=library)


# Graphs


def graph_of(sources: Any, targets: Any, points: Any) -> Problem:
    weights = np.hypot(*(points[sources] - points[targets]).T)
    return {
        "type": "graph",
        "edges": {"source": sources.tolist(), "target": targets.tolist(), "weight": weights.tolist()},
    }


def usa(data: Path) -> Problem:
    numbers = np.array(gzip.decompress((data / "roads/usa.txt.gz").read_bytes()).split(), np.int64)
    nodes, edges = np.split(numbers[2:], [3 * numbers[0]])
    sources, targets = np.unique(np.sort(edges.reshape(-1, 2)), axis=0).T
    return graph_of(sources, targets, nodes.reshape(-1, 3)[:, 1:])


def planar_network(size: int) -> Problem:
    points = np.random.default_rng(size).random((size, 2))
    first, neighbours = scipy.spatial.Delaunay(points).vertex_neighbor_vertices
    sources = np.repeat(np.arange(size), np.diff(first))
    return graph_of(sources[sources < neighbours], neighbours[sources < neighbours], points)


def routes(name: str, problem: Problem) -> Row:
    sources, targets, weights = problem["edges"].values()
    size = max(*sources, *targets) + 1
    rust: Any = rustworkx.PyGraph()
    rust.extend_from_weighted_edge_list(list(zip(sources, targets, weights, strict=True)))
    in_c = igraph.Graph(list(zip(sources, targets, strict=True)), edge_attrs={"weight": weights})
    matrix = scipy.sparse.csr_array((weights * 2, (sources + targets, targets + sources)), (size, size))
    peers: dict[str, Callable[[int, int], object]] = {
        "rustworkx": lambda start, goal: rustworkx.dijkstra_shortest_path_lengths(rust, start, float, goal=goal),
        "igraph": lambda start, goal: in_c.distances(start, goal, "weight"),
        "SciPy": lambda start, goal: scipy.sparse.csgraph.dijkstra(matrix, indices=start),
    }
    rng = random.Random(1)
    pairs = [rng.sample(sources, 2) for _ in range(ROUTES)]
    theirs, peer = min((1000 * statistics.mean(seconds(peers[peer], *pair) for pair in pairs), peer) for peer in peers)

    ask = stored(name, problem)
    jobs = [ask(*pair) for pair in pairs]
    for job, (start, goal) in zip(jobs[:5], pairs, strict=False):
        best = in_c.distances(start, goal, "weight")[0][0]
        assert math.isclose(job["result"]["cost"] or math.inf, best)
    ours = statistics.mean(job["stats"]["search_ms"] for job in jobs)
    shown = f"{ours:.2f} ms, after {jobs[0]['stats']['load_ms'] / 1000:.1f} s of preparation"
    return Row(f"A route on {name}", shown, f"{peer} {theirs:.1f} ms", theirs / ours, "10 times", theirs >= 10 * ours)


def growth() -> Row:
    def fastest(size: int) -> float:
        problem = planar_network(size) | {"start": 0, "goal": 1}
        return min(seconds(solve, problem, "uniform_cost") for _ in range(3))

    small, large = fastest(33_000), fastest(330_000)
    shown = f"{small * 1000:.0f} ms and {large * 1000:.0f} ms"
    return Row(
        "Load and search 100,000 edges, and a million", shown, target="at most 18 times", met=large <= 18 * small
    )


def million_edges(service: Caller) -> Iterator[Row]:
    problem = planar_network(334_000)
    body = orjson.dumps({"problem": problem | {"start": 0, "goal": 1}})
    service.run({"problem": {"type": "graph", "edges": [[0, 1]], "start": 0, "goal": 1}})
    (searcher,) = service.process.family("workers.search")
    idle = searcher.memory_info().rss

    began, peak = time.perf_counter(), 0
    job = answer(service.post("/v1/jobs", body), 202)
    while not job["finished_at"]:
        peak = max(peak, searcher.memory_info().rss)
        job = service.job(job, 0.02)
    taken, peak_mb = time.perf_counter() - began, (peak_of(searcher) or peak) / 2**20
    assert job["result"]["outcome"] == "optimal"
    shown = f"{taken:.2f} s, {peak_mb:.0f} MB in the worker"
    yield Row("A million edges sent and solved", shown, target="3 s, 500 MB", met=taken < 3 and peak_mb < 500)

    ref = answer(service.post("/v1/problems", problem), 201)["id"]
    for goal in range(1, 6):
        service.run({"problem": {"ref": ref, "start": 0, "goal": goal}})
    time.sleep(0.5)  # A worker returns freed memory when it has a moment's rest.
    held = searcher.memory_info().rss / 2**20
    shown = f"{held:.0f} MB, of which {idle / 2**20:.0f} MB when idle"
    yield Row("A worker holding a million edges, with landmarks", shown, target="150 MB", met=held < 150)


def peak_of(process: psutil.Process) -> int | None:
    """Return the most memory that a process has had, where the system tells."""
    status = Path(f"/proc/{process.pid}/status")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) << 10 if status.exists() else None


# Grids


def moving_ai_maps(data: Path) -> Iterator[tuple[list[str], list[tuple[Cell, Cell]]]]:
    for file in sorted(data.glob("movingai/*.map")):
        scenarios = [line.split("\t") for line in Path(f"{file}.scen").read_text().splitlines()[1:] if line]
        longest = sorted(scenarios, key=lambda words: float(words[8]))[-QUERIES_PER_MAP:]
        yield file.read_text().split()[7:], [((int(w[4]), int(w[5])), (int(w[6]), int(w[7]))) for w in longest]


def generated_maps() -> Iterator[tuple[list[str], list[tuple[Cell, Cell]]]]:
    """Blocks of three sizes, strewn so thinly that the rims stay joined."""
    generator = np.random.default_rng(1)
    for block in 1, 4, 16:
        walls = np.kron(generator.random((512 // block,) * 2) < 0.25, np.ones((block, block), bool))
        walls[:, [0, -1]] = False
        ends = generator.integers(512, size=(QUERIES_PER_MAP, 2)).tolist()
        yield ["".join(row) for row in np.where(walls, "@", ".")], [((0, a), (511, b)) for a, b in ends]


def grids(name: str, maps: Iterator[tuple[list[str], list[tuple[Cell, Cell]]]]) -> Row:
    ours, theirs = [], []
    for number, (rows, queries) in enumerate(maps):
        grid = envs.Grid(
            [[1 if cell in ".GS" else -1 for cell in row] for row in rows],
            diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
            diagonal_movement_cost_multiplier=math.sqrt(2),
        )
        finder, ask = pf.AStar(grid), stored(f"{name} {number}", {"type": "grid", "rows": rows})
        for start, goal in queries:
            ours.append(ask(list(start), list(goal))["stats"]["search_ms"])
            theirs.append(1000 * seconds(finder.find_path, start, goal))
    ratio, peer = sum(theirs) / sum(ours), f"w9-pathfinding's A* {statistics.mean(theirs):.1f} ms"
    return Row(f"A long path on {name}", f"{statistics.mean(ours):.2f} ms", peer, ratio, "10 times", ratio >= 10)


# Puzzles and motion


def fifteen_puzzles(data: Path | None) -> Iterator[Row]:
    if data:
        orders = [entry["tiles"] for entry in json.loads((data / "korf100/answers.json").read_text())]
    else:
        rng = random.Random(1)
        orders = [rng.sample(range(16), 16) for _ in range(60)]
    board = Board(SOLVED_FIFTEEN)
    puzzles = [[order[at : at + 4] for at in range(0, 16, 4)] for order in orders]
    jobs = [
        solve({"type": "sliding_puzzle", "tiles": tiles, "goal": SOLVED_FIFTEEN}, time_ms=20_000)
        for tiles in puzzles
        if board.is_solvable(board.places(tiles))
    ]
    taken = [job["stats"]["search_ms"] / 1000 for job in jobs]
    met = max(taken) < 10 and statistics.mean(taken) < 1 and all(job["result"]["outcome"] == "optimal" for job in jobs)
    name = f"{len(jobs)} {'Korf' if data else 'random'} fifteen-puzzles, solved optimally"
    shown = f"mean {statistics.mean(taken):.2f} s, slowest {max(taken):.2f} s"
    yield Row(name, shown, target="mean 1 s, each 10 s", met=met)


def motion() -> Row:
    rng = random.Random(1)

    def blob() -> list[list[float]]:
        x, y = rng.uniform(5, 195), rng.uniform(5, 195)
        spokes = [(math.tau * corner / 8, rng.uniform(2, 6)) for corner in range(8)]
        return [[x + reach * math.cos(angle), y + reach * math.sin(angle)] for angle, reach in spokes]

    problem = {"type": "motion", "robot": [[0, 0], [2, 0], [0, 1]], "start": [-5, -5], "goal": [205, 205]}
    slowest = max(seconds(solve, problem | {"obstacles": [blob() for _ in range(200)]}) for _ in range(5))
    shown = f"{slowest * 1000:.0f} ms at worst, loading included"
    return Row("A robot among 200 concave obstacles", shown, target="1 s", met=slowest < 1)


# Agents


def agent_steps(service: Caller) -> Iterator[Row]:
    for algorithm in "online_dfs", "lrta_star":
        path = service.post("/v1/agents", {"algorithm": algorithm}).headers["Location"] + "/steps"
        percepts = [{"step": step, "state": step, "actions": list("NESW")} for step in range(1000)]
        taken = [1000 * seconds(answer_to, service, path, percept) for percept in percepts]
        median, first, last = (statistics.median(part) for part in (taken, taken[:100], taken[-100:]))
        shown = f"{median:.1f} ms ({first:.1f} ms for the first 100 states, {last:.1f} ms near 1,000)"
        yield Row(f"A step of {algorithm} over HTTP", shown, target="5 ms at the median", met=median < 5)


def answer_to(service: Caller, path: str, body: dict[str, Any]) -> None:
    answer(service.post(path, body))
