"""Reads a job request into a task for the engine."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from engine import registry
from engine.algorithm import Algorithm, resolve
from engine.errors import Invalid, quote, within
from engine.games.entries import REVIEW
from engine.games.live.time_manager import maximum_ms
from engine.limits import DEFAULT_MEMORY_MB, DEFAULT_TIME_MS, DEFAULT_TIME_MS_WHEN_COUNTED, Limits
from engine.prepared import PREPARED
from engine.problem import Problem
from engine.task import Task
from schemas import base, values
from schemas.json_text import dumps
from schemas.library import Library
from schemas.problems import read_problem

PRIORITIES = ("high", "normal", "low")
MAX_METADATA_BYTES = 4096
LONGEST_SESSION_NAME = 128
CLOCK_FIELDS = ("clock_ms", "increment_ms", "moves_to_go")
LONGEST_CLOCK_MS = 10**12
LONGEST_DEADLINE_MS = 2**31 - 1
MOST_MEMORY_MB, MOST_THREADS = 2**31 - 1, 1_024  # Even with no `Ceilings`: the engine keeps them in C integers.


@dataclass(frozen=True)
class Ceilings:
    """The largest budget that a service grants."""

    time_ms: int
    memory_mb: int
    threads: int


class BudgetSchema(base.Schema):
    time_ms = base.integer("Milliseconds of search. Default 1,000, or 60,000 when `nodes` or `depth` is given.", 1)
    deadline_ms = base.integer(
        "The job ends within this time of being accepted, queue and loading included. `time_ms` defaults to it.",
        1,
        LONGEST_DEADLINE_MS,
    )
    nodes = base.integer("States expanded, positions visited, simulations, candidates or assignments.", 1)
    depth = base.integer("Steps or moves to look ahead.", 1)
    memory_mb = base.integer("The search's peak above the idle process. Default 1,024.", 1, MOST_MEMORY_MB)
    threads = base.integer("Threads, for the algorithms that can use several.", 1, MOST_THREADS, default=1)
    clock_ms = base.integer("Games: the mover's clock. deepen decides how much of it to use.", 1, LONGEST_CLOCK_MS)
    increment_ms = base.integer("Added to the clock after each move.", 0, LONGEST_CLOCK_MS)
    moves_to_go = base.integer("The mover's moves until the next time control, this one included.", 1)


def _read_session(value: Any) -> str:
    if not 1 <= len(values.text(value)) <= LONGEST_SESSION_NAME:
        raise Invalid(f"A session's name has 1 to {LONGEST_SESSION_NAME} characters, not {len(value):,}.")
    return str(value)


def _read_metadata(value: Any) -> dict[str, Any]:
    size = len(dumps(values.mapping(value)))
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
    session = base.Field(
        "Games: any name. A job whose moves continue those of the session's last one goes on from its tree or table.",
        {"type": "string", "minLength": 1, "maxLength": LONGEST_SESSION_NAME},
        _read_session,
    )


JOB_REQUEST = JobRequestSchema()


@dataclass(frozen=True)
class JobRequest:
    task: Task
    params: dict[str, Any]  # As a job shows them: with defaults, and a model as its id.
    priority: str
    webhook: str | None
    metadata: dict[str, Any] | None
    session: str | None = None

    def settled(self) -> dict[str, Any]:
        """Return the choices that were left open. With the problem, they make a request for this very task."""
        return {
            "algorithm": self.task.algorithm.name,
            "params": self.params,
            "budget": {
                name: value
                for name, value in vars(self.task.limits).items()
                if value is not None or name not in ("deadline_ms", *CLOCK_FIELDS)
            },
            "seed": self.task.seed,
        }


def read_job(document: Any, library: Library, ceilings: Ceilings | None = None) -> JobRequest:
    """Check a request whole, or raise `Invalid`. Without `ceilings`, any budget is granted."""
    fields = JOB_REQUEST.check(document)
    with within("budget"):
        limits = _limits(fields["budget"], ceilings)
    seed = fields["seed"] if "seed" in fields else secrets.randbits(31)
    task, shown = _read_task(fields, limits, seed, library)
    _check_live_play(task, fields)
    return JobRequest(
        task, shown, fields["priority"], fields.get("webhook"), fields.get("metadata"), fields.get("session")
    )


def _check_live_play(task: Task, fields: dict[str, Any]) -> None:
    if task.problem.kind != "game" and "session" in fields:
        raise Invalid(f"Only a game has sessions, and this is a {task.problem.kind} problem.", "session")
    if task.limits.clock_ms and (task.problem.kind != "game" or task.algorithm.learns):
        raise Invalid("A clock is for choosing a move in a game. Send time_ms instead.", "budget", "clock_ms")


def read_settled(problem: Any, settled: dict[str, Any], library: Library) -> Task:
    """Return the task of a request that `read_job` has accepted, from its problem and `JobRequest.settled`."""
    return _read_task({"problem": problem, **settled}, Limits(**settled["budget"]), settled["seed"], library)[0]


def _read_task(fields: dict[str, Any], limits: Limits, seed: int, library: Library) -> tuple[Task, dict[str, Any]]:
    """Also returns the params as a job shows them."""
    name, sent = fields["algorithm"], values.without_nulls(fields["params"])
    with within("problem"):
        problem = read_problem(fields["problem"], library)
        if name != REVIEW.name:  # It conceals each position of the game in turn, from the player who moved there.
            problem.check_searchable()
    with within("params", "model"):
        has_model = name == "auto" and isinstance(sent.get("model"), str) and library.has_model(sent["model"])
        loaded = {"model": _load_model(sent["model"], library)} if has_model else {}
    with within("algorithm"):
        algorithm = registry.choose(problem, sent | loaded, limits) if name == "auto" else registry.find(name, problem)
    if name == "auto":
        sent = {**algorithm.auto_params(problem, sent, limits), **sent}
    with within("params"):
        shown = base.check_settings(algorithm.params, sent, algorithm.name, "parameter")
        params = _load_params(algorithm, shown, problem, library)
    if algorithm.check:
        algorithm.check(problem, params, limits)
    return Task(problem, algorithm, params, limits, seed), shown


def _limits(sent: dict[str, int], ceilings: Ceilings | None) -> Limits:
    counted = "nodes" in sent or "depth" in sent
    budget = {"time_ms": DEFAULT_TIME_MS_WHEN_COUNTED if counted else DEFAULT_TIME_MS, "memory_mb": DEFAULT_MEMORY_MB}
    if "clock_ms" in sent:
        budget["time_ms"] = sent["clock_ms"]
    elif stray := next((name for name in CLOCK_FIELDS if name in sent), None):
        raise Invalid(f"{stray} describes a clock, so it needs clock_ms.", stray)
    budget["time_ms"] = sent.get("deadline_ms", budget["time_ms"])
    budget |= sent
    for name, ceiling in vars(ceilings).items() if ceilings else ():
        if sent.get(name, 0) > ceiling:
            raise Invalid(f"This service grants at most {ceiling:,}, not {sent[name]:,}.", name)
        budget[name] = min(budget.get(name, 1), ceiling)
    limits = Limits(**budget)
    return replace(limits, time_ms=min(limits.time_ms, maximum_ms(limits))) if limits.clock_ms else limits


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
    return PREPARED.get(("model", model_id), load)
