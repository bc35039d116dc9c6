"""Routes and tables on a stored road network beside RoutingKit, and what its hierarchy takes to prepare."""

import gzip
import math
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
import scipy.spatial

from benchmarks.report import Row, seconds
from benchmarks.scaling import peak_bytes
from engine.paths.domains.graph.graph import EdgeTable
from engine.paths.roads.hierarchy.prepared import Hierarchy
from tests.running import answer, serving, until

os.environ["RAYON_NUM_THREADS"] = "1"
import routingkit_cch

ROUTES, TABLE_SIDE, CHANGED_ROUTES = 200, 1_000, 20
UNITS_PER_LENGTH = 1_000  # RoutingKit's weights are integers.
BORDER_ROADS = 30


class RoadMap(NamedTuple):
    name: str
    points: Any
    tails: Any
    heads: Any

    @property
    def lengths(self) -> Any:
        return np.hypot(*(self.points[self.tails] - self.points[self.heads]).T)


def run(data: Path | None) -> Iterator[Row]:
    roads = usa(data) if data else generated()
    peer_seconds, metric = routingkit(roads)
    yield from queries(roads, metric)
    yield preparation(roads, peer_seconds)
    yield preparation(ten_times(roads), None)


def usa(data: Path) -> RoadMap:
    numbers = np.array(gzip.decompress((data / "roads/usa.txt.gz").read_bytes()).split(), np.int64)
    nodes, edges = np.split(numbers[2:], [3 * numbers[0]])
    return RoadMap("USA roads", nodes.reshape(-1, 3)[:, 1:], *np.unique(np.sort(edges.reshape(-1, 2)), axis=0).T)


def generated() -> RoadMap:
    """Half the edges of a triangulation, which leaves three roads at a junction."""
    rng = np.random.default_rng(1)
    points = 10_000 * rng.random((90_000, 2))
    first, heads = scipy.spatial.Delaunay(points).vertex_neighbor_vertices
    tails = np.repeat(np.arange(len(points)), np.diff(first))
    kept = (tails < heads) & (rng.random(len(tails)) < 0.5)
    return RoadMap("generated roads", points, tails[kept], heads[kept])


def ten_times(roads: RoadMap) -> RoadMap:
    """Copies side by side, each joined to the next by a few roads."""
    size, by_x = len(roads.points), roads.points[:, 0].argsort()
    west, east = by_x[: 50 * BORDER_ROADS : 50], by_x[: -50 * BORDER_ROADS : -50]
    points = np.concatenate([roads.points + (copy * np.ptp(roads.points[:, 0]), 0) for copy in range(10)])
    tails = [roads.tails + copy * size for copy in range(10)] + [east + copy * size for copy in range(9)]
    heads = [roads.heads + copy * size for copy in range(10)] + [west + copy * size for copy in range(1, 10)]
    return RoadMap(f"ten joined copies of {roads.name}", points, np.concatenate(tails), np.concatenate(heads))


def routingkit(roads: RoadMap) -> tuple[float, Any]:
    real = roads.tails != roads.heads
    tails, heads = (
        np.concatenate([a[real], b[real]]).tolist() for a, b in ((roads.tails, roads.heads), (roads.heads, roads.tails))
    )
    weights = np.rint(np.tile(roads.lengths[real], 2) * UNITS_PER_LENGTH).astype(int).tolist()
    longitudes, latitudes = (roads.points / 200).T.tolist()
    began = time.process_time()
    order = routingkit_cch.compute_order_inertial(len(roads.points), tails, heads, latitudes, longitudes)
    metric = routingkit_cch.CCHMetric(routingkit_cch.CCH(order, tails, heads, False), weights)
    return time.process_time() - began, metric


