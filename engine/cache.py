"""The one cache for what depends only on a problem's content: parsed graphs, compiled rules, models."""

import itertools
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")

SMALLEST_ENTRY_BYTES = 256 << 10  # Also bounds the number of entries.
ENTRIES_IN_USE = 4  # More than one job takes: a problem, its rules, a model.


class Cache:
    """Forgets the least recently used entries when their `nbytes` add up to more than `max_bytes`.

    The latest entries are measured again at every use of the cache, because they may have grown since they were handed
    out: a graph gains its landmarks, for one. The newest entry always stays.
    """

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the entry for `key`, calling `make` if there is none."""
        entry = self._entries.get(key)
        value = make() if entry is None else cast(T, entry[0])
        with self._lock:
            self._bytes -= self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, 0
            for recent in list(itertools.islice(reversed(self._entries), ENTRIES_IN_USE)):
                self._measure(recent)
            while self._bytes > self.max_bytes and len(self._entries) > 1:
                self._bytes -= self._entries.popitem(last=False)[1][1]
        return value

    def _measure(self, key: Hashable) -> None:
        value, known = self._entries[key]
        size = max(getattr(value, "nbytes", 0), SMALLEST_ENTRY_BYTES)
        self._entries[key] = value, size
        self._bytes += size - known


CACHE = Cache(max_bytes=512 << 20)
