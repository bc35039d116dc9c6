"""Reads what each edge costs in each direction, and says which of its attributes were passed over."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote
from engine.paths.problem import EXACT_BELOW
from schemas.paths.graph.edges import ABSENT, BARE, Edges
from schemas.paths.graph.numbers import holds_number, integer_total, read_numbers

CLOSED = np.inf
NOT_WEIGHTS = ("source", "target", "id", "key")  # NetworkX tells parallel edges apart by an integer `key`.
MOST_ATTRIBUTES_LISTED = 12
QUANTITY = re.compile(r"\s*[0-9]")  # Such as "1,5", "0:05" or "12 km".

UNSAID, BOTH_WAYS, FORWARD, BACKWARD = range(4)
DIRECTIONS: dict[Any, int] = {
    **dict.fromkeys([None, ABSENT, ""], UNSAID),
    **dict.fromkeys([0, "0", "no", "false"], BOTH_WAYS),
    **dict.fromkeys([1, "1", "yes", "true"], FORWARD),
    **dict.fromkeys([-1, "-1", "reverse"], BACKWARD),
}
# The attributes, as `folded` spells them, that usually hold what a field would name.
USUAL_ATTRIBUTES = {"oneway": ("oneway",), "reverse_weight": ("reversecost", "reverseweight")}


@dataclass
class EdgeWeights:
    """`backward` is None if every edge runs as `directed` says. `large_integers`: a sum of them may reach 2^53."""

    forward: NDArray[np.float64]
    backward: NDArray[np.float64] | None = None
    large_integers: bool = False
    warnings: list[str] = field(default_factory=list)


def read_weights(
    edges: Edges, ends: tuple[NDArray[np.int32], NDArray[np.int32]], fields: Mapping[str, Any], directed: bool
) -> EdgeWeights:
    """`ends` are the edges' sources and targets as numbers, and `fields` those of the graph."""
    weights = EdgeWeights(np.ones(len(edges)))
    if not len(edges):
        return weights
    attribute, reverse, oneway = fields.get("weight", "weight"), fields.get("reverse_weight"), fields.get("oneway")
    for field_name in USUAL_ATTRIBUTES:
        if fields.get(field_name) is not None:
            _check_named(edges, field_name, fields[field_name])
    if attribute is not None and (BARE in edges.attributes or attribute in edges.attributes):
        name = BARE if BARE in edges.attributes else attribute
        weights.forward = _read_column(edges, name, weights, negative_closes=reverse is not None)
        if reverse is None and (nulls := np.flatnonzero(weights.forward == CLOSED)).size:
            weights.warnings.append(
                f"Edges whose weight is null were left out as closed: {len(nulls):,} of {len(edges):,}, "
                f"such as {edges.describe(nulls[0])}."
            )
        if name is BARE and fields.get("multigraph") and _look_like_keys(weights.forward, _pairs(*ends)[0]):
            weights.warnings.append(
                "The third item of each edge was read as its weight, but it looks like a multigraph's key. "
                'Send edges(data=True), or set "weight" to null.'
            )
    elif attribute is not None:
        weights.warnings += _check_unweighted(edges, fields)

    if reverse is not None:
        weights.backward = _read_column(edges, reverse, weights, negative_closes=True)
        if attribute is None:
            weights.backward[weights.backward < CLOSED] = 1
    if oneway is not None:
        _close_one_way(weights, _read_directions(edges, oneway), _pairs(*ends), directed)
    if weights.backward is not None and edges.listed_from_both_ends and not directed:
        weights.warnings.append(
            "An undirected adjacency lists an edge from both of its ends, so which way is forward may be lost. "
            "Each listing was taken to run from its node to the neighbour."
        )
    weights.warnings += _unused_directions(edges, fields, directed)
    return weights


def _read_column(edges: Edges, name: str | None, weights: EdgeWeights, negative_closes: bool) -> NDArray[np.float64]:
    column = edges.column(name)
    try:
        with edges.placed(name):
            costs = read_numbers(column, None if negative_closes else 0, null=CLOSED)
    except Invalid:
        if ABSENT in column:
            raise _lacking(edges, name, column.index(ABSENT)) from None
        raise
    costs += 0.0  # Turns -0.0 into 0.0.
    if negative_closes:
        costs[costs < 0] = CLOSED
    if costs.sum() >= EXACT_BELOW / 2:
        sent = (column[at] for at in np.flatnonzero(costs < CLOSED).tolist())
        weights.large_integers |= integer_total(sent) >= EXACT_BELOW / 2
    return costs


def _look_like_keys(numbers: NDArray[np.float64], pairs: NDArray[np.int64]) -> bool:
    """NetworkX lists a multigraph's edges as [from, to, key], with keys that count from 0 between each two nodes."""
    return bool(np.isin(pairs, pairs[numbers == 0]).all())


