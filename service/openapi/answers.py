"""The schemas of what a caller gets. They leave room for fields that later releases add."""

from collections.abc import Collection

from engine.budget import STOP_REASONS
from engine.registry import FAMILIES
from engine.result import Outcome
from schemas.base import MOST_FINDINGS, JsonSchema, array_of, or_null
from schemas.jobs import CLOCK_FIELDS
from schemas.positions import GAMES_ANSWER, POSITION_ANSWER
from schemas.problems import SCHEMAS
from service.openapi.operations import ref
from service.openapi.requests import title
from workers.store.connection import PRIORITIES
from workers.store.records import STATUSES


def record(optional: Collection[str] = (), /, **properties: JsonSchema) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
    }


def value(kind: str, description: str = "", *, nullable: bool = False, **more: object) -> JsonSchema:
    return {"type": [kind, "null"] if nullable else kind, **more} | (
        {"description": description} if description else {}
    )


def maybe(name: str, description: str) -> JsonSchema:
    return or_null(ref(name)) | {"description": description}


def moment(description: str, *, nullable: bool = True) -> JsonSchema:
    return value("string", description, nullable=nullable, format="date-time")


ALL_RESULTS = "The fields of all problem types. Each has only its own, which a schema such as `GraphResult` lists."
TEXT = value("string")
OUTCOME = value(
    "string",
    "`optimal`: proven best. `feasible`: valid, not proven best. `infeasible`: proven that none exists. "
    "`unknown`: none found, nothing proven.",
    enum=[outcome.value for outcome in Outcome],
)

JOB = record(
    id=TEXT,
    status=value("string", "Running out of budget, or finding no solution, is `succeeded`.", enum=list(STATUSES)),
    algorithm=value("string", "The one that runs; never `auto`."),
    params=value(
        "object", "With defaults filled in. Null leaves a choice to the algorithm.", additionalProperties=True
    ),
    budget=record(
        ["deadline_ms", *CLOCK_FIELDS],
        time_ms=value("integer"),
        deadline_ms=value("integer"),
        nodes=value("integer", nullable=True),
        depth=value("integer", nullable=True),
        memory_mb=value("integer"),
        threads=value("integer"),
        **{name: value("integer") for name in CLOCK_FIELDS},
    ),
    seed=value("integer"),
    priority=value("string", enum=list(PRIORITIES)),
    metadata=value("object", "As it was sent.", nullable=True, additionalProperties=True),
    attempts=value("integer", "How often it has been started."),
    created_at=moment("When it was accepted.", nullable=False),
    started_at=moment("When its latest attempt began."),
    finished_at=moment("When it ended."),
    expires_at=moment("When it will be forgotten."),
    result=maybe("Result", "The best answer so far."),
    stats=maybe("Stats", "What the search has counted."),
    warnings=array_of(TEXT),
    error=maybe("Error", "Why it failed."),
)

STATS = record(
    ["paused_ms"],
    stop_reason=value(
        "string",
        "Null while it runs. `deadline` if it was cancelled because it could not start in time.",
        nullable=True,
        enum=[*STOP_REASONS, "deadline", None],
    ),
    nodes=value("integer", "States expanded, positions visited, simulations, candidates or assignments."),
    depth=value("integer", "The deepest that it went."),
    search_ms=value("number", "What the time budget covers."),
    load_ms=value("number", "Reading and preparing the problem."),
    queue_ms=value("number", "From acceptance to the start of the latest attempt."),
    paused_ms=value("number", "How long urgent jobs have paused it, if they have. No other time counts this."),
) | {"additionalProperties": True, "description": "An algorithm adds what else it counts."}

FINDING = record(
    ["parameter"],
    pointer=value("string", "A JSON pointer into the body as it was sent."),
    detail=value("string", "What is wrong there, and what would be right."),
    parameter=value("string", "The query parameter or header at fault, if it is not the body."),
)

ERROR = record(
    ["errors", "moves", "solution"],
    type=TEXT,
    title=TEXT,
    status=value("integer"),
    detail=TEXT,
    errors=array_of(FINDING) | {"maxItems": MOST_FINDINGS},
    moves=array_of(TEXT) | {"description": "If your rules went wrong: the moves that show it."},
    solution={"description": "If your objective or constraints went wrong: the values that show it."},
) | {"description": "A problem document (RFC 9457)."}

ALGORITHM = record(
    name=TEXT,
    family=value("string", enum=list(FAMILIES)),
    problems=array_of(TEXT) | {"description": "The types of problem that it searches."},
    summary=TEXT,
    guarantee=TEXT,
    needs=array_of(TEXT) | {"description": "What else it asks of a problem."},
    citation=TEXT,
    params=value("object", "The JSON Schema of its `params`.", additionalProperties=True),
)

KEPT = {"bytes": value("integer", "Its size."), "created_at": moment("When it was first stored.", nullable=False)}

MODEL = record(
    id=TEXT,
    kind=value("string", "Which kind of network it is."),
    game=value("string", "The game that it belongs to."),
    games=value("integer", "How many it has learnt from."),
    parameters=value("integer", "How many weights it has."),
    format=value("integer", "The version of its file's format."),
    **KEPT,
)

AGENT_ANSWER = record(
    action={"type": ["string", "integer", "null"], "description": "One of those offered; null unless `exploring`."},
    status=value("string", enum=["exploring", "arrived", "exhausted"]),
)

AGENT = record(
    id=TEXT,
    algorithm=TEXT,
    **AGENT_ANSWER["properties"],
    next_step=value("integer", "The `step` that it waits for."),
    states=value("integer", "How many it has been in."),
    untried=value("integer", "Their actions whose results it has not seen."),
    created_at=moment("When it was made.", nullable=False),
    expires_at=moment("When it will be forgotten, unless it takes a step.", nullable=False),
)


def answer_schemas() -> dict[str, JsonSchema]:
    results = {
        title(kind, "result"): record(schema.result_fields, outcome=ref("Outcome"), **schema.result_fields)
        for kind, schema in SCHEMAS.items()
    }
    return {
        "Job": JOB,
        "JobPage": record(jobs=array_of(ref("Job")), next=value("string", "The next page's cursor.", nullable=True)),
        "Batch": record(id=TEXT, done=value("boolean", "Whether every job has ended."), jobs=array_of(ref("Job"))),
        "Outcome": OUTCOME,
        "Result": {"anyOf": list(results.values()), "description": ALL_RESULTS},
        **results,
        "Stats": STATS,
        "Error": ERROR,
        "Position": POSITION_ANSWER,
        "StoredProblem": record(id=TEXT, type=value("string", enum=list(SCHEMAS)), **KEPT),
        "StoredProblems": record(problems=array_of(ref("StoredProblem"))),
        "Agent": AGENT,
        "AgentAnswer": AGENT_ANSWER,
        "Model": MODEL,
        "Models": record(models=array_of(ref("Model"))),
        "Algorithms": record(algorithms=array_of(ALGORITHM)),
        "Games": GAMES_ANSWER,
        "Examples": record(examples=array_of(record(name=TEXT, summary=TEXT, request=ref("JobRequest")))),
        "Health": record(status=value("string", const="ok")),
    }
