"""The places of a tour or a fleet that lie on a graph."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.algorithm import resolve
from engine.result import Result

if TYPE_CHECKING:
    from engine.paths.domains.graph.problem import GraphProblem


class RoadPlaces:
    """They are the `sources` of a query on the graph."""

    def __init__(self, query: "GraphProblem") -> None:
        self.query = query

    def costs(self) -> NDArray[np.float64]:
        """Return the cost of the cheapest path from each place to each other: infinity where there is none."""
        table: NDArray[np.float64] = resolve("engine.paths.roads.algorithms:travel_table")(self.query)
        return table

    def warnings(self) -> tuple[str, ...]:
        self.query.find_nodes()
        return self.query.warnings

    def concluded(self, result: Result) -> Result:
        """Add the node of each place that was given by x and y."""
        return replace(result, answer=self.query.concluded(result, final=True).answer)
