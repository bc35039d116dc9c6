"""Runs the benchmarks and writes their rows into docs/performance/: `python -m benchmarks [--data DIR] [AREA…]`."""

import argparse
import os
import platform
import re
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.chart import draw_ratios
from benchmarks.report import Row, measure, table_line

DOCS = Path(__file__).parent.parent / "docs" / "performance"
PAGES = sorted(DOCS.glob("*.md"))
# An area is a module of this package with a `run`, and a pair of markers on the page that shows its rows.
AREAS = {area: page for page in PAGES for area in re.findall(r"^<!-- ([\w.]+) -->$", page.read_text(), re.MULTILINE)}
HEADER = "| Measure | deepen | Peer | Times better | Target |\n|---|---|---|--:|---|\n"


def hardware() -> str:
    if platform.system() == "Darwin":
        name = subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    else:
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        name = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of {name}, {platform.system()}, Python {platform.python_version()}"


def write_section(area: str, rows: list[Row], data: Path | None) -> None:
    """Replace what stands between the area's markers, leaving the prose around them."""
    instances = "public instances where there are any" if data else "generated instances"
    table = HEADER + "".join(table_line(row) + "\n" for row in rows) + f"\nMeasured on {hardware()}; {instances}.\n"
    before, opening, rest = AREAS[area].read_text().partition(f"<!-- {area} -->\n")
    _, closing, after = rest.partition(f"<!-- /{area} -->")
    AREAS[area].write_text(before + opening + table + closing + after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; by default all")
    parser.add_argument("--data", type=Path, help="a folder of public instances; without it they are generated")
    arguments = parser.parse_args()
    if unknown := set(arguments.areas) - AREAS.keys():
        parser.error(f"there is no area {min(unknown)!r}")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for area in arguments.areas or AREAS:
        # A fresh process for each, so that one area's caches and libraries do not affect the next.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows = pool.submit(measure, area, arguments.data).result()
        write_section(area, rows, arguments.data)
    draw_ratios("".join(page.read_text() for page in PAGES), DOCS / "ratios.svg")


if __name__ == "__main__":
    main()
