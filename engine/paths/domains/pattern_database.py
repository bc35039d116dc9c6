"""Additive pattern databases: which tiles go together, and keeping the tables on disk."""

import contextlib
import hashlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.cache import CACHE
from engine.paths.domains.pattern_search import fill_pattern

FORMAT = b"deepen pattern database 1\n"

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
class Database:
    """`table` has each pattern's entries in turn. A pattern's n-th tile adds its cell times cells**n to the index."""

    patterns: list[list[int]]
    table: NDArray[np.uint8]

    @property
    def nbytes(self) -> int:
        return self.table.nbytes


def database_for(height: int, width: int, blank: int) -> Database:
    return CACHE.get(("pattern database", height, width, blank), lambda: _load_or_build(height, width, blank))


def cache_folder() -> Path:
    if named := os.environ.get("DEEPEN_CACHE_DIR"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "deepen"


def _load_or_build(height: int, width: int, blank: int) -> Database:
    layout = LAYOUTS[height, width].replace(" ", "")
    patterns = [[c for c, name in enumerate(layout) if name == group and c != blank] for group in sorted(set(layout))]
    sizes = [len(layout) ** len(pattern) for pattern in patterns]
    table = np.empty(sum(sizes), np.uint8)
    file = cache_folder() / f"sliding-{height}x{width}-{blank}.patterns"
    header = FORMAT + f"{height} {width} {patterns}\n".encode()
    if not _read(file, header, table):
        for pattern, entries in zip(patterns, np.split(table, np.cumsum(sizes)[:-1]), strict=True):
            fill_pattern(entries, height, width, pattern, blank)
        _write(file, header, table)
    return Database(patterns, table)


def _read(file: Path, header: bytes, table: NDArray[np.uint8]) -> bool:
    """Fill the table, or return false if the file is missing, of another format or damaged."""
    try:
        with file.open("rb") as stream:
            if stream.read(len(header)) != header or stream.readinto(table.data) != table.size:
                return False
            return stream.read(64) == hashlib.sha256(table.data).digest()
    except OSError:
        return False


def _write(file: Path, header: bytes, table: NDArray[np.uint8]) -> None:
    """Put the file in place whole, or not at all: other workers may be reading, and the folder may be read-only."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder) / file.name
            with draft.open("wb") as stream:
                stream.writelines([header, table.data, hashlib.sha256(table.data).digest()])
            draft.replace(file)
