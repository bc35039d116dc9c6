"""Reads a list of edges, as rows, objects or columns, into one shape."""

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from engine.errors import Invalid, Place, quote, within
from engine.paths.domains.graph.names import quote_id
from schemas import values
from schemas.paths.graph.nodes import Ids, read_ids

ENDS = ("source", "target")
BARE = None  # In place of an attribute's name: a weight that stands alone, as in [from, to, weight].
ABSENT = object()  # In a column: this edge lacks the attribute.
MOST_ATTRIBUTES = 1_000


@dataclass(frozen=True)
class Edges:
    """The ends of the edges, and their attributes as yet unread.

    `place_of(at)` and `place_of_value(at, attribute)` say where the caller wrote them.
    """

    sources: Ids
    targets: Ids
    attributes: Collection[str | None]
    column: Callable[[Any], list[Any]]
    place_of: Callable[[int], Place]
    place_of_value: Callable[[int, Any], Place]
    listed_from_both_ends: bool = False
    id_is_neighbour: bool = False  # As in lists of {"id": "B"}, so the attribute does not name the edge.

    def __len__(self) -> int:
        return len(self.sources)

    def placed(self, attribute: str | None) -> AbstractContextManager[None]:
        return placed(lambda at: self.place_of_value(at, attribute))

    def describe(self, at: Any) -> str:
        tail, head = (ids[at] if isinstance(ids, list) else int(ids[at]) for ids in (self.sources, self.targets))
        return f"the one from {quote_id(tail)} to {quote_id(head)}"


@contextmanager
def placed(place_of: Callable[[Any], Place]) -> Iterator[None]:
    """Move an error in a column that was gathered here to where the caller wrote that item."""
    try:
        yield
    except Invalid as error:
        error.findings = [((*place_of(at[0]), *at[1:]) if at else at, detail) for at, detail in error.findings]
        raise


def edges_with_objects(sources: Ids, targets: Ids, objects: list[Any], place_of: Callable[[int], Place]) -> Edges:
    """Each edge has an object of attributes."""

    def column(name: str) -> list[Any]:
        try:
            return list(map(itemgetter(name), objects))
        except KeyError:
            return [edge.get(name, ABSENT) for edge in objects]

    names = dict.fromkeys(itertools.chain.from_iterable(objects))
    if len(names) > MOST_ATTRIBUTES:
        raise Invalid(f"Edges may have {MOST_ATTRIBUTES:,} different attributes, and these have {len(names):,}.")
    return Edges(sources, targets, names, column, place_of, lambda at, name: (*place_of(at), name))


def edges_with_weights(
    sources: Ids, targets: Ids, weights: list[Any], place_of: Callable[[int], Place], step: Place = ()
) -> Edges:
    """Each edge has at most a weight, which lies `step` below its own place."""
    attributes = [BARE] if any(weight is not ABSENT for weight in weights) else []
    return Edges(sources, targets, attributes, lambda _: weights, place_of, lambda at, _: (*place_of(at), *step))


def read_edges(sent: Any) -> Edges:
    if isinstance(sent, dict):
        return _read_columns(sent)
    if not isinstance(sent, list):
        raise Invalid(f"Expected a list of edges, or columns source, target and weight, not {quote(sent)}.")
    if sent and isinstance(sent[0], dict):
        return _read_objects(sent)
    return _read_rows(sent)


def _read_columns(columns: Mapping[str, Any]) -> Edges:
    for end in ENDS:
        if end not in columns:
            raise Invalid(f"Edges in columns need a {quote(end)} column.", end)
    with within("source"):
        sources = read_ids(columns["source"])
    with within("target"):
        targets = read_ids(columns["target"], len(sources))

    def column(name: str) -> list[Any]:
        with within(name):
            return values.sequence(columns[name], len(sources))

    return Edges(sources, targets, columns.keys(), column, lambda at: ("source", at), lambda at, name: (name, at))


def _read_rows(rows: list[Any]) -> Edges:
    lengths = set(map(len, rows)) if set(map(type, rows)) <= {list} else {0}
    if lengths <= {3, 4} and rows and all(isinstance(row[-1], dict) for row in rows):  # NetworkX's edges(data=True).
        sources, targets = (_read_ends(rows, end) for end in (0, 1))
        return edges_with_objects(sources, targets, [row[-1] for row in rows], lambda at: (at, len(rows[at]) - 1))
    if not lengths <= {2, 3}:
        at = next(at for at, row in enumerate(rows) if not isinstance(row, list) or len(row) not in (2, 3))
        raise Invalid(f"Expected [from, to, weight] or [from, to], not {quote(rows[at])}.", at)
    if lengths == {2, 3}:
        at = next(at for at, row in enumerate(rows) if len(row) == 2)
        raise Invalid("This edge has no weight, though others have. Give one to every edge or to none.", at)
    sources, targets = (_read_ends(rows, end) for end in (0, 1))
    weights = list(map(itemgetter(2), rows)) if lengths == {3} else []
    return edges_with_weights(sources, targets, weights, lambda at: (at,), (2,))


def _read_objects(edges: list[Any]) -> Edges:
    if set(map(type, edges)) != {dict}:
        at = next(at for at, edge in enumerate(edges) if not isinstance(edge, dict))
        raise Invalid(f"The first edge is an object, so all must be, not {quote(edges[at])}.", at)
    sources, targets = (_read_ends(edges, end) for end in ENDS)
    return edges_with_objects(sources, targets, edges, lambda at: (at,))


def _read_ends(edges: list[Any], key: str | int) -> Ids:
    try:
        column = list(map(itemgetter(key), edges))
    except KeyError:
        at = next(at for at, edge in enumerate(edges) if key not in edge)
        raise Invalid(f"This edge has no {quote(key)}.", at) from None
    with placed(lambda at: (at, key)):
        return read_ids(column)
