"""Reads the ways to write a graph's edges into three columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, Place, quote, within
from schemas import values
from schemas.paths.nodes import Ids, integer_key, read_ids

ENDS = ("source", "target")
NOT_WEIGHTS = (*ENDS, "key")  # NetworkX tells parallel edges apart by an integer `key`.
MOST_ATTRIBUTES_LISTED = 12


@dataclass(frozen=True)
class Edges:
    sources: Ids
    targets: Ids
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class Weighting:
    """The attribute that holds the weight, None for no weights; and whether the caller `named` it."""

    attribute: str | None
    named: bool

    def check_unweighted(self, numeric: Iterable[str]) -> None:
        """No edge has the attribute. That is a mistake if it was named, or if other numbers could be the weight."""
        others = [quote(name) for name in numeric if name not in NOT_WEIGHTS][:MOST_ATTRIBUTES_LISTED]
        if others or self.named:
            hint = f'Set "weight" to one of {", ".join(others)}, or' if others else 'Set "weight"'
            raise Invalid(f"No edge has a {quote(self.attribute)}. {hint} to null to count each edge as 1.")


def read_edges(sent: Any, weighting: Weighting) -> Edges:
    if isinstance(sent, dict):
        return _read_columns(sent, weighting)
    if not isinstance(sent, list):
        raise Invalid(f"Expected a list of edges, or columns source, target and weight, not {quote(sent)}.")
    if sent and isinstance(sent[0], dict):
        return _read_objects(sent, weighting)
    return _read_rows(sent, weighting)


def _read_columns(columns: dict[str, Any], weighting: Weighting) -> Edges:
    for end in ENDS:
        if end not in columns:
            raise Invalid(f"Edges in columns need a {quote(end)} column.", end)
    with within("source"):
        sources = read_ids(columns["source"])
    with within("target"):
        targets = read_ids(columns["target"], len(sources))
    if weighting.attribute in columns:
        with within(weighting.attribute):
            return Edges(sources, targets, _read_weights(columns[weighting.attribute], len(sources)))
    if weighting.attribute is not None:
        lists = {name: column for name, column in columns.items() if isinstance(column, list)}
        weighting.check_unweighted(name for name, column in lists.items() if any(map(_is_number, column)))
    return Edges(sources, targets, np.ones(len(sources)))


def _read_rows(rows: list[Any], weighting: Weighting) -> Edges:
    if not set(map(type, rows)) <= {list} or set(map(len, rows)) not in ({2}, {3}, set()):
        _refuse_rows(rows)
    sources, targets = (_column(rows, end, read_ids) for end in (0, 1))
    if rows and len(rows[0]) == 3 and weighting.attribute is not None:
        return Edges(sources, targets, _column(rows, 2, _read_weights))
    if rows and weighting.attribute is not None:
        weighting.check_unweighted([])
    return Edges(sources, targets, np.ones(len(rows)))


def _refuse_rows(rows: list[Any]) -> None:
    for at, row in enumerate(rows):
        if not isinstance(row, list) or len(row) not in (2, 3):
            raise Invalid(f"Expected [from, to, weight] or [from, to], not {quote(row)}.", at)
    at = next(at for at, row in enumerate(rows) if len(row) == 2)
    raise Invalid("This edge has no weight, though others have. Give one to every edge or to none.", at)


def _read_objects(edges: list[Any], weighting: Weighting) -> Edges:
    if set(map(type, edges)) != {dict}:
        at = next(at for at, edge in enumerate(edges) if not isinstance(edge, dict))
        raise Invalid(f"The first edge is an object, so all must be, not {quote(edges[at])}.", at)
    sources, targets = (_column(edges, end, read_ids) for end in ENDS)
    return Edges(sources, targets, _weights_of(edges, weighting))


def _weights_of(edges: list[dict[str, Any]], weighting: Weighting) -> NDArray[np.float64]:
    attribute = weighting.attribute
    if attribute is not None and edges:
        if any(attribute in edge for edge in edges):
            weights: NDArray[np.float64] = _column(edges, attribute, _read_weights)
            return weights
        weighting.check_unweighted({name: None for edge in edges for name, value in edge.items() if _is_number(value)})
    return np.ones(len(edges))


def _column(edges: list[Any], key: str | int, read: Callable[[list[Any]], Any]) -> Any:
    try:
        column = list(map(itemgetter(key), edges))
    except KeyError:
        at = next(at for at, edge in enumerate(edges) if key not in edge)
        hint = "" if key in ENDS else ", though others have. Give one to every edge"
        numeric = [quote(name) for name, value in edges[at].items() if _is_number(value) and name not in NOT_WEIGHTS]
        if hint and numeric:
            hint += f', or set "weight" to one of {", ".join(numeric[:MOST_ATTRIBUTES_LISTED])}'
        raise Invalid(f"This edge has no {quote(key)}{hint}.", at) from None
    with _placed(lambda at: (at, key)):
        return read(column)


@contextmanager
def _placed(place_of: Callable[[Any], Place]) -> Iterator[None]:
    """Move an error in a column that was gathered here to where the caller wrote that item."""
    try:
        yield
    except Invalid as error:
        error.findings = [((*place_of(at[0]), *at[1:]) if at else at, detail) for at, detail in error.findings]
        raise


def _read_weights(column: Any, length: int | None = None) -> NDArray[np.float64]:
    return values.numbers(column, length, minimum=0) + 0.0  # Turns -0.0 into 0.0.


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def read_adjacency(sent: Mapping[str, Any], weighting: Weighting, listed: Ids) -> tuple[Edges, Ids]:
    """Return the edges, and the nodes that are keys. `listed` are the ids in `nodes`."""
    known = set(listed.tolist() if isinstance(listed, np.ndarray) else listed)
    tails: list[str] = []
    heads: list[Any] = []
    keys: list[str | int] = []
    weights: list[Any] = []
    for tail, neighbours in sent.items():
        if not isinstance(neighbours, dict | list):
            raise Invalid(f'Expected neighbours, as {{"B": 3}} or ["B"], not {quote(neighbours)}.', tail)
        tails += [tail] * len(neighbours)
        heads += neighbours
        keys += neighbours if isinstance(neighbours, dict) else range(len(neighbours))
        weights += neighbours.values() if isinstance(neighbours, dict) else ()
        if isinstance(neighbours, list):
            known.update(head for head in neighbours if type(head) in (int, str))

    def node_of(key: str) -> str | int:
        number = integer_key(key) if known and key not in known else None
        return number if number is not None and number in known else key

    with _placed(lambda at: (tails[at], keys[at])):
        targets = read_ids([node_of(head) if isinstance(head, str) else head for head in heads])
        if weighting.attribute is not None and heads and not weights:
            weighting.check_unweighted([])
        if weighting.attribute is None or not weights:
            costs = np.ones(len(heads))
        elif len(weights) < len(heads):
            at = next(at for at, key in enumerate(keys) if isinstance(key, int))
            raise Invalid("This edge has no weight, though others have. Give one to every edge or to none.", at)
        elif set(map(type, weights)) == {dict}:  # As NetworkX's to_dict_of_dicts writes it.
            costs = _weights_of(weights, weighting)
        else:
            costs = _read_weights(weights)
    nodes = {key: node_of(key) for key in sent}
    return Edges(read_ids([nodes[tail] for tail in tails]), targets, costs), read_ids(list(nodes.values()))
