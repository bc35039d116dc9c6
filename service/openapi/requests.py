"""The schemas of what a caller sends, made from the very objects that check it."""

import inspect

from engine import registry
from schemas import base
from schemas.base import JsonSchema
from schemas.batches import BATCH_REQUEST
from schemas.jobs import JOB_REQUEST, BudgetSchema
from schemas.paths.agents import AGENT_REQUEST, STEP_REQUEST
from schemas.positions import POSITION_REQUEST
from schemas.problem_schema import ProblemSchema
from schemas.problems import SCHEMAS
from service.openapi.operations import ref

ALL_PARAMS = (
    "The parameters of all algorithms. Each takes only its own, which a schema such as `GamesMctsParams` lists."
)


def title(*words: str) -> str:
    return "".join(word.title().replace("_", "") for word in words)


def request_schemas() -> dict[str, JsonSchema]:
    params = {
        title(family, algorithm.name, "params"): {"description": f"`{algorithm.name}`: {algorithm.summary}"}
        | base.settings_schema(algorithm.params).json_schema()
        for family, algorithms in registry.FAMILIES.items()
        for algorithm in algorithms
    }
    job = _refined(
        JOB_REQUEST,
        problem={"oneOf": [ref("ProblemReference"), ref("Problem")]},
        algorithm={"type": "string", "enum": ["auto", *sorted({algorithm.name for algorithm in registry.ALGORITHMS})]},
        params=ref("Params"),
        budget=ref("Budget"),
        webhook={"type": "string", "format": "uri"},
    )
    return {
        "JobRequest": job,
        "BatchRequest": BATCH_REQUEST.json_schema(),
        "PositionRequest": _refined(POSITION_REQUEST, problem={"oneOf": [ref("ProblemReference"), ref("GameProblem")]}),
        "AgentRequest": AGENT_REQUEST.json_schema(),
        "AgentStep": STEP_REQUEST.json_schema(),
        "Budget": BudgetSchema().json_schema(),
        **_problem_schemas(),
        "ProblemReference": _reference(),
        "Params": {"anyOf": list(params.values()), "description": ALL_PARAMS},
        **params,
    }


def _refined(schema: base.Schema, **shapes: JsonSchema) -> JsonSchema:
    """Give exact shapes to the fields that `schema` leaves for others to check."""
    document = schema.json_schema()
    for name, shape in shapes.items():
        field = document["properties"][name]
        notes = {word: field[word] for word in ("description", "default") if word in field}
        document["properties"][name] = (shape if schema.fields[name].required else base.or_null(shape)) | notes
    return document


def _problem_schemas() -> dict[str, JsonSchema]:
    schemas: dict[str, JsonSchema] = {}
    whole, storable = {}, {}
    for kind, schema in SCHEMAS.items():
        whole[kind] = storable[kind] = title(kind, "problem")
        schemas[whole[kind]] = document = _problem(schema)
        required = [name for name in document["required"] if name not in schema.query_fields]
        # A graph requires no one field of its query, but generated clients know it by both names.
        if required != document["required"] or kind == "graph":
            storable[kind] = title("storable", kind, "problem")
            fields = {
                name: shape if name in required or name not in document["required"] else base.or_null(shape)
                for name, shape in document["properties"].items()
            }
            schemas[storable[kind]] = document | {"properties": fields, "required": required}
    return {"Problem": _by_type(whole), "StorableProblem": _by_type(storable), **schemas}


def _problem(schema: ProblemSchema) -> JsonSchema:
    document = schema.json_schema()
    return {
        "description": inspect.getdoc(schema),
        **document,
        "properties": {"type": {"type": "string", "const": schema.kind}, **document["properties"]},
        "required": ["type", *document.get("required", ())],
    }


def _by_type(names: dict[str, str]) -> JsonSchema:
    mapping = {kind: ref(name)["$ref"] for kind, name in names.items()}
    return {
        "oneOf": [ref(name) for name in names.values()],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }


def _reference() -> JsonSchema:
    shapes: dict[str, list[JsonSchema]] = {}
    for schema in SCHEMAS.values():
        for name in (*schema.query_fields, *schema.replaceable):
            shape = schema.json_schema(with_null=False)["properties"][name]
            if name not in schema.replaceable or shape not in shapes.get(name, ()):
                shapes.setdefault(name, []).append(shape)
    return {
        "description": "A stored problem, and the question to ask of it.",
        "type": "object",
        "properties": {
            "ref": {"type": "string", "description": "The id that POST /v1/problems gave."},
            "type": base.or_null({"type": "string", "enum": list(SCHEMAS)}),
            **{name: base.or_null({"anyOf": options}) for name, options in shapes.items()},
        },
        "required": ["ref"],
        "additionalProperties": False,
    }