def queries(roads: RoadMap, metric: Any) -> Iterator[Row]:
    """Our times are a worker's `search_ms`, each after a trip through the service. RoutingKit is called in a loop."""
    rng, nodes = random.Random(1), np.union1d(roads.tails, roads.heads).tolist()
    pairs, places = [rng.sample(nodes, 2) for _ in range(ROUTES)], rng.sample(nodes, TABLE_SIDE)
    query = routingkit_cch.CCHQuery(metric)
    their_route = 1e6 * seconds(lambda: [query.run(*pair).node_path for pair in pairs]) / ROUTES
    began = time.perf_counter()
    many = routingkit_cch.CCHOneToMany(metric, places)
    their_costs = [many.distances_from(place) for place in places]
    their_table = 1000 * (time.perf_counter() - began)

    edges = {"source": roads.tails.tolist(), "target": roads.heads.tolist(), "weight": roads.lengths.tolist()}
    with tempfile.TemporaryDirectory() as folder, serving(folder) as service:
        ref = answer(service.post("/v1/problems", {"type": "graph", "edges": edges}), 201)["id"]

        def ask(algorithm: str = "auto", params: Any = None, **fields: Any) -> Any:
            request = {"problem": {"ref": ref, **fields}, "algorithm": algorithm, "params": params or {}}
            return service.run(request | {"budget": {"time_ms": 60_000}})

        until(lambda: ask(start=nodes[0], goal=nodes[1])["algorithm"] == "contraction_hierarchy", 300)
        ours = 1000 * statistics.mean(ask(start=start, goal=goal)["stats"]["search_ms"] for start, goal in pairs)
        measure = f"A route with its path on {roads.name}, {len(roads.points):,} nodes"
        ratio = their_route / ours
        yield Row(measure, f"{ours:.0f} µs", f"RoutingKit {their_route:.0f} µs", ratio, "1.5 times", ratio >= 1.5)

        job = ask(sources=places)
        for cost, theirs in zip(job["result"]["costs"][0], their_costs[0], strict=True):
            assert cost is None or math.isclose(cost, theirs / UNITS_PER_LENGTH, rel_tol=1e-3)
        ratio = their_table / (ours := job["stats"]["search_ms"])
        yield Row(
            "A table of 1,000 by 1,000",
            f"{ours:.0f} ms",
            f"RoutingKit {their_table:,.0f} ms",
            ratio,
            "5 times",
            ratio >= 5,
        )

        routes = [
            (pair, ask(params={"edges": True}, start=pair[0], goal=pair[1])["result"])
            for pair in pairs[:CHANGED_ROUTES]
        ]
        for changed in 0, 300:
            sent = [
                {"start": start, "goal": goal, "closed": rng.sample(route["edges"], 2)}
                | {"weights": [[edge, 0.01] for edge in rng.sample(range(len(roads.tails)), changed)]}
                for (start, goal), route in routes
                if len(route.get("edges", ())) > 1
            ]
            ours, plain = (
                statistics.mean(
                    job["search_ms"] + job["load_ms"] for job in (ask(algorithm, **each)["stats"] for each in sent)
                )
                for algorithm in ("auto", "uniform_cost")
            )
            measure = "A route with two of its edges closed" + f" and {changed} others nearly free" * bool(changed)
            yield Row(
                f"{measure}, loading included", f"{ours:.1f} ms", f"our `uniform_cost` {plain:.1f} ms", plain / ours
            )


def preparation(roads: RoadMap, peer_seconds: float | None) -> Row:
    edges = EdgeTable(roads.tails.astype(np.int32), roads.heads.astype(np.int32), roads.lengths, None, False)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        taken, peak, kept = pool.submit(_prepare, len(roads.points), edges).result()
    measure = f"Preparing {roads.name}, {len(roads.points):,} nodes"
    ours = f"{taken:.1f} s of CPU, {peak / 2**20:,.0f} MB at the peak, {kept / 2**20:,.0f} MB kept"
    return Row(measure, ours, *((f"RoutingKit {peer_seconds:.1f} s", peer_seconds / taken) if peer_seconds else ()))


def _prepare(size: int, edges: EdgeTable) -> tuple[float, int, int]:
    idle, began = psutil.Process().memory_info().rss, time.process_time()
    hierarchy = Hierarchy.build(size, edges)
    assert hierarchy is not None
    return time.process_time() - began, peak_bytes() - idle, hierarchy.nbytes
