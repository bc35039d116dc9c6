"""Vehicle routing beside PyVRP at its default settings. Both get the same whole-number distances and the same time."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyvrp
import scipy.spatial

from benchmarks.report import Row, solve
from schemas.optimisation.fleets.vrplib import read_vrplib
from tests.optimisation.fleet_checker import Fleet

Problem = dict[str, Any]

SECONDS = 10
TENTHS = 10  # Solomon's distances are customarily cut to one decimal.


def run(data: Path | None) -> Iterator[Row]:
    sets = {"generated instances": {f"{count} generated stops": generated(count) for count in (100, 400)}}
    if data:
        files = {"X instances": "*.vrp", "Solomon instances": "*.txt"}
        sets = {name: {path.stem: read(path) for path in sorted(data.glob(f"fleets/{files[name]}"))} for name in files}
    for name, problems in sets.items():
        savings = []
        for title, problem in problems.items():
            yield (row := compared(f"{title}, {SECONDS} s", problem, SECONDS))
            savings.append(1 - 1 / (row.ratio or 1))
        mean = statistics.mean(savings)
        ours = f"{mean:.2%} cheaper on average, {min(savings):+.2%} at the least"
        yield Row(f"The {len(savings)} {name}, against PyVRP", ours, target="0.5% cheaper", met=mean >= 0.005)


def read(path: Path) -> Problem:
    geography, fields, _ = read_vrplib(path.read_text(), 10_000)
    distances = scipy.spatial.distance_matrix(geography.data, geography.data)
    if geography.metric == "rounded":
        return {"type": "vehicle_routing", "matrix": np.rint(distances).tolist(), **_without_nulls(fields)}
    for stop in fields["stops"]:
        stop |= {"service": TENTHS * stop["service"], "windows": (TENTHS * np.array(stop["windows"])).tolist()}
    fields["vehicles"][0]["window"] = [TENTHS * moment for moment in fields["vehicles"][0]["window"]]
    return {"type": "vehicle_routing", "matrix": np.floor(TENTHS * distances).tolist(), **fields}


def _without_nulls(fields: Problem) -> Problem:
    return {
        name: [{key: value for key, value in each.items() if value is not None} for each in fields[name]]
        for name in fields
    }


def generated(count: int) -> Problem:
    rng = np.random.default_rng(count)
    stops = [{"id": at, "at": at, "demand": int(rng.integers(1, 20))} for at in range(1, count + 1)]
    points = (100_000 * rng.random((count + 1, 2))).tolist()
    return {
        "type": "vehicle_routing",
        "points": points,
        "vehicles": [{"count": count // 5, "capacity": 200}],
        "stops": stops,
    }


def compared(measure: str, problem: Problem, seconds: int) -> Row:
    ours = solve(problem, time_ms=1000 * seconds)["result"]
    assert Fleet(problem).check(ours) == 0
    theirs = pyvrp_cost(problem, seconds)
    return Row(measure, f"{ours['objective']:,.0f}", f"PyVRP {theirs:,.0f}", theirs / ours["objective"])


def pyvrp_cost(problem: Problem, seconds: int) -> float:
    distances = problem.get("matrix") or scipy.spatial.distance.cdist(problem["points"], problem["points"])
    matrix, (van,) = np.rint(distances).astype(int), problem["vehicles"]

    def hours(window: Any) -> dict[str, int]:
        return {"tw_early": int(window[0]), "tw_late": int(window[1])} if window else {}

    clients = [
        pyvrp.Client(stop["at"], [int(stop["demand"])], service_duration=int(stop.get("service", 0)), **hours(window))
        for stop in problem["stops"]
        for window in stop.get("windows", [None])
    ]
    vans = [pyvrp.VehicleType(int(van["count"]), [int(van["capacity"])], **hours(van.get("window")))]
    durations = matrix if "window" in van else np.zeros_like(matrix)
    data = pyvrp.ProblemData(
        [pyvrp.Location(0, 0) for _ in matrix], clients, [pyvrp.Depot(0)], vans, [matrix], [durations]
    )
    return float(pyvrp.solve(data, pyvrp.stop.MaxRuntime(seconds), seed=1, display=False).cost())
