"""Finds a prepared thing in memory, on disk or in the service's shared tier, or else makes it."""

import functools
import hashlib
import importlib.metadata
import platform
from collections.abc import Callable
from typing import Any, TypeVar, cast

from engine.prepared.background import BackgroundBuilder
from engine.prepared.codec import Codec, Parts, decode, encode
from engine.prepared.disk import DEFAULT_DISK_BYTES, DiskTier
from engine.prepared.memory import DEFAULT_MEMORY_BYTES, MemoryCache
from engine.prepared.tier import SharedTier, Tier

T = TypeVar("T")

DECLINED = ".declined"

Key = tuple[str | int | bytes, ...]  # The kind of thing, and then what identifies all the content that it depends on.


class PreparedStore:
    """A thing without a `Codec` stays in this process. A value's `nbytes` is what it takes in memory."""

    def __init__(self) -> None:
        self.memory, self.disk = MemoryCache(), DiskTier()
        self.shared: SharedTier | None = None
        self.background: BackgroundBuilder | None = None
        # Called when a thing with a codec is in no tier. If it raises, the thing is not made.
        self.before_making: Callable[[], None] = lambda: None

    def serve(
        self, shared: SharedTier, memory_bytes: int = DEFAULT_MEMORY_BYTES, disk_bytes: int = DEFAULT_DISK_BYTES
    ) -> None:
        """Join a service. Until then, only `local` things leave the process, and nothing is made in the background."""
        self.memory.max_bytes, self.disk.max_bytes = memory_bytes, disk_bytes
        self.shared, self.background = shared, BackgroundBuilder(shared, self._store_built)

    def __contains__(self, key: Key) -> bool:
        """Say whether the thing is in this process's memory."""
        return key in self.memory

    def get(self, key: Key, make: Callable[[], T], codec: Codec[T] | None = None) -> T:
        value = self.find(key, codec)
        if value is None:
            if codec:
                self.before_making()
            self.put(key, value := make(), codec)
        return value

    def find(self, key: Key, codec: Codec[T] | None = None) -> T | None:
        """Like `get`, but return None rather than make the thing."""
        if (held := self.memory.get(key)) is not None or codec is None:
            return cast(T | None, held)
        tiers = self._tiers(codec)
        for nearer, tier in enumerate(tiers):
            address = address_of(key, codec.version)
            if (content := tier.read(address)) and (parts := decode(content)) is not None:
                for missed in tiers[:nearer]:
                    missed.write(address, content)
                self.memory.put(key, value := codec.unpack(parts))
                return value
        return None

    def has(self, key: Key, codec: Codec[Any]) -> bool:
        """Say whether `find` is likely to succeed, without loading anything."""
        return key in self.memory or any(tier.has(address_of(key, codec.version)) for tier in self._tiers(codec))

    def put(self, key: Key, value: T, codec: Codec[T] | None = None) -> None:
        self.memory.put(key, value)
        if codec and self._tiers(codec):
            self.share(key, value, codec)

    def share(self, key: Key, value: T, codec: Codec[T]) -> None:
        """Like `put`, but hold the thing in this process only if there is nowhere else."""
        if not (tiers := self._tiers(codec)):
            self.memory.put(key, value)
        elif (parts := codec.pack(value)) is not None:
            content = encode(parts)
            for tier in tiers:
                tier.write(address_of(key, codec.version), content)

    def prepare_later(self, key: Key, codec: Codec[Any], function: str, inputs: Callable[[], Parts]) -> None:
        """Have a missing thing made in the background.

        The "module:function" turns `inputs` into its parts, or returns None to decline.
        """
        if self.background and not self.has(key, codec) and not self.was_declined(key, codec):
            self.background.start(address_of(key, codec.version), function, inputs)

    def decline(self, key: Key, codec: Codec[Any]) -> None:
        """Note that a thing is not worth making, so that no process tries again."""
        for tier in self._tiers(codec):
            tier.write(address_of(key, codec.version) + DECLINED, DECLINED.encode())

    def was_declined(self, key: Key, codec: Codec[Any]) -> bool:
        return any(tier.has(address_of(key, codec.version) + DECLINED) for tier in self._tiers(codec))

    def _tiers(self, codec: Codec[Any]) -> list[Tier]:
        if self.shared is not None:
            return [self.disk, self.shared]
        return [self.disk] if codec.local else []

    def _store_built(self, address: str, content: bytes) -> None:
        assert self.shared is not None
        if not content:
            address, content = address + DECLINED, DECLINED.encode()
        self.shared.write(address, content)
        self.disk.write(address, content)


@functools.lru_cache(maxsize=256)
def address_of(key: Key, version: int) -> str:
    """Another release of deepen, or another kind of machine, never finds this one's things."""
    digest = hashlib.sha256(repr((key, version, _release(), platform.machine())).encode()).hexdigest()
    return f"{str(key[0]).replace(' ', '-')}.{digest[:40]}"


@functools.cache
def _release() -> str:
    return importlib.metadata.version("deepen")


PREPARED = PreparedStore()
