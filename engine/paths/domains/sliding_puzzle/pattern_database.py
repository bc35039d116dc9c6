"""Additive pattern databases: which tiles go together, and their tables."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.paths.domains.sliding_puzzle.pattern_search import fill_pattern
from engine.prepared import PREPARED, Codec

# The pattern of each cell's tile, by height and width. Compact blocks catch the most tiles in one another's way.
LAYOUTS = {
    (2, 2): "AA AA",
    (2, 3): "AAA AAA",
    (2, 4): "AABB AABB",
    (2, 5): "AAABB AAABB",
    (3, 3): "AAA AAB BBB",
    (3, 4): "AABB AABB AABB",
    (3, 5): "AAABB AAABB CCCCB",
    (4, 4): "AAAA BBCC BBCC BBCC",
    (4, 5): "AAABB AABBB CCCDD CCDDD",
    (5, 5): "AAABB AABBB CCEDD CCEDD CEEED",
}


@dataclass(frozen=True)
class PatternDatabase:
    """`table` has each pattern's entries in turn. A pattern's n-th tile adds its cell times cells**n to the index."""

    patterns: list[list[int]]
    table: NDArray[np.uint8]

    @property
    def nbytes(self) -> int:
        return self.table.nbytes


CODEC = Codec[PatternDatabase](vars, lambda parts: PatternDatabase(**parts), local=True)


def database_for(height: int, width: int, blank: int) -> PatternDatabase:
    return PREPARED.get(("pattern database", height, width, blank), lambda: _build(height, width, blank), CODEC)


def _build(height: int, width: int, blank: int) -> PatternDatabase:
    layout = LAYOUTS[height, width].replace(" ", "")
    patterns = [[c for c, name in enumerate(layout) if name == group and c != blank] for group in sorted(set(layout))]
    sizes = [len(layout) ** len(pattern) for pattern in patterns]
    table = np.empty(sum(sizes), np.uint8)
    for pattern, entries in zip(patterns, np.split(table, np.cumsum(sizes)[:-1]), strict=True):
        fill_pattern(entries, height, width, pattern, blank)
    return PatternDatabase(patterns, table)
