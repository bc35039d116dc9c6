"""Writes openapi.yaml, or with `--release` the list of what later releases must keep."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import flask

from service import openapi
from service.api.routes import BLUEPRINTS

ROOT = Path(__file__).parent.parent
DOCUMENT = ROOT / "openapi.yaml"
RELEASED = ROOT / "tests/service/released_api.txt"


def described_app() -> flask.Flask:
    app = flask.Flask(__name__)
    openapi.register(app, BLUEPRINTS)
    return app


def promises(document: dict[str, Any]) -> dict[str, set[str]]:
    """Return what a caller may rely on: each route's parameters and statuses, each schema's fields and choices."""
    found = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if method != "parameters":
                parameters = {f"?{parameter['name']}" for parameter in operation.get("parameters", ())}
                found[f"{method.upper()} {path}"] = parameters | set(operation["responses"])
    return found | {name: set(_fields(schema, "")) for name, schema in document["components"]["schemas"].items()}


def _fields(schema: Any, path: str) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from (f"{path}={choice}" for choice in schema.get("enum", ()))
        for name, field in schema.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from _fields(field, f"{path}.{name}")
        for option in *schema.get("oneOf", ()), *schema.get("anyOf", ()), schema.get("items"), schema.get("then"):
            yield from _fields(option, path)


def read_released() -> dict[str, set[str]]:
    return {
        name: set(items.split())
        for name, _, items in (line.partition(":") for line in RELEASED.read_text().splitlines())
    }


if __name__ == "__main__":
    if sys.argv[1:] == ["--release"]:
        listed = promises(openapi.document(described_app()))
        RELEASED.write_text(
            "".join(" ".join([f"{name}:", *sorted(items)]) + "\n" for name, items in sorted(listed.items()))
        )
    else:
        DOCUMENT.write_text(openapi.to_yaml(described_app()), "utf-8")
