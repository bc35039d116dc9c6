"""Fails if modules, or sibling packages, import one another in a circle.

import-linter's own contract for this reads neither .pxd files nor `cython.cimports`, so those imports are added here.
"""

import graphlib
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import grimp

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("service", "workers", "schemas", "engine", "deepen_client")
CIMPORT = re.compile(r"^ *from (?:cython\.cimports\.([\w.]+) import|([\w.]+) cimport) ", re.MULTILINE)

Import = tuple[str, str]  # The importing module, and the imported one.


def python_imports() -> Iterator[Import]:
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    for module in graph.modules:
        for imported in graph.find_modules_directly_imported_by(module):
            yield module, imported


def cimports(root: Path) -> Iterator[Import]:
    for path in [*root.glob("engine/**/*.py"), *root.glob("engine/**/*.pxd")]:
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        for match in CIMPORT.finditer(path.read_text(encoding="utf-8")):
            yield module, match[1] or match[2]


def siblings(importer: str, imported: str) -> Import | None:
    """Return the two members of one package that hold these modules. There are none if one holds the other."""
    ours, theirs = importer.split("."), imported.split(".")
    for depth, (our, their) in enumerate(zip(ours, theirs, strict=False), start=1):
        if our != their:
            return ".".join(ours[:depth]), ".".join(theirs[:depth])
    return None


def find_cycle(imports: Iterable[Import]) -> list[Import]:
    """Return imports that close a circle of modules, or else of sibling packages. Empty if there is none."""
    between_modules = {pair: pair for pair in sorted(imports) if pair[0] != pair[1]}
    between_siblings = {edge: pair for pair in between_modules if (edge := siblings(*pair))}
    for examples in between_modules, between_siblings:
        importers = defaultdict(list)
        for importer, imported in examples:
            importers[imported].append(importer)
        try:
            graphlib.TopologicalSorter(importers).prepare()
        except graphlib.CycleError as error:
            nodes = error.args[1]
            return [examples[edge] for edge in itertools.pairwise(nodes)]
    return []


def main() -> None:
    if cycle := find_cycle([*python_imports(), *cimports(ROOT)]):
        sys.exit("These imports form a circle:\n" + "\n".join(f"  {ours} imports {theirs}" for ours, theirs in cycle))


if __name__ == "__main__":
    main()
