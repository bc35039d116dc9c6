"""/v1/positions"""

import flask

from service.backend import backend
from service.openapi.operations import Answer, Routes
from service.replies import reply

blueprint = Routes("positions", "A game's rules, for an application that has none of its own.")


@blueprint.operation("POST /v1/positions", Answer(200, "The position.", "Position"), body="PositionRequest")
def describe_position() -> flask.Response:
    """Say who is to move, and how they may

    This never waits behind searches.
    """
    return reply(backend().check("position"))
