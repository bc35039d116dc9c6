"""What is kept of a stored problem between its queries, in the store of prepared things."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.prepared import PREPARED, Codec, Parts
from engine.problem import Problem
from schemas.problem_schema import IndexedSchema, ProblemSchema

PARTS_VERSION = 2
SMALLEST_SHARED_BYTES = 64 << 10  # A smaller problem is built about as fast as it could be fetched.


@dataclass(frozen=True)
class BuiltProblem:
    """A problem's lasting part, and the query that came with it, both checked and `as_sent`.

    With `index_only`, `built` is just the index of the lasting part, and the whole is an entry of its own.
    """

    schema: ProblemSchema
    built: Any
    query: dict[str, Any]
    as_sent: dict[str, Any]
    index_only: bool = False

    @property
    def nbytes(self) -> int:
        return getattr(self.built, "nbytes", 0)


class StoredProblems:
    """A large problem of an `IndexedSchema` is built once for a whole service, and only workers load all of it."""

    def __init__(self, schemas: Mapping[str, ProblemSchema]) -> None:
        self.schemas = schemas
        self.codec = Codec(self._pack, self._unpack, PARTS_VERSION)

    def add(self, ref: str, problem: BuiltProblem) -> None:
        """Keep what was built to check a problem, so that its first query need not build it again."""
        if not PREPARED.has(("problem", ref), self.codec):
            PREPARED.put(("problem", ref), _split(ref, problem), self.codec)

    def get(self, ref: str, build: Callable[[], BuiltProblem]) -> BuiltProblem:
        return PREPARED.get(("problem", ref), lambda: _split(ref, build()), self.codec)

    def pose(self, ref: str, stored: BuiltProblem, query: dict[str, Any], build: Callable[[], BuiltProblem]) -> Problem:
        schema = stored.schema
        if not (stored.index_only and isinstance(schema, IndexedSchema)):
            return schema.pose(stored.built, query)
        codec = _codec_of_whole(schema, stored.built)
        return schema.pose_by_index(
            stored.built, lambda: PREPARED.get(("whole", ref), lambda: build().built, codec), query
        )

    def _pack(self, problem: BuiltProblem) -> Parts | None:
        if not problem.index_only:
            return None
        return {"type": problem.schema.kind, "query": problem.as_sent, **problem.built.parts()}

    def _unpack(self, parts: Parts) -> BuiltProblem:
        schema, as_sent = self.schemas[parts.pop("type")], parts.pop("query")
        assert isinstance(schema, IndexedSchema)
        query = schema.check(as_sent, partial=schema.fields)
        return BuiltProblem(schema, schema.index_type.from_parts(parts), query, as_sent, index_only=True)


def _split(ref: str, problem: BuiltProblem) -> BuiltProblem:
    """Share the whole of a large problem, and return its index."""
    if not isinstance(problem.schema, IndexedSchema) or problem.nbytes < SMALLEST_SHARED_BYTES:
        return problem
    PREPARED.share(("whole", ref), problem.built, _codec_of_whole(problem.schema, problem.built.index))
    return replace(problem, built=problem.built.index, index_only=True)


def _codec_of_whole(schema: IndexedSchema, index: Any) -> Codec[Any]:
    return Codec(schema.whole_type.parts, lambda parts: schema.whole_type.from_parts(index, parts), PARTS_VERSION)
