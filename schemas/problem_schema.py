"""What each type of problem supplies."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from engine.problem import Problem
from schemas.base import JsonSchema, Schema


class ProblemSchema(Schema):
    """The fields of one problem type, bar `type`. The subclass's docstring describes the type in the OpenAPI document.

    A problem is read in two steps, so that a stored one is built once and then asked many questions: `build` makes the
    lasting part, which no query changes (a graph, compiled rules), and `pose` adds one job's `query_fields` (a start,
    some moves). Both raise `Invalid`, placed from the problem's root.
    """

    kind: ClassVar[str]
    interface: ClassVar[str | None] = None  # `Problem.interface`, to list the algorithms without a problem at hand.
    query_fields: ClassVar[tuple[str, ...]] = ()
    replaceable: ClassVar[tuple[str, ...]] = ()  # Objects of which a job may replace entries, in a stored problem.
    slow_to_build: ClassVar[bool] = False  # Whether even a small document may take long, so that others go first.
    result_fields: ClassVar[Mapping[str, JsonSchema]]  # What its results may hold beside `outcome`.

    def build(self, fields: dict[str, Any]) -> Any:
        """Make the lasting part from the checked fields, less the query's.

        Its `nbytes` counts against the cache, and its `warnings`, if it has any, go to every job that uses it.
        """
        raise NotImplementedError

    def pose(self, built: Any, query: dict[str, Any]) -> Problem:
        """Make one job's problem, without changing `built` and in time that does not grow with it."""
        raise NotImplementedError

    def link(self, problem: Any, read_problem: Callable[[Any], Problem]) -> None:
        """Give a posed problem the others that it names, such as a map. Each job reads them anew: they may be gone."""

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        """Combine the query that was stored with a problem and the one that a job sent."""
        return stored | sent

    def check_stored_query(self, built: Any, query: dict[str, Any]) -> None:
        """Check the query that is being stored with a problem. A type whose query may be incomplete overrides this."""
        self.pose(built, query)


class IndexedSchema(ProblemSchema):
    """A type whose lasting part may be very large, but has a small `index` that is enough to check a query.

    Both have `parts()` for the store of prepared things. They are restored by `index_type.from_parts(parts)` and
    `whole_type.from_parts(index, parts)`.
    """

    index_type: ClassVar[Any]
    whole_type: ClassVar[Any]

    def pose(self, built: Any, query: dict[str, Any]) -> Problem:
        return self.pose_by_index(built.index, lambda: built, query)

    def pose_by_index(self, index: Any, load: Callable[[], Any], query: dict[str, Any]) -> Problem:
        """`load` gives the whole, and is for the problem to call when its search is prepared."""
        raise NotImplementedError
