"""Reads a problem of any type, sent whole or named by `ref`."""

from typing import Any

from engine.algorithm import Algorithm
from engine.errors import Invalid, quote, suggest, within
from engine.prepared import PREPARED
from engine.problem import Problem
from schemas import constraints, games, optimisation, paths, values
from schemas.library import Library
from schemas.stored import BuiltProblem, StoredProblems

SCHEMAS = {schema.kind: schema for family in (paths, games, optimisation, constraints) for schema in family.SCHEMAS}
STORED = StoredProblems(SCHEMAS)


def types_searched_by(algorithm: Algorithm) -> list[str]:
    return [kind for kind, schema in SCHEMAS.items() if algorithm.searches(kind, schema.interface)]


def read_problem(document: Any, library: Library) -> Problem:
    problem = _read_unlinked(document, library)
    SCHEMAS[problem.kind].link(problem, lambda other: read_problem(other, library))
    return problem


def _read_unlinked(document: Any, library: Library) -> Problem:
    if "ref" in values.mapping(document):
        return _read_reference(document, library)
    problem = _build(document, whole=True)
    return _with_warnings(problem.schema.pose(problem.built, problem.query), problem)


def check_storable(document: Any) -> BuiltProblem:
    """Check a problem that is about to be stored, with or without its start and goal."""
    problem = _build(values.mapping(document), whole=False)
    problem.schema.check_stored_query(problem.built, problem.query)
    return problem


def share_stored(ref: str, problem: BuiltProblem) -> None:
    """Keep what `check_storable` built, so that the first query need not build it again."""
    STORED.add(ref, problem)


def _build(document: dict[str, Any], *, whole: bool) -> BuiltProblem:
    kind = document.get("type")
    if kind is None:
        raise Invalid(f"A problem needs a type: one of {', '.join(SCHEMAS)}.", "type")
    if not isinstance(kind, str) or kind not in SCHEMAS:
        raise Invalid(f"There is no problem type {quote(kind)}. {suggest(kind, SCHEMAS)}", "type")
    schema = SCHEMAS[kind]
    if schema.slow_to_build:
        PREPARED.before_making()
    sent = {name: value for name, value in document.items() if name != "type"}
    fields = schema.check(sent, partial=() if whole else schema.query_fields)
    query = {name: fields.pop(name) for name in schema.query_fields if name in fields}
    return BuiltProblem(schema, schema.build(fields), query, {name: sent[name] for name in query if name in sent})


def _read_reference(document: dict[str, Any], library: Library) -> Problem:
    def missing() -> Invalid:
        return Invalid(f"There is no stored problem {quote(ref)}. POST it to /v1/problems to get its id.")

    def read() -> dict[str, Any]:
        if (stored_document := library.read_problem(ref)) is None:
            raise missing()
        return values.mapping(stored_document)

    def build() -> BuiltProblem:
        return _build(read(), whole=False)

    with within("ref"):
        ref = values.text(document["ref"])
        # Asked every time: what was built is shared between callers, and outlives a delete.
        if not library.has_problem(ref):
            raise missing()
        stored = STORED.get(ref, build)
    schema = stored.schema
    sent = {name: value for name, value in values.without_nulls(document).items() if name != "ref"}
    if sent.pop("type", None) not in (None, schema.kind):
        raise Invalid(f"The stored problem is of type {schema.kind}.", "type")
    for name in sent:
        if name not in (allowed := (*schema.query_fields, *schema.replaceable)):
            listed = ", ".join(allowed) or "nothing"
            raise Invalid(f"A stored {schema.kind} takes {listed} beside its ref, not {quote(name)}.", name)
    if not sent.keys().isdisjoint(schema.replaceable):
        with within("ref"):
            stored_document = read()
        return read_problem(_with_replacements(stored_document, sent, schema.replaceable), library)
    query = schema.merge_queries(stored.query, schema.check(sent, partial=schema.fields))
    for name in schema.query_fields:
        if name not in query and schema.fields[name].required:
            raise Invalid(f"The stored problem has no {name}, so the job must send one.", name)
    problem = STORED.pose(ref, stored, query, build)
    problem.ref = ref
    return _with_warnings(problem, stored)


def _with_replacements(stored: dict[str, Any], sent: dict[str, Any], replaceable: tuple[str, ...]) -> dict[str, Any]:
    """Entries keep their places, so that a constant that is worked out from a replaced one follows it."""
    document = stored | sent
    for field in sent.keys() & replaceable:
        own = stored.get(field) or {}
        with within(field):
            for name in values.mapping(sent[field]):
                if name not in own:
                    raise Invalid(f"The stored problem has no {quote(name)} to replace. {suggest(name, own)}", name)
        document[field] = own | sent[field]
    return document


def _with_warnings(problem: Problem, source: BuiltProblem) -> Problem:
    problem.warn(*getattr(source.built, "warnings", ()))
    return problem
