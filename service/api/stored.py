"""What the routes of stored problems and of models have in common."""

from typing import Any

import flask
import orjson

from service.api.access import owner
from service.api.replies import no_content, reply
from service.api.state import state
from service.errors import not_found
from workers.store import blobs
from workers.store.indexes import Index, Kind

NOUNS = {"problems": "stored problem", "models": "model"}


def _index(kind: Kind) -> Index:
    return Index(state().store, kind, owner())


def describe(kind: Kind, id: str) -> dict[str, Any]:
    if (description := _index(kind).describe(id)) is None:
        raise not_found(NOUNS[kind], id)
    return description


def add(kind: Kind) -> flask.Response:
    id = orjson.loads(state().check("problem" if kind == "problems" else "model"))
    return reply(describe(kind, id), 201, location=f"/v1/{kind}/{id}")


def listing(kind: Kind) -> flask.Response:
    return reply({kind: _index(kind).describe_all()})


def download(kind: Kind, id: str, content_type: str) -> flask.Response:
    """Pass the content on a chunk at a time. If it is deleted meanwhile, the response falls short of its length."""
    size = describe(kind, id)["bytes"]
    return flask.Response(blobs.chunks(state().store, id), content_type=content_type, headers={"Content-Length": size})


def delete(kind: Kind, id: str) -> flask.Response:
    if not _index(kind).remove(id):
        raise not_found(NOUNS[kind], id)
    return no_content()
