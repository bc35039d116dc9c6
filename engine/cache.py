"""The one cache for what depends only on a problem's content: parsed graphs, compiled rules, models."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")

SMALLEST_ENTRY_BYTES = 256 << 10  # Also bounds the number of entries.


class Cache:
    """Forgets the least recently used entries when their `nbytes` add up to more than `max_bytes`.

    An entry is measured again at each use, because it may have grown: a graph gains its landmarks, for one.
    The newest entry always stays.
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
        size = max(getattr(value, "nbytes", 0), SMALLEST_ENTRY_BYTES)
        with self._lock:
            self._bytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while self._bytes > self.max_bytes and len(self._entries) > 1:
                self._bytes -= self._entries.popitem(last=False)[1][1]
        return value


CACHE = Cache(max_bytes=512 << 20)
