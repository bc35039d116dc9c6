"""Routes, grids, fifteen-puzzles, robot motion and online agents, beside the fastest peers."""

import gzip
import json
import math
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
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
from benchmarks.scaling import scaling_row
from engine.paths.domains.sliding_puzzle.problem import SlidingBoard
from schemas.library import MemoryLibrary
from tests.running import Caller, answer, serving

Problem = dict[str, Any]
Cell = tuple[int, int]
Map = tuple[str, list[str], list[tuple[Cell, Cell]]]  # A name, rows and queries.

ROUTES = 30
QUERIES_PER_MAP = 15
SOLVED_FIFTEEN = [list(range(row, row + 4)) for row in range(0, 16, 4)]


def run(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, serving(folder) as service:
        yield from million_edges(service)  # First, while the worker's memory is that of a new one.
        if data:
            yield from routes(service, "USA roads, 87,575 nodes", usa(data), trip_target=1)
        yield from routes(service, "a planar network of 170,000 nodes", planar_network(170_000), trip_target=3)
        yield from agent_steps(service)
    yield from grids("Moving AI maps" if data else "generated maps", moving_ai_maps(data) if data else generated_maps())
    yield from fifteen_puzzles(data)
    yield motion()
    yield from growth()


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


def random_points(count: int) -> Any:
    return np.random.default_rng(count).random((count, 2))


def planar_network(size: int) -> Problem:
    points = random_points(size)
    first, neighbours = scipy.spatial.Delaunay(points).vertex_neighbor_vertices
    sources = np.repeat(np.arange(size), np.diff(first))
    return graph_of(sources[sources < neighbours], neighbours[sources < neighbours], points)


def routes(service: Caller, name: str, problem: Problem, trip_target: int) -> Iterator[Row]:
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

    ref = answer(service.post("/v1/problems", problem), 201)["id"]
    requests = [{"problem": {"ref": ref, "start": start, "goal": goal}} for start, goal in pairs]
    preparation = service.run({"problem": {"ref": ref, "start": 0, "goal": 0}})["stats"]["load_ms"] / 1000
    began = time.perf_counter()
    jobs = [service.run(request) for request in requests]
    trip = 1000 * (time.perf_counter() - began) / len(jobs)
    for job, (start, goal) in zip(jobs[:5], pairs, strict=False):
        best = in_c.distances(start, goal, "weight")[0][0]
        assert math.isclose(job["result"]["cost"] or math.inf, best)
    ours = statistics.mean(job["stats"]["search_ms"] for job in jobs)
    shown = f"{ours:.2f} ms, after {preparation:.1f} s of preparation"
    rival = f"{peer} {theirs:.1f} ms"
    yield Row(f"A route on {name}", shown, rival, theirs / ours, "10 times", theirs >= 10 * ours)
    target, met = f"{trip_target} or more", theirs >= trip_target * trip
    yield Row(f"A route on {name}, over HTTP", f"{trip:.1f} ms", rival, theirs / trip, target, met)


def million_edges(service: Caller) -> Iterator[Row]:
    problem = planar_network(334_000)
    body = orjson.dumps({"problem": problem | {"start": 0, "goal": 1}})
    service.run({"problem": {"type": "graph", "edges": [[0, 1]], "start": 0, "goal": 1}})
    searchers = service.process.family("workers.search")  # One of the two takes only urgent jobs, and stays idle.

    def resident() -> int:
        return max(searcher.memory_info().rss for searcher in searchers)

    idle, began, peak = resident(), time.perf_counter(), 0
    job = answer(service.post("/v1/jobs", body), 202)
    while not job["finished_at"]:
        peak = max(peak, resident())
        job = service.job(job, 0.02)
    taken, peak_mb = time.perf_counter() - began, max(peak_memory(each) or peak for each in searchers) / 2**20
    assert job["result"]["outcome"] == "optimal"
    shown = f"{taken:.2f} s, {peak_mb:.0f} MB in the worker"
    yield Row(
        "A planar network of a million edges, sent and solved",
        shown,
        target="3 s, 500 MB",
        met=taken < 3 and peak_mb < 500,
    )

    ref = answer(service.post("/v1/problems", problem), 201)["id"]
    for goal in range(1, 6):
        service.run({"problem": {"ref": ref, "start": 0, "goal": goal}})
    time.sleep(0.5)  # A worker returns freed memory when it is idle for a moment.
    held = resident() / 2**20
    shown = f"{held:.0f} MB, of which {idle / 2**20:.0f} MB when idle"
    yield Row("A worker holding a million edges, with landmarks", shown, target="150 MB", met=held < 150)


def peak_memory(process: psutil.Process) -> int | None:
    """Return the most memory that a process has had, where the system tells."""
    status = Path(f"/proc/{process.pid}/status")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) << 10 if status.exists() else None


# Grids


def moving_ai_maps(data: Path) -> Iterator[Map]:
    for file in sorted(data.glob("movingai/*.map")):
        scenarios = [line.split("\t") for line in Path(f"{file}.scen").read_text().splitlines()[1:] if line]
        longest = sorted(scenarios, key=lambda words: float(words[8]))[-QUERIES_PER_MAP:]
        queries = [((int(w[4]), int(w[5])), (int(w[6]), int(w[7]))) for w in longest]
        yield file.stem, file.read_text().split()[7:], queries


