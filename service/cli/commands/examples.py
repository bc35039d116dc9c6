"""`deepen examples`: lists the example requests, or prints one."""

import click
import orjson

from engine.errors import suggest
from service.cli.backends import backend_options, choose_backend
from service.cli.output.listing import print_table
from service.cli.terminal import CommandError, refusals_explained


@click.command()
@click.argument("name", required=False)
@backend_options
def examples(name: str | None, url: str | None, local: bool, api_key: str | None) -> None:
    """List the example requests, or print the one called NAME.

    To run one: deepen examples NAME | deepen solve
    """
    with refusals_explained():
        found = {example["name"]: example for example in choose_backend(url, local, api_key).examples()}
    if name is None:
        rows = [(name, example["request"]["problem"]["type"], example["summary"]) for name, example in found.items()]
        print_table(("example", "type", "summary"), sorted(rows, key=lambda row: row[1]))
    elif name in found:
        click.echo(orjson.dumps(found[name]["request"], option=orjson.OPT_INDENT_2))
    else:
        raise CommandError(f"There is no example {name!r}. {suggest(name, found)}")
