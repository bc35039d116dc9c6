"""Tour lengths at equal time. A ratio is the peer's length over ours."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from elkai import _elkai
from ortools.constraint_solver import pywrapcp, routing_enums_pb2

from benchmarks.report import Row, solve
from schemas import local
from schemas.optimisation.tsplib import read_tsplib

MOST_MB = 200
BESIDE_LKH = ("ch150", "kro124p", "pr1002", "pr2392", "usa13509")
MOST_FOR_OR_TOOLS = 1_100  # It is given a full matrix.


@dataclass(frozen=True)
class Instance:
    name: str
    size: int
    text: str
    asymmetric: bool = False
    optimum: int | None = None

    @property
    def limits(self) -> tuple[int, float]:
        """The milliseconds allowed, and the share above the optimum."""
        if self.asymmetric:
            return 2_000, 0.02
        return (1_000, 0.005) if self.size <= 200 else (5_000, 0.005) if self.size <= 2_400 else (10_000, 0.03)

    def describe(self, length: float) -> str:
        return f"{length / self.optimum - 1:.3%} above the optimum" if self.optimum else f"length {length:,.0f}"

    def length(self, tour: list[int]) -> int:
        """Score a peer's tour, as a warm start with no budget to improve on it."""
        job = solve({"type": "tsp", "tsplib": self.text}, "generate_and_test", {"initial": tour}, nodes=1)
        return int(job["stats"]["history"][0][1])


def run(data: Path | None) -> Iterator[Row]:
    instances = list(_tsplib(data / "tsplib") if data else _generated())
    for instance in instances:
        if not data or instance.name in BESIDE_LKH:
            yield from _beside_peers(instance)
    if data:
        others = [instance for instance in instances if instance.name not in BESIDE_LKH]
        for limits in sorted({instance.limits for instance in others}):
            yield _worst_of([instance for instance in others if instance.limits == limits])


def _beside_peers(instance: Instance) -> Iterator[Row]:
    ms, allowed = instance.limits
    process = psutil.Process()
    sizes = [process.memory_info().rss]
    request = {"problem": {"type": "tsp", "tsplib": instance.text}, "budget": {"time_ms": ms}, "seed": 1}
    ours = local.solve(request, publish=lambda _: sizes.append(process.memory_info().rss))["result"]["objective"]
    megabytes = (max(sizes) - sizes[0]) / 2**20

    began = time.perf_counter()
    tour = _lkh(instance, ms)
    taken, theirs = time.perf_counter() - began, instance.length(tour)
    measure = f"Tour of {instance.name}, {instance.size:,} cities, {ms // 1000} s"
    yield Row(
        measure,
        f"{instance.describe(ours)}, {megabytes:.0f} MB",
        f"LKH {instance.describe(theirs)} in {taken:.1f} s",
        theirs / ours,
        f"{allowed:.1%} above {'the optimum' if instance.optimum else 'LKH'}, {MOST_MB} MB",
        ours <= (instance.optimum or theirs) * (1 + allowed) and megabytes <= MOST_MB,
    )
    if instance.size <= MOST_FOR_OR_TOOLS:
        theirs = instance.length(_or_tools(instance, ms))
        yield Row(measure, instance.describe(ours), f"OR-Tools routing {instance.describe(theirs)}", theirs / ours)


def _worst_of(instances: list[Instance]) -> Row:
    """Each search stops if it reaches the optimum, which changes no result."""
    ms, allowed = instances[0].limits
    gaps = []
    for instance in instances:
        job = solve({"type": "tsp", "tsplib": instance.text}, params={"target": instance.optimum}, time_ms=ms)
        gaps.append(job["result"]["objective"] / instance.optimum - 1)
    kind = "asymmetric tours" if instances[0].asymmetric else "tours"
    return Row(
        f"{len(gaps)} more TSPLIB {kind} of up to {max(each.size for each in instances):,} cities, {ms // 1000} s",
        f"{gaps.count(0)} optimal, the worst {max(gaps):.3%} above",
        target=f"{allowed:.1%} above the optimum",
        met=max(gaps) <= allowed,
    )


def _lkh(instance: Instance, ms: int) -> list[int]:
    """One long run. LKH's limit leaves out its preparation, so on large instances that is kept short."""
    settings = [f"TIME_LIMIT = {ms / 1000}", "RUNS = 1", "MAX_TRIALS = 1000000000", "PROBLEM_FILE = :stdin:"]
    if instance.size > 200:
        settings = ["CANDIDATE_SET_TYPE = DELAUNAY", "INITIAL_PERIOD = 100", *settings]
    return [city - 1 for city in _elkai.solve_problem("\n".join(settings) + "\n", instance.text)]


def _or_tools(instance: Instance, ms: int) -> list[int]:
    """Guided local search, with the matrix held on the C++ side."""
    cities = read_tsplib(instance.text, closed=True)
    numbers = cities.data
    matrix = numbers if cities.metric == "matrix" else np.linalg.norm(numbers[:, None] - numbers, axis=2) + 0.5
    manager = pywrapcp.RoutingIndexManager(instance.size, 1, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(matrix.astype(int).tolist()))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PATH_CHEAPEST_ARC
    settings.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    settings.time_limit.FromMilliseconds(ms)
    solution, indexes = model.SolveWithParameters(settings), [model.Start(0)]
    while len(indexes) < instance.size:
        indexes.append(solution.Value(model.NextVar(indexes[-1])))
    return [manager.IndexToNode(index) for index in indexes]


def _tsplib(folder: Path) -> Iterator[Instance]:
    """Cities are shuffled, because some files list them in an optimal order."""
    for name, entry in json.loads((folder / "answers.json").read_text()).items():
        text = (folder / entry["file"]).read_text()
        if entry["type"] != "EXPLICIT":
            text = _coordinate_file(
                entry["type"], np.random.default_rng(1).permutation(read_tsplib(text, closed=True).data)
            )
        yield Instance(name, entry["n"], text, entry["file"].endswith(".atsp"), entry["optimum"])


def _generated() -> Iterator[Instance]:
    rng = np.random.default_rng(1)
    for size in 150, 1_000, 2_400, 13_500:
        yield Instance("random points", size, _coordinate_file("EUC_2D", rng.integers(100_000, size=(size, 2))))
    head = (
        "TYPE: ATSP\nDIMENSION: 100\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"
    )
    yield Instance(
        "a random asymmetric matrix", 100, head + " ".join(map(str, rng.integers(1, 1_000, 100**2))) + "\n", True
    )


def _coordinate_file(kind: str, points: Any) -> str:
    rows = "".join(f"{number} {x} {y}\n" for number, (x, y) in enumerate(points.tolist(), start=1))
    return f"TYPE: TSP\nDIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n{rows}EOF\n"
