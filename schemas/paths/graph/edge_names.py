"""How a graph's edges are named: by their `id` attribute, or else by their place in the order sent."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid
from engine.paths.domains.graph.names import NodeNames
from schemas.paths.graph.network import GraphInput
from schemas.paths.graph.nodes import number_nodes, read_ids


class EdgeNames(NamedTuple):
    """Faulty ids matter only to a query that names an edge, which is then told `why_none`. See `Graph.edge_groups`."""

    ids: NodeNames | None = None
    groups: NDArray[np.int32] | None = None
    why_none: str | None = None


def read_edge_names(network: GraphInput, directed: bool) -> EdgeNames:
    edges = network.edges
    if "id" in edges.attributes and not edges.id_is_neighbour:
        try:
            ids, (groups,) = number_nodes(read_ids(edges.column("id")))
        except Invalid as error:
            at = next(iter(error.findings[0][0]), None)
            culprit = f", and {edges.describe(at)} has none" if isinstance(at, int) else ""
            return EdgeNames(why_none=f"Edges with ids need a string or an integer each{culprit}.")
        return EdgeNames(ids, groups)
    if edges.listed_from_both_ends and not directed:
        return EdgeNames(groups=_pair_listings(network.sources, network.targets))
    return EdgeNames()


def _pair_listings(tails: NDArray[np.int32], heads: NDArray[np.int32]) -> NDArray[np.int32]:
    """Give one number to the n-th listing from one node to another, and the n-th listing back."""
    low, high, is_back = np.minimum(tails, heads), np.maximum(tails, heads), tails > heads
    order = np.lexsort((is_back, high, low))
    pairs = low[order].astype(np.int64) << 32 | high[order]
    ways = 2 * pairs + is_back[order]
    groups = np.empty(len(order), np.int32)
    groups[order] = pairs.searchsorted(pairs) + np.arange(len(order)) - ways.searchsorted(ways)
    return groups
