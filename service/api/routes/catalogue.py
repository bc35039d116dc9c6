"""/v1/algorithms, /v1/games and /v1/examples"""

import pkgutil

import flask

from service.api.replies import reply
from service.openapi.operations import Answer, Routes

blueprint = Routes("catalogue", "What this service offers.")


def _listing(name: str) -> flask.Response:
    """The catalogue is imported when first asked for: it brings in every problem type, which only validators need."""
    return reply(pkgutil.resolve_name(f"service.catalogue:{name}")())


@blueprint.operation("GET /v1/algorithms", Answer(200, "Every algorithm.", "Algorithms"))
def list_algorithms() -> flask.Response:
    """List the algorithms

    A name that serves several families of problems has an entry for each.
    """
    return _listing("list_algorithms")


@blueprint.operation("GET /v1/games", Answer(200, "Every built-in game.", "Games"))
def list_games() -> flask.Response:
    """List the built-in games"""
    return _listing("list_games")


@blueprint.operation("GET /v1/examples", Answer(200, "Requests that run as they are.", "Examples"))
def list_examples() -> flask.Response:
    """List example requests"""
    return _listing("list_examples")
