"""Reads a graph that lists each node's neighbours."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine.errors import Invalid, Place, quote
from engine.paths.domains.graph.names import NodeId, integer_key
from schemas.paths.graph.edges import ABSENT, Edges, edges_with_objects, edges_with_weights, placed
from schemas.paths.graph.nodes import Ids, as_list, read_ids


@dataclass
class NeighbourListing:
    """Every mention of a neighbour. `keys` find it among the neighbours of its `owner`."""

    owners: list[Any] = field(default_factory=list)
    keys: list[Any] = field(default_factory=list)
    heads: list[Any] = field(default_factory=list)
    data: list[Any] = field(default_factory=list)

    def add(self, owner: str | int, neighbours: Any) -> None:
        if isinstance(neighbours, dict):
            self.keys += neighbours
            self.heads += neighbours
            self.data += neighbours.values()
        elif isinstance(neighbours, list):
            self.keys += range(len(neighbours))
            self.heads += [entry.get("id", entry) if isinstance(entry, dict) else entry for entry in neighbours]
            self.data += [entry if isinstance(entry, dict) else ABSENT for entry in neighbours]
        else:
            raise Invalid(f'Expected neighbours, as {{"B": 3}} or ["B"], not {quote(neighbours)}.', owner)
        self.owners += [owner] * len(neighbours)

    def place_of(self, at: int) -> Place:
        return self.owners[at], self.keys[at]


def read_adjacency(sent: Any, listed: Ids, multigraph: bool | None) -> tuple[Edges, Ids, list[str]]:
    """`listed` are the ids in `nodes`.

    Returns the edges, the nodes that have an entry, and the keys that may stand for integers: those that spell one,
    and that nothing else in the graph names.
    """
    listing = NeighbourListing()
    if isinstance(sent, dict):
        for key, neighbours in sent.items():
            listing.add(key, neighbours)
        owners: Mapping[Any, Any] = {key: key for key in sent}
    elif isinstance(sent, list):  # As NetworkX's adjacency_data writes it.
        if len(sent) != len(listed):
            raise Invalid(f"As a list, this needs an entry for each of the {len(listed):,} nodes, not {len(sent):,}.")
        for at, neighbours in enumerate(sent):
            listing.add(at, neighbours)
        owners = dict(enumerate(as_list(listed)))
    else:
        raise Invalid(f'Expected the neighbours of each node, as {{"A": {{"B": 3}}}}, not {quote(sent)}.')

    with placed(listing.place_of):
        heads = as_list(read_ids(listing.heads))
    known = set(as_list(listed))
    if isinstance(sent, dict):
        _check_no_pairs(listing, heads, known)
    known.update(head for head, key in zip(heads, listing.keys, strict=True) if isinstance(key, int))
    spelt = {*sent, *heads} if isinstance(sent, dict) else set(heads)
    numbers = {key: integer_key(key) for key in spelt - known if isinstance(key, str)}
    integers: dict[NodeId, Any] = {key: number for key, number in numbers.items() if number in known}
    undecided = [key for key, number in numbers.items() if number is not None and key not in integers]

    nodes = {owner: integers.get(name, name) for owner, name in owners.items()}
    edges = _attach_data(
        listing, [nodes[owner] for owner in listing.owners], [integers.get(h, h) for h in heads], multigraph
    )
    edges = replace(edges, listed_from_both_ends=True, id_is_neighbour=int in set(map(type, listing.keys)))
    return edges, read_ids(list(nodes.values())), undecided


def _check_no_pairs(listing: NeighbourListing, heads: list[NodeId], listed: set[NodeId]) -> None:
    """["B", 3] looks like an id that is a list, but no key can be one, so a neighbour and a weight is likelier."""
    for at, head in enumerate(heads):
        if isinstance(head, tuple) and head not in listed:
            advice = 'Write a neighbour and its weight as {"B": 3}. A node whose id is a list must also be in "nodes".'
            raise Invalid(f"This neighbour is a list. {advice}", *listing.place_of(at))


def _attach_data(listing: NeighbourListing, tails: list[Any], heads: list[Any], multigraph: bool | None) -> Edges:
    data = listing.data
    if not data or set(map(type, data)) != {dict}:
        return edges_with_weights(read_ids(tails), read_ids(heads), data, listing.place_of)
    if multigraph is False or not any(data) or not all(type(edge) is dict for each in data for edge in each.values()):
        return edges_with_objects(read_ids(tails), read_ids(heads), data, listing.place_of)

    # NetworkX's to_dict_of_dicts gives each neighbour in a multigraph an object of its parallel edges.
    parallel = [(at, key, edge) for at, each in enumerate(data) for key, edge in (each or {None: {}}).items()]

    def place_of(at: int) -> Place:
        mention, key, _ = parallel[at]
        return (*listing.place_of(mention), *([] if key is None else [key]))

    sources, targets = (read_ids([ends[at] for at, _, _ in parallel]) for ends in (tails, heads))
    return edges_with_objects(sources, targets, [edge for _, _, edge in parallel], place_of)
