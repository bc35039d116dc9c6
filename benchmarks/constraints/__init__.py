"""Puzzles, colouring and job shops beside CP-SAT, and growth with size."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.constraints import peers, scaling
from benchmarks.report import Row


def run(data: Path | None) -> Iterator[Row]:
    yield from peers.run(data)
    yield from scaling.run()
