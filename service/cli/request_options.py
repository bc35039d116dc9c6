"""Options that take a request's own settings, such as `--param weight=1.5`."""

from collections.abc import Iterable
from typing import Any

import click
import orjson


def read_settings(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    return parse_settings(pairs)


def parse_settings(pairs: Iterable[str]) -> dict[str, Any]:
    """Read NAME=VALUE pairs. A value is JSON where it can be, and text otherwise."""
    settings = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"Expected NAME=VALUE, not {pair!r}.")
        try:
            settings[name] = orjson.loads(value)
        except orjson.JSONDecodeError:
            settings[name] = value
    return settings


def override(document: dict[str, Any], field: str, settings: dict[str, Any]) -> None:
    """Put the settings that were given into an object of the request. One of the wrong type is left to be refused."""
    given = {name: value for name, value in settings.items() if value is not None}
    present = {} if document.get(field) is None else document[field]
    if given and isinstance(present, dict):
        document[field] = present | given
