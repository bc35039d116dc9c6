"""Places outside the process where prepared things are kept as bytes."""

from typing import Protocol


class Tier(Protocol):
    """Bounded in size, evicting the least recently used. It never raises: a failure is a miss, or a lost write."""

    def read(self, address: str) -> bytes | None: ...

    def write(self, address: str, content: bytes) -> None:
        """Keep all of the content, or none."""

    def has(self, address: str) -> bool: ...


class SharedTier(Tier, Protocol):
    """One that every process of a service sees."""

    def claim(self, address: str, holder: str, seconds: float) -> bool:
        """Take or renew the lease on making a thing. Return false if another holder has it."""
