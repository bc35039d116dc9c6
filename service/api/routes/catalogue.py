"""/v1/algorithms, /v1/games and /v1/examples"""

import flask

from schemas import positions
from service import catalogue
from service.api.replies import reply
from service.openapi.operations import Answer, Routes

blueprint = Routes("catalogue", "What this service offers.")


@blueprint.operation("GET /v1/algorithms", Answer(200, "Every algorithm.", "Algorithms"))
def list_algorithms() -> flask.Response:
    """List the algorithms

    A name that serves several families of problems has an entry for each.
    """
    return reply(catalogue.list_algorithms())


@blueprint.operation("GET /v1/games", Answer(200, "Every built-in game.", "Games"))
def list_games() -> flask.Response:
    """List the built-in games"""
    return reply(positions.list_games())


@blueprint.operation("GET /v1/examples", Answer(200, "Requests that run as they are.", "Examples"))
def list_examples() -> flask.Response:
    """List example requests"""
    return reply(catalogue.list_examples())
