"""The places of a tour or a fleet on a graph."""

import numpy as np
from numpy.typing import NDArray

from engine.algorithm import resolve
from engine.paths.domains.graph.problem import GraphProblem
from engine.result import Result


class GraphPlaces:
    """The `RoadPlaces` that are the `sources` of a query. Only a worker imports the searches that measure them."""

    def __init__(self, query: GraphProblem) -> None:
        self.query = query

    def costs(self) -> NDArray[np.float64]:
        table: NDArray[np.float64] = resolve("engine.paths.roads.algorithms:travel_table")(self.query)
        return table

    def warnings(self) -> tuple[str, ...]:
        self.query.find_nodes()
        return self.query.warnings

    def concluded(self, result: Result) -> Result:
        return self.query.concluded(result, final=True)