def random_blocks(side: int, block: int) -> list[str]:
    """A quarter of the ground is walls, which is so little that the borders stay connected."""
    walls = np.kron(np.random.default_rng(block).random((side // block,) * 2) < 0.25, np.ones((block, block), bool))
    walls[:, [0, -1]] = False
    return ["".join(row) for row in np.where(walls, "@", ".")]


def generated_maps() -> Iterator[Map]:
    for block in 1, 4, 16:
        ends = np.random.default_rng(block).integers(512, size=(QUERIES_PER_MAP, 2)).tolist()
        yield f"blocks of {block}", random_blocks(512, block), [((0, a), (511, b)) for a, b in ends]


def grids(family: str, maps: Iterator[Map]) -> Iterator[Row]:
    """Yield a row for all the maps together, and one for the map that takes us longest."""
    times = {}
    for name, rows, queries in maps:
        grid = envs.Grid(
            [[1 if cell in ".GS" else -1 for cell in row] for row in rows],
            diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
            diagonal_movement_cost_multiplier=math.sqrt(2),
        )
        finder, library = pf.AStar(grid), MemoryLibrary()
        library.problems[name] = {"type": "grid", "rows": rows}
        problems = [{"ref": name, "start": list(start), "goal": list(goal)} for start, goal in queries]
        stats = [solve(problem, library=library)["stats"] for problem in problems]
        times[name] = (
            statistics.mean(each["search_ms"] for each in stats),
            statistics.mean(1000 * seconds(finder.find_path, *query) for query in queries),
            stats[0]["load_ms"] / 1000,
        )

    def row(label: str, ours: float, theirs: float, preparation: float) -> Row:
        shown = f"{ours:.2f} ms, after {preparation:.1f} s of preparation"
        return Row(label, shown, f"w9-pathfinding's A* {theirs:.1f} ms", theirs / ours)

    ours, theirs, preparation = np.mean(list(times.values()), axis=0)
    yield replace(
        row(f"A long path on {family}", ours, theirs, preparation), target="10 times", met=theirs >= 10 * ours
    )
    slowest = max(times, key=times.__getitem__)
    yield row(f"The slowest of those maps, {slowest}", *times[slowest])


# Puzzles and motion


def fifteen_puzzles(data: Path | None) -> Iterator[Row]:
    if data:
        orders = [entry["tiles"] for entry in json.loads((data / "korf100/answers.json").read_text())]
    else:
        rng = random.Random(1)
        orders = [rng.sample(range(16), 16) for _ in range(60)]
    board = SlidingBoard(SOLVED_FIFTEEN)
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


def random_obstacles(count: int, seed: int = 1) -> Problem:
    """Concave blobs on a square that grows with their count, to be crossed from corner to corner."""
    rng, side = random.Random(seed), math.sqrt(200 * count)

    def blob() -> list[list[float]]:
        x, y = rng.uniform(5, side - 5), rng.uniform(5, side - 5)
        spokes = [(math.tau * corner / 8, rng.uniform(2, 6)) for corner in range(8)]
        return [[x + reach * math.cos(angle), y + reach * math.sin(angle)] for angle, reach in spokes]

    problem = {"type": "motion", "robot": [[0, 0], [2, 0], [0, 1]], "start": [-5, -5], "goal": [side + 5] * 2}
    return problem | {"obstacles": [blob() for _ in range(count)]}


def motion() -> Row:
    slowest = max(seconds(solve, random_obstacles(200, seed)) for seed in range(5))
    shown = f"{slowest * 1000:.0f} ms at worst, loading included"
    return Row("A robot among 200 concave obstacles", shown, target="1 s", met=slowest < 1)


# Growth


def growth() -> Iterator[Row]:
    def crossing(edges: int) -> Problem:
        along_diagonal = random_points(edges // 3).sum(axis=1)
        return planar_network(edges // 3) | {
            "start": int(along_diagonal.argmin()),
            "goal": int(along_diagonal.argmax()),
        }

    def with_names(edges: int) -> Problem:
        problem = crossing(edges)
        rows = [
            [f"n{source}", f"n{target}", weight]
            for source, target, weight in zip(*problem["edges"].values(), strict=True)
        ]
        return problem | {"edges": rows, "start": f"n{problem['start']}", "goal": f"n{problem['goal']}"}

    def scattered(cells: int) -> Problem:
        side = math.isqrt(cells)
        return {"type": "grid", "rows": random_blocks(side, 1), "start": [0, 0], "goal": [side - 1, side - 1]}

    def dials(states: int) -> Problem:
        actions = [{"name": "turn", "params": {"dial": "range(4)"}, "do": "at[dial] += 1"}]
        last = round(states**0.25) - 1
        rules = {"invariant": f"max(at) <= {last}", "goal": f"min(at) == {last}"}
        return {"type": "puzzle", "rules": rules | {"state": {"at": [0] * 4}, "actions": actions}}

    def row(label: str, problem: Callable[[int], Problem], size: int) -> Row:
        return scaling_row(label, lambda count: {"problem": problem(count)}, size)

    yield row("Graphs of 100,000 and a million edges in columns, crossed", crossing, 100_000)
    yield row("The same in rows, with strings for nodes", with_names, 100_000)
    yield row("Grids of 250,000 and 2.5 million cells, crossed", scattered, 250_000)
    yield row("A robot among 200 and 2,000 obstacles", random_obstacles, 200)
    yield row("Described puzzles of 100,000 and a million states", dials, 100_000)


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
