"""/v1/models"""

import flask

from service.api import stored
from service.api.replies import reply
from service.openapi.operations import Answer, Routes

FILE = {"type": "string", "format": "binary", "description": "A model file."}
FILE_TYPE = "application/octet-stream"

blueprint = Routes("models", "What `self_play` and `td_learning` have learnt.")


@blueprint.operation("GET /v1/models", Answer(200, "Newest first.", "Models"))
def list_models() -> flask.Response:
    """List your models"""
    return stored.listing("models")


@blueprint.operation(
    "POST /v1/models",
    Answer(201, "The model, on a repeat too.", "Model", location=True),
    body=FILE,
    body_type=FILE_TYPE,
)
def upload_model() -> flask.Response:
    """Upload a model

    The body is a file that was downloaded from this service or another. It keeps its id.
    """
    return stored.add("models")


@blueprint.operation("GET /v1/models/<id>", Answer(200, "The model.", "Model"))
def get_model(id: str) -> flask.Response:
    """Describe a model"""
    return reply(stored.describe("models", id))


@blueprint.operation("GET /v1/models/<id>/file", Answer(200, "The model's file.", FILE, FILE_TYPE))
def download_model(id: str) -> flask.Response:
    """Download a model"""
    response = stored.download("models", id, FILE_TYPE)
    response.headers["Content-Disposition"] = f'attachment; filename="{id}.npz"'
    return response


@blueprint.operation("DELETE /v1/models/<id>", Answer(204, "It is gone."))
def delete_model(id: str) -> flask.Response:
    """Delete a model

    Jobs that have already been accepted still run.
    """
    return stored.delete("models", id)
