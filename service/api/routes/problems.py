"""/v1/problems"""

import flask

from service.api import stored
from service.openapi.operations import Answer, Routes

blueprint = Routes("problems", "Send a large problem once, and then ask it many questions.")


@blueprint.operation(
    "POST /v1/problems", Answer(201, "Its id, on a repeat too.", "StoredProblem", location=True), body="StorableProblem"
)
def store_problem() -> flask.Response:
    """Store a problem

    With or without its start and goal. The same content gets the same id, and a job then sends `{"ref": ID}`.
    """
    return stored.add("problems")


@blueprint.operation("GET /v1/problems", Answer(200, "Newest first.", "StoredProblems"))
def list_problems() -> flask.Response:
    """List your stored problems"""
    return stored.listing("problems")


@blueprint.operation("GET /v1/problems/<id>", Answer(200, "The problem, as it was stored.", "StorableProblem"))
def get_problem(id: str) -> flask.Response:
    """Fetch a stored problem"""
    return stored.download("problems", id, "application/json")


@blueprint.operation("DELETE /v1/problems/<id>", Answer(204, "It is gone."))
def delete_problem(id: str) -> flask.Response:
    """Delete a stored problem

    Jobs that have already been accepted still run.
    """
    return stored.delete("problems", id)
