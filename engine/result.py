"""What a search found, and how sure it is."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Outcome(StrEnum):
    OPTIMAL = "optimal"  # Proven best.
    FEASIBLE = "feasible"  # Valid, but not proven best.
    INFEASIBLE = "infeasible"  # Proven that none exists.
    UNKNOWN = "unknown"  # None found, nothing proven.


@dataclass
class Result:
    """`answer` and `stats` hold plain Python values. Timings belong in `stats`: a seed must repeat `answer`."""

    outcome: Outcome
    answer: dict[str, Any]
    stats: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
