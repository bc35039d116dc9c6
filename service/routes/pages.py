"""The playground, the OpenAPI document and its viewer. They need no key, and load nothing from another host."""

import functools
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path, PurePosixPath

import flask

from service import openapi

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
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


@blueprint.get("/openapi.yaml")
def document() -> flask.Response:
    return _revalidated(flask.Response(_document(), mimetype="application/yaml"))


@functools.cache
def _document() -> str:
    return openapi.to_yaml(flask.current_app)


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
    response = flask.Response(file.read_bytes(), mimetype=CONTENT_TYPES[PurePosixPath(name).suffix])
    response.headers["Content-Security-Policy"] = policy
    return _revalidated(response)


def _revalidated(response: flask.Response) -> flask.Response:
    response.headers["Cache-Control"] = "no-cache"
    response.add_etag()
    response.make_conditional(flask.request)
    return response
