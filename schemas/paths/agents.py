"""What a caller tells an online agent."""

from typing import Any

import orjson

from engine.errors import Invalid, quote
from engine.paths.algorithms.online import AGENTS, Percept
from schemas import base, values
from schemas.base import array_of
from schemas.paths.graph.nodes import DEEPEST_ID, NODE, read_id

LONGEST_STATE_BYTES = 1_000
LONGEST_ACTION = 200
MOST_ACTIONS = 1_000
NAME = {"type": ["string", "integer"]}


def _read_name(value: Any) -> str | int:
    if type(value) not in (str, int) and not (type(value) is float and value.is_integer()):
        raise Invalid(f"Expected a string or an integer, not {quote(value)}.")
    name = read_id(value)
    assert not isinstance(name, tuple)
    return name


def _read_state(value: Any) -> str:
    """Return the state as JSON, so that `1` and `"1"` differ, but `1` and `1.0` do not."""

    def read(part: Any, depth: int) -> Any:
        if isinstance(part, list) and depth < DEEPEST_ID:
            return values.each(part, lambda item: read(item, depth + 1))
        return part if depth and type(part) is float and 0 < part % 1 < 1 else _read_name(part)

    text = orjson.dumps(read(value, 0))
    if len(text) > LONGEST_STATE_BYTES:
        raise Invalid(
            f"A state may take {LONGEST_STATE_BYTES:,} bytes, and this takes {len(text):,}. Send a hash of it."
        )
    return text.decode()


def _read_actions(value: Any) -> list[str | int]:
    if len(values.sequence(value)) > MOST_ACTIONS:
        raise Invalid(f"A state may have {MOST_ACTIONS:,} actions, and this has {len(value):,}.")
    actions = values.each(value, _read_name)
    seen: set[str | int] = set()
    for at, action in enumerate(actions):
        if len(str(action)) > LONGEST_ACTION:
            raise Invalid(f"An action may have {LONGEST_ACTION} characters, and this has {len(str(action)):,}.", at)
        if action in seen:
            raise Invalid(f"The action {quote(action)} is listed twice.", at)
        seen.add(action)
    return actions


class AgentSchema(base.Schema):
    algorithm = base.choice("How the agent explores.", list(AGENTS), required=True)


class PerceptSchema(base.Schema):
    step = base.integer("Counts from 0. Sending the latest again returns the same answer.", required=True)
    state = base.Field(
        "Where the agent stands: the same value each time it is there.",
        NODE,
        _read_state,
        required=True,
    )
    actions = base.Field("What it can do there, in the order to try. A goal needs none.", array_of(NAME), _read_actions)
    goal = base.boolean("Whether this state is a goal.", default=False)
    cost = base.number("The cost of the last action.", 0, default=1)
    estimate = base.number("A guess at the cost from here to a goal, which `lrta_star` follows.", 0, default=0)


AGENT_REQUEST, STEP_REQUEST = AgentSchema(), PerceptSchema()


def read_step(document: Any) -> tuple[int, Percept]:
    fields = STEP_REQUEST.check(document)
    if "actions" not in fields and not fields["goal"]:
        raise Invalid("A state that is no goal needs its actions: an empty list, if there are none.", "actions")
    percept = Percept(fields["state"], fields.get("actions", []), fields["goal"], fields["cost"], fields["estimate"])
    return fields["step"], percept
