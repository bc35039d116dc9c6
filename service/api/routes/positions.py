"""/v1/positions"""

import flask

from service.api.replies import reply
from service.api.state import state
from service.openapi.operations import Answer, Routes

blueprint = Routes("positions", "A game's rules, for an application that has none of its own.")


@blueprint.operation("POST /v1/positions", Answer(200, "The position.", "Position"), body="PositionRequest")
def describe_position() -> flask.Response:
    """Say who is to move, and how they may

    This never waits behind searches.
    """
    return reply(state().check("position"))
