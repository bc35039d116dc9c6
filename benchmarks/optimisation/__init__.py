"""Tours beside LKH and OR-Tools, assignments beside SciPy, knapsacks beside OR-Tools, and growth with size."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.optimisation import classics, scaling, tours
from benchmarks.report import Row


def run(data: Path | None) -> Iterator[Row]:
    yield from tours.run(data)
    yield from classics.run(data)
    yield from scaling.run()
