"""What the routes of stored problems and of models have in common."""

import contextlib
import tempfile
from typing import Any

import flask
import orjson

from service.api.access import owner
from service.api.replies import no_content, reply
from service.api.state import state
from service.errors import Refusal, not_found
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
    """Copy the content out of Redis first, so that a delete meanwhile gives 404 and never half an answer."""
    size = describe(kind, id)["bytes"]
    with contextlib.ExitStack() as stack:
        copy = stack.enter_context(tempfile.SpooledTemporaryFile(blobs.CHUNK_BYTES))
        try:
            for chunk in blobs.chunks(state().store, id):
                copy.write(chunk)
        except KeyError:
            raise not_found(NOUNS[kind], id) from None
        except OSError as error:
            raise Refusal(503, f"The {NOUNS[kind]} could not be kept while it is sent: {error.strerror}.") from None
        copy.seek(0)
        content = iter(lambda: copy.read(blobs.CHUNK_BYTES), b"")
        response = flask.Response(content, content_type=content_type, headers={"Content-Length": size})
        response.call_on_close(stack.pop_all().close)
    return response


def delete(kind: Kind, id: str) -> flask.Response:
    if not _index(kind).remove(id):
        raise not_found(NOUNS[kind], id)
    return no_content()
