"""The playground, the OpenAPI document and its viewer. They need no key, and load nothing from another host."""

import functools
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path, PurePosixPath
from typing import Any

import flask
import orjson

from service import openapi
from service.api.replies import link
from service.api.routes import BLUEPRINTS

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; form-action 'self'; "
    "frame-ancestors 'none'"
)
VIEWER_POLICY = POLICY + "; style-src 'self' 'unsafe-inline'"  # Swagger UI styles its elements inline.
SWAGGER_FILES = ("swagger-ui-bundle.js", "swagger-ui.css")
# The system's own table differs from host to host, and a module served as another type does not load.
CONTENT_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}

blueprint = flask.Blueprint("pages", __name__)


@blueprint.get("/")
@blueprint.get("/playground/<path:name>")
def playground(name: str = "index.html") -> flask.Response:
    return _send("playground", name, POLICY)


@blueprint.get("/docs")
@blueprint.get("/docs/<name>")
def viewer(name: str = "index.html") -> flask.Response:
    return _send("viewer", name, VIEWER_POLICY)


@blueprint.get("/openapi.<any(yaml, json):form>")
def document(form: str) -> flask.Response:
    return _revalidated(flask.Response(_document(form, link("")), mimetype=f"application/{form}"))


@functools.lru_cache(maxsize=8)
def _document(form: str, prefix: str) -> str | bytes:
    whole = _whole_document() | ({"servers": [{"url": prefix}]} if prefix else {})
    return orjson.dumps(whole) if form == "json" else openapi.as_yaml(whole)


@functools.cache
def _whole_document() -> dict[str, Any]:
    """Made when first asked for, on an application of its own: one that is serving takes no more routes."""
    openapi.register(app := flask.Flask(__name__), BLUEPRINTS)
    return openapi.document(app)


@functools.cache
def _files() -> dict[str, Traversable]:
    """Only what is listed here is served, so no path that a caller sends ever reaches the file system."""
    swagger = Path(str(metadata.distribution("swagger-ui-py").locate_file("swagger_ui/static")))
    files: dict[str, Traversable] = {f"viewer/{name}": swagger / name for name in SWAGGER_FILES}
    pending = [(entry.name, entry) for entry in resources.files("service").iterdir()]
    pending = [(path, entry) for path, entry in pending if path in ("playground", "viewer")]
    for path, entry in pending:
        if entry.is_dir():
            pending += [(f"{path}/{inner.name}", inner) for inner in entry.iterdir()]
        elif PurePosixPath(path).suffix in CONTENT_TYPES:
            files[path] = entry
    return files


def _send(folder: str, name: str, policy: str) -> flask.Response:
    if (file := _files().get(f"{folder}/{name}")) is None:
        flask.abort(404)
    content = file.read_bytes()
    if name == "index.html" and flask.request.script_root:
        # The pages' links are relative, and the address may lack the slash after the prefix.
        content = content.replace(b"<head>", f'<head>\n    <base href="{link("/")}">'.encode(), 1)
    response = flask.Response(content, mimetype=CONTENT_TYPES[PurePosixPath(name).suffix])
    response.headers["Content-Security-Policy"] = policy
    return _revalidated(response)


def _revalidated(response: flask.Response) -> flask.Response:
    response.headers["Cache-Control"] = "no-cache"
    response.vary.add("X-Forwarded-Prefix")
    response.add_etag()
    response.make_conditional(flask.request)
    return response
