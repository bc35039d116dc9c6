"""One line of the performance table, and the few tools that every benchmark needs."""

import importlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from schemas import local
from schemas.library import MemoryLibrary


@dataclass(frozen=True)
class Row:
    measure: str  # What was measured, on what: "Connect Four, random playouts".
    ours: str  # With its unit: "2.1 M simulations/s".
    peer: str = ""  # Its name and figure: "OpenSpiel 114 k/s".
    ratio: float | None = None  # How many times better we are; below 1 we lose.
    target: str = ""
    met: bool | None = None


def measure(area: str, data: Path | None) -> list[Row]:
    rows = []
    for row in importlib.import_module(f"benchmarks.{area}").run(data):
        print(table_line(row), flush=True)
        rows.append(row)
    return rows


def table_line(row: Row) -> str:
    ratio = "" if row.ratio is None else f"{row.ratio:,.0f}" if row.ratio >= 100 else f"{row.ratio:.3g}"
    verdict = {None: "", True: ": met", False: ": **missed**"}[None if row.met is None else bool(row.met)]
    return f"| {row.measure} | {row.ours} | {row.peer} | {ratio} | {row.target}{verdict} |"


def seconds(work: Callable[..., object], *args: Any) -> float:
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


def solve(
    problem: dict[str, Any],
    algorithm: str = "auto",
    params: dict[str, Any] | None = None,
    seed: int = 1,
    library: MemoryLibrary | None = None,
    **budget: int,
) -> dict[str, Any]:
    """Run a job in this process."""
    request = {"problem": problem, "algorithm": algorithm, "params": params or {}, "budget": budget, "seed": seed}
    return local.solve(request, library)
