"""The prepared things that are in this process's memory."""

import itertools
import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

DEFAULT_MEMORY_BYTES = 512 << 20
SMALLEST_ENTRY_BYTES = 256 << 10  # Also bounds the number of entries.
ENTRIES_IN_USE = 6  # As many as one job takes: a problem, its graph and what was prepared for it, or rules and a model.


class MemoryCache:
    """Evicts the least recently used entries when their `nbytes` add up to more than `max_bytes`.

    The latest entries are measured again at every use, because they may have grown since they were handed out: a graph
    gains its reversed arcs, for one. The newest entry always stays, and so do those of the same content: else a graph
    and its landmarks that are too large together would evict each other at every query.
    """

    def __init__(self, max_bytes: int = DEFAULT_MEMORY_BYTES) -> None:
        self.max_bytes = max_bytes
        self.nbytes = 0
        self._entries: OrderedDict[tuple[Hashable, ...], tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, key: tuple[Hashable, ...]) -> bool:
        return key in self._entries

    def get(self, key: tuple[Hashable, ...]) -> Any:
        value = self._entries.get(key, (None, 0))[0]
        if value is not None:
            self.put(key, value)
        return value

    def put(self, key: tuple[Hashable, ...], value: Any) -> None:
        with self._lock:
            self.nbytes -= self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, 0
            for recent in list(itertools.islice(reversed(self._entries), ENTRIES_IN_USE)):
                self._measure(recent)
            if self.nbytes > self.max_bytes:
                self._evict(pinned=key[1:])

    def _measure(self, key: tuple[Hashable, ...]) -> None:
        value, known = self._entries[key]
        size = max(getattr(value, "nbytes", 0), SMALLEST_ENTRY_BYTES)
        self._entries[key] = value, size
        self.nbytes += size - known

    def _evict(self, pinned: tuple[Hashable, ...]) -> None:
        for key in list(self._entries):
            if self.nbytes <= self.max_bytes:
                break
            if key[1:] != pinned:
                self.nbytes -= self._entries.pop(key)[1]
