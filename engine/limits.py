"""How much a search may use."""

from dataclasses import dataclass

DEFAULT_TIME_MS = 1_000
DEFAULT_TIME_MS_WHEN_COUNTED = 60_000  # With a `nodes` or `depth` limit, the time limit is only a safeguard.
DEFAULT_MEMORY_MB = 1_024


@dataclass(frozen=True)
class Limits:
    """The first limit reached stops the search."""

    time_ms: int = DEFAULT_TIME_MS
    nodes: int | None = None
    depth: int | None = None
    memory_mb: int = DEFAULT_MEMORY_MB
    threads: int = 1
    clock_ms: int | None = None  # A game's mover's. `time_ms` is then the most that this move may take.
    increment_ms: int | None = None
    moves_to_go: int | None = None
