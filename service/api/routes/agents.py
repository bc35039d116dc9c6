"""/v1/agents"""

import flask

from schemas.paths.agents import AGENT_REQUEST, read_step
from service.api.access import owner
from service.api.bodies import small_json
from service.api.replies import no_content, reply
from service.api.state import state
from service.errors import Refusal, not_found
from service.openapi.operations import Answer, Routes
from workers.store.agents import Agents, WrongStep

blueprint = Routes("agents", "Search a world that only you can see, one step at a time.")


def _agents() -> Agents:
    return Agents(state().store, owner(), state().settings.job_ttl_s)


@blueprint.operation("POST /v1/agents", Answer(201, "The new agent.", "Agent", location=True), body="AgentRequest")
def create_agent() -> flask.Response:
    """Make an agent

    It knows nothing yet. It is forgotten once it has been idle for as long as a finished job is kept.
    """
    agent = _agents().create(AGENT_REQUEST.check(small_json())["algorithm"])
    return reply(agent, 201, f"/v1/agents/{agent['id']}")


@blueprint.operation(
    "POST /v1/agents/<id>/steps", Answer(200, "What to do next.", "AgentAnswer"), body="AgentStep", errors=[409]
)
def step_agent(id: str) -> flask.Response:
    """Say where the agent stands, and get its next action

    After `arrived` or `exhausted`, a further step begins a new walk with all that the agent has learnt.
    """
    step, percept = read_step(small_json())
    try:
        answer = _agents().step(id, step, percept)
    except WrongStep as wrong:
        detail = f"The next step is {wrong.expected}, not {step}. Only the latest may be sent again."
        raise Refusal(409, detail, errors=[{"pointer": "/step", "detail": detail}]) from None
    if answer is None:
        raise not_found("agent", id)
    return reply(answer)


@blueprint.operation("GET /v1/agents/<id>", Answer(200, "The agent.", "Agent"))
def get_agent(id: str) -> flask.Response:
    """Describe an agent"""
    if (agent := _agents().describe(id)) is None:
        raise not_found("agent", id)
    return reply(agent)


@blueprint.operation("DELETE /v1/agents/<id>", Answer(204, "It is gone."))
def delete_agent(id: str) -> flask.Response:
    """Delete an agent"""
    if not _agents().delete(id):
        raise not_found("agent", id)
    return no_content()
