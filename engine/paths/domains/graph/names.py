"""The caller's ids for the nodes of a graph, which the engine numbers from 0."""

import re
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from engine.errors import LONGEST_QUOTE, quote
from engine.paths.domains.graph.numbering import Numbering

NodeId = str | int | tuple[Any, ...]  # An id that was sent as a list is kept as a tuple, to be hashed.

BYTES_TO_FIND_AN_ID = 40  # Its place in a list, and up to four slots of a `Numbering`.
INTEGER_KEY = re.compile(r"0|-?[1-9][0-9]{0,18}")


def integer_key(key: str) -> int | None:
    """Return the 64-bit integer that JSON writes as this key, if there is one."""
    return int(key) if INTEGER_KEY.fullmatch(key) and abs(int(key)) < 2**63 else None


def as_sent(name: Any) -> Any:
    return [as_sent(part) for part in name] if isinstance(name, tuple) else name


def as_kept(name: Any) -> Any:
    return tuple(map(as_kept, name)) if isinstance(name, list) else name


def _size_of(name: Any) -> int:
    return sys.getsizeof(name) + (sum(map(_size_of, name)) if isinstance(name, tuple) else 0)


def quote_id(name: Any) -> str:
    """Like `quote`, but spells out an id that is a list."""
    if not isinstance(name, tuple | list):
        return quote(name)
    text = repr(as_sent(name))
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"


class NodeNames:
    """Integers alone are kept as a sorted array, at a tenth of the memory.

    `verbatim` says that a result can show `ids[node]` as it is, without a call to `name`.
    """

    def __init__(self, ids: NDArray[np.int64] | Numbering) -> None:
        self.numbers = ids if isinstance(ids, Numbering) else None
        self.ids: Any = ids.ids if isinstance(ids, Numbering) else ids
        self.kinds = {int} if self.numbers is None else set(map(type, self.ids))
        self.verbatim = tuple not in self.kinds

    @classmethod
    def of(cls, ids: NDArray[np.int64] | list[Any]) -> Self:
        """Restore names from their `ids`, which may have been through JSON."""
        if isinstance(ids, np.ndarray):
            return cls(ids)
        numbering = Numbering()
        numbering.number(list(map(as_kept, ids)) if list in set(map(type, ids)) else ids)
        return cls(numbering)

    @cached_property
    def nbytes(self) -> int:
        if self.numbers is None:
            return int(self.ids.nbytes)
        return BYTES_TO_FIND_AN_ID * len(self.ids) + sum(map(sys.getsizeof if self.verbatim else _size_of, self.ids))

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, name: NodeId) -> int | None:
        if self.numbers is not None:
            return self.numbers.get(name)
        if not isinstance(name, int):
            return None
        node = int(self.ids.searchsorted(name))
        return node if node < len(self.ids) and self.ids[node] == name else None

    def name(self, node: int) -> Any:
        return int(self.ids[node]) if self.numbers is None else as_sent(self.ids[node])

    def names(self, nodes: NDArray[np.int32]) -> list[Any]:
        if self.numbers is None:
            return cast(list[Any], self.ids.take(nodes).tolist())
        return list(map(self.ids.__getitem__ if self.verbatim else self.name, nodes.tolist()))

    def all(self) -> Iterable[Any]:
        return map(self.name, range(len(self)))

    def integer_twin(self) -> int | None:
        """Return an integer that is one node while its text is another."""
        if not self.kinds >= {int, str}:
            return None
        return next((name for name in self.ids if isinstance(name, int) and self.find(str(name)) is not None), None)


class IntegerKeys(NodeNames):
    """Names as a query sees them that calls the key "1" by the integer 1: other such `keys` are integers too.

    The nodes that the query names itself come back as they were `sent`.
    """

    def __init__(self, names: NodeNames, keys: NDArray[np.bool_], sent: Mapping[int, NodeId]) -> None:
        vars(self).update(vars(names))
        self.verbatim, self.keys, self.sent = False, keys, sent

    def name(self, node: int) -> Any:
        if node in self.sent:
            return as_sent(self.sent[node])
        return int(self.ids[node]) if self.keys[node] else super().name(node)
