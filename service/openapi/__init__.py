"""The OpenAPI document, made by flask-smorest from the routes and by a plugin from the schemas."""

from collections.abc import Iterable
from importlib import metadata
from typing import Any

import flask
import flask_smorest
import orjson
import yaml

from service.openapi.operations import Routes

DESCRIPTION = (
    "Search as a service. POST a graph, a game, an optimisation or a constraint problem to `/v1/jobs`, and a worker "
    "searches it within your budget. A body is read as JSON whatever its `Content-Type`, and may be sent with "
    "`Content-Encoding: gzip`. An optional field that is null counts as left out, unless its description gives null "
    "a meaning."
)


class Api(flask_smorest.Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None

    def _register_error_handlers(self) -> None:
        """Errors are problem documents, which the application makes itself."""

    def _register_responses(self) -> None:
        """The plugin describes them."""


def register(app: flask.Flask, blueprints: Iterable[Routes]) -> None:
    """Add the routes to the application and to its document."""
    from service.openapi.components import ComponentsPlugin  # It brings in every problem type.

    options = {
        "title": "deepen",
        "version": metadata.version("deepen"),
        "openapi_version": "3.1.0",
        "info": {"description": DESCRIPTION},
        "extra_plugins": [ComponentsPlugin()],
    }
    app.extensions["api"] = api = Api(app, spec_kwargs=options)
    for blueprint in blueprints:
        api.register_blueprint(blueprint)


def document(app: flask.Flask) -> dict[str, Any]:
    # Through JSON, so that YAML meets only plain types and no object twice.
    parts = orjson.loads(orjson.dumps(app.extensions["api"].spec.to_dict(), option=orjson.OPT_NON_STR_KEYS))
    return {name: parts[name] for name in ("openapi", "info", "tags", "paths", "webhooks", "components")}


def to_yaml(app: flask.Flask) -> str:
    return as_yaml(document(app))


def as_yaml(whole: dict[str, Any]) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return yaml.dump(whole, Dumper=dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
