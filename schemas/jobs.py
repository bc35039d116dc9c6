"""Reads a job request into a task for the engine."""

import dataclasses
import os
import secrets
from dataclasses import dataclass
from typing import Any

import orjson

from engine import registry
from engine.algorithm import Algorithm, resolve
from engine.cache import CACHE
from engine.errors import Invalid, quote, suggest, within
from engine.limits import DEFAULT_MEMORY_MB, DEFAULT_TIME_MS, DEFAULT_TIME_MS_WHEN_COUNTED, Limits
from engine.problem import Problem
from engine.task import Task
from schemas import base, values
from schemas.library import Library
from schemas.problems import read_problem

PRIORITIES = ("high", "normal", "low")
MAX_METADATA_BYTES = 4096


@dataclass(frozen=True)
class Ceilings:
    """The largest budget that a service grants."""

    time_ms: int = 3_600_000
    memory_mb: int = 4_096
    threads: int = os.cpu_count() or 1


class BudgetSchema(base.Schema):
    time_ms = base.integer("Milliseconds of search. Default 1,000, or 60,000 when `nodes` or `depth` is given.", 1)
    nodes = base.integer("States expanded, positions visited, simulations, candidates or assignments.", 1)
    depth = base.integer("Steps or moves to look ahead.", 1)
    memory_mb = base.integer("The search's peak above the idle process. Default 1,024.", 1)
    threads = base.integer("Threads, for the algorithms that can use several.", 1, default=1)


def _read_metadata(value: Any) -> dict[str, Any]:
    try:
        size = len(orjson.dumps(values.mapping(value)))
    except TypeError as error:
        raise Invalid(f"This metadata cannot be kept: {error}.") from None
    if size > MAX_METADATA_BYTES:
        raise Invalid(f"Metadata may take {MAX_METADATA_BYTES:,} bytes as JSON, and this takes {size:,}.")
    return dict(value)


class JobRequestSchema(base.Schema):
    problem = base.mapping('A problem, or {"ref": ID} for a stored one.', required=True)
    algorithm = base.text("`auto` picks the best one for the problem.", default="auto")
    params = base.mapping("The algorithm's own settings.", default=dict)
    budget = base.nested("The first limit reached stops the search.", BudgetSchema(), default=dict)
    seed = base.integer("Drawn at random and reported when left out.")
    priority = base.choice("Which jobs a worker takes first.", PRIORITIES, default="normal")
    webhook = base.text("A URL that is sent the finished job.")
    metadata = base.Field("Any object up to 4 kB, returned as it came.", {"type": "object"}, _read_metadata)


JOB_REQUEST = JobRequestSchema()


@dataclass(frozen=True)
class JobRequest:
    task: Task
    params: dict[str, Any]  # As a job shows them: with defaults, and a model as its id.
    priority: str
    webhook: str | None
    metadata: dict[str, Any] | None

    def settled(self) -> dict[str, Any]:
        """Return the choices that were left open. With the problem, they make a request for this very task."""
        return {
            "algorithm": self.task.algorithm.name,
            "params": self.params,
            "budget": dataclasses.asdict(self.task.limits),
            "seed": self.task.seed,
        }


def read_job(document: Any, library: Library, ceilings: Ceilings | None = None) -> JobRequest:
    """Check a request whole, or raise `Invalid`. Without `ceilings`, any budget is granted."""
    fields = JOB_REQUEST.check(document)
    with within("budget"):
        limits = _limits(fields["budget"], ceilings)
    with within("problem"):
        problem = read_problem(fields["problem"], library)
        problem.check_searchable()
    with within("algorithm"):
        name = fields["algorithm"]
        algorithm = registry.find(
            problem.choose_algorithm(fields["params"], limits) if name == "auto" else name, problem
        )
    with within("params"):
        shown = _check_params(algorithm, fields["params"])
        params = _load_params(algorithm, shown, problem, library)
    if algorithm.check:
        algorithm.check(problem, params, limits)
    seed = fields["seed"] if "seed" in fields else secrets.randbits(31)
    task = Task(problem, algorithm, params, limits, seed)
    return JobRequest(task, shown, fields["priority"], fields.get("webhook"), fields.get("metadata"))


def _limits(sent: dict[str, int], ceilings: Ceilings | None) -> Limits:
    counted = "nodes" in sent or "depth" in sent
    budget = {"time_ms": DEFAULT_TIME_MS_WHEN_COUNTED if counted else DEFAULT_TIME_MS, "memory_mb": DEFAULT_MEMORY_MB}
    budget |= sent
    for name, ceiling in vars(ceilings).items() if ceilings else ():
        if sent.get(name, 0) > ceiling:
            raise Invalid(f"This service grants at most {ceiling:,}, not {sent[name]:,}.", name)
        budget[name] = min(budget.get(name, 1), ceiling)
    return Limits(**budget)


def _check_params(algorithm: Algorithm, sent: dict[str, Any]) -> dict[str, Any]:
    schema = base.settings_schema(algorithm.params)
    for name in sent:
        if name not in schema.fields:
            hint = suggest(name, schema.fields) if schema.fields else "It takes none."
            raise Invalid(f"{algorithm.name} has no parameter {quote(name)}. {hint}", name)
    return schema.check(sent)


def _load_params(algorithm: Algorithm, shown: dict[str, Any], problem: Problem, library: Library) -> dict[str, Any]:
    params = dict(shown)
    for param in algorithm.params:
        if params[param.name] is not None:
            with within(param.name):
                if param.kind == "model":
                    params[param.name] = _load_model(params[param.name], library)
                if param.check:
                    param.check(problem, params[param.name])
    return params


def _load_model(model_id: str, library: Library) -> Any:
    missing = Invalid(f"There is no model {quote(model_id)}. GET /v1/models lists yours.")

    def load() -> Any:
        if (file := library.read_model(model_id)) is None:
            raise missing
        return resolve("engine.learning.model_file:read_model")(file)

    if not library.has_model(model_id):
        raise missing
    return CACHE.get(("model", model_id), load)
