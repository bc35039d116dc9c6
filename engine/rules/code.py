"""Compiled rules, ready to run on a `Machine`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.rules.tree import Location


@dataclass(frozen=True)
class FaultSite:
    """A place where compiled code may fault. `{}` in the detail stands for the number at fault."""

    at: Location
    detail: str


@dataclass(frozen=True)
class Code:
    """The machine code is freed with this object, so keep it for as long as an address is in use."""

    addresses: Mapping[str, int]  # Of each entry point.
    sites: Sequence[FaultSite]
    nbytes: int
    owner: object  # Of the code and of the constants that it reads.