def _lacking(edges: Edges, name: str | None, at: int) -> Invalid:
    if name is BARE:
        detail = "This edge has no weight, though others have. Give one to every edge or to none."
    else:
        numeric = [other for other in _candidates(edges, {}) if holds_number(edges.column(other)[at])]
        hint = f', or set "weight" to one of {_listed(numeric)}' if numeric else ""
        detail = f"This edge has no {quote(name)}, though others have. Give one to every edge{hint}."
    return Invalid(detail, *edges.place_of(at))


def _check_unweighted(edges: Edges, fields: Mapping[str, Any]) -> list[str]:
    """No edge has the weight. That is a mistake if it was named, or if other numbers could be it."""
    candidates = _candidates(edges, fields)
    numeric = [name for name in candidates if any(map(holds_number, edges.column(name)))]
    if numeric or "weight" in fields:
        hint = f'Set "weight" to one of {_listed(numeric)}, or' if numeric else 'Set "weight"'
        raise Invalid(f"No edge has a {quote(fields.get('weight', 'weight'))}. {hint} to null to count each edge as 1.")
    quantities = [
        name
        for name in candidates
        if all(isinstance(value, str) and QUANTITY.match(value) for value in edges.column(name))
    ]
    if quantities:
        return [
            f"Each edge counts 1, though the text of {_listed(quantities)} looks like a quantity. "
            'Write it as plain numbers and name it in "weight", or set "weight" to null.'
        ]
    return []


def _candidates(edges: Edges, fields: Mapping[str, Any]) -> list[str]:
    """Return the attributes that might be meant as the weight."""
    taken = (*NOT_WEIGHTS, fields.get("oneway"), fields.get("reverse_weight"))
    return [name for name in edges.attributes if name is not None and name not in taken and folded(name) != "oneway"]


def _check_named(edges: Edges, field_name: str, attribute: str) -> None:
    if attribute not in edges.attributes:
        others = [name for name in edges.attributes if name is not None and name not in NOT_WEIGHTS]
        hint = f"They have {_listed(others)}." if others else "Only edges that are objects or columns have attributes."
        raise Invalid(f'No edge has the {quote(attribute)} that "{field_name}" names. {hint}')


def _read_directions(edges: Edges, name: str) -> NDArray[np.int8]:
    directions = np.empty(len(edges), np.int8)
    for at, value in enumerate(edges.column(name)):
        key = value.strip().lower() if isinstance(value, str) else value
        if isinstance(key, list | dict) or key not in DIRECTIONS:
            expected = 'true, "yes" or 1 (forward only), -1 (backward only), or false, "no" or 0 (both ways)'
            raise Invalid(f"Expected {expected}, not {quote(value)}.", *edges.place_of_value(at, name))
        directions[at] = DIRECTIONS[key]
    return directions


def _close_one_way(
    weights: EdgeWeights, directions: NDArray[np.int8], pairs: NDArray[np.int64], directed: bool
) -> None:
    if weights.backward is None:
        weights.backward = weights.forward.copy()
        if directed:
            # OSMnx lists a two-way street once in each direction, and each has a weight of its own.
            two_way = directions == BOTH_WAYS
            listed_back = two_way & np.isin(pairs[1], pairs[0][two_way])
            weights.backward[listed_back | (directions == UNSAID)] = CLOSED
    weights.forward[directions == BACKWARD] = CLOSED
    weights.backward[directions == FORWARD] = CLOSED


def _pairs(sources: NDArray[np.int32], targets: NDArray[np.int32]) -> NDArray[np.int64]:
    """Return one integer for each edge's two ends, and one for the same ends turned round."""
    ends = np.array([sources, targets], np.int64)
    return ends << 32 | ends[::-1]


def _unused_directions(edges: Edges, fields: Mapping[str, Any], directed: bool) -> list[str]:
    used = {fields.get(name) for name in ("weight", *USUAL_ATTRIBUTES)}
    effect = "runs forward only" if directed else "runs both ways at one weight"
    if any(fields.get(name) is not None for name in USUAL_ATTRIBUTES):
        effect = "runs as if it were not there"
    return [
        f"The edges carry {quote(attribute)}, which was not used: each {effect}. "
        f'Set "{name}" to {quote(attribute)} to honour it, or to null to ignore it.'
        for name, usual in USUAL_ATTRIBUTES.items()
        if name not in fields and not (directed and name == "oneway")  # A directed graph has its one-way streets.
        for attribute in edges.attributes
        if attribute is not None and attribute not in used and folded(attribute) in usual
    ]


def folded(name: str) -> str:
    return re.sub(r"[-_ ]", "", name).lower()


def _listed(names: list[str]) -> str:
    return ", ".join(map(quote, names[:MOST_ATTRIBUTES_LISTED]))
