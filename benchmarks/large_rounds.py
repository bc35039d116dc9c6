"""A fleet of 5,000 stops beside PyVRP, a tour with many stops at each address, and the ant colony."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.fleets import compared, generated
from benchmarks.report import Row, solve


def run(data: Path | None) -> Iterator[Row]:
    yield compared("5,000 generated stops, 60 s", generated(5_000), 60)
    rng = np.random.default_rng(1)
    addresses = rng.random((300, 2))
    stops = rng.permutation(np.repeat(addresses, 20, axis=0))
    excess = _length(stops) / _length(addresses) - 1
    yield Row(
        "A tour of 6,000 stops at 300 addresses, 1 s",
        f"{excess:.2%} above that of the 300",
        target="1%",
        met=excess <= 0.01,
    )
    cities = [rng.random((count, 2)) for count in (100, 150, 200)]
    excess = max(_length(points, "ant_colony", 2_000) / _length(points, "genetic") for points in cities) - 1
    ours = f"{excess:.2%} above `genetic` at the worst"
    yield Row("`ant_colony` on 100, 150 and 200 generated cities, 2 s", ours, target="1%", met=excess <= 0.01)


def _length(points: np.ndarray, algorithm: str = "auto", time_ms: int = 1_000) -> float:
    return float(solve({"type": "tsp", "points": points.tolist()}, algorithm, time_ms=time_ms)["result"]["objective"])
