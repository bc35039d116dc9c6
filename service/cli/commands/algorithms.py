"""`deepen algorithms`: lists the algorithms, or describes one."""

import click
import orjson

from deepen_client.documents import Json
from engine.errors import suggest
from service.cli.backends import backend_options, choose_backend
from service.cli.output.listing import print_table
from service.cli.output.report import spell
from service.cli.terminal import CommandError, refusals_explained


@click.command()
@click.argument("name", required=False)
@backend_options
@click.option("--json", "as_json", is_flag=True, help="Print the entries as JSON.")
def algorithms(name: str | None, url: str | None, local: bool, api_key: str | None, as_json: bool) -> None:
    """List the algorithms.

    NAME is a problem type, to list those that search it, or an algorithm, to show its parameters.
    """
    with refusals_explained():
        entries = choose_backend(url, local, api_key).algorithms()
    chosen = [entry for entry in entries if name in (None, entry["name"], *entry["problems"])]
    if not chosen:
        known = dict.fromkeys(word for entry in entries for word in (entry["name"], *entry["problems"]))
        raise CommandError(f"There is no algorithm or problem type {name!r}. {suggest(name, known)}")

    if as_json:
        click.echo(orjson.dumps({"algorithms": chosen}))
    elif chosen[0]["name"] == name:
        for entry in chosen:
            _describe(entry)
    else:
        rows = [(entry["name"], ", ".join(entry["problems"]), entry["summary"]) for entry in chosen]
        print_table(("algorithm", "problems", "summary"), rows)


def _describe(entry: Json) -> None:
    click.echo(f"{click.style(entry['name'], bold=True)} for {', '.join(entry['problems'])}")
    for field in ("summary", "guarantee", "citation"):
        click.echo(click.wrap_text(entry[field], initial_indent="  ", subsequent_indent="  "))
    if params := entry["params"]["properties"]:
        rows = [(name, spell(shape.get("default", "")), _meaning(shape)) for name, shape in params.items()]
        print_table(("parameter", "default", "meaning"), rows)
    click.echo()


def _meaning(shape: Json) -> str:
    return str(shape["description"]) + (f" One of {', '.join(shape['enum'])}." if "enum" in shape else "")
