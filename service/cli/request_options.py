"""Options that take a request's own settings, such as `--param weight=1.5`."""

from collections.abc import Iterable
from typing import Any

import click
import orjson

from service.cli.backends import Command
from service.cli.readers import FORMATS


def file_options(command: Command) -> Command:
    """Add the options that say how to read a problem's file."""
    options = (
        click.option("--directed", is_flag=True, help="A graph's edges go one way."),
        click.option(
            "--format", "file_format", type=click.Choice(FORMATS), help="[default: by the name or the content]"
        ),
        click.option("--encoding", metavar="NAME", help="Such as cp1250.  [default: UTF-8, UTF-16 or cp1252]"),
        click.option(
            "--columns", metavar="FROM,TO[,WEIGHT]", help="A sheet's columns, by name or number. Or NAME,X,Y."
        ),
        click.option("--decimal", type=click.Choice([".", ","]), help="A CSV file's decimal mark."),
        click.option("--weight", metavar="NAME", help="The attribute that weighs a map's edges."),
    )
    for option in reversed(options):
        command = option(command)
    return command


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
