"""`deepen store`: keeps a problem, such as a road map, in a service."""

import os
from typing import Any

import click

from service.cli.backends import choose_backend
from service.cli.output.progress import loading_bar
from service.cli.readers import load_source
from service.cli.readers.source import FileOptions
from service.cli.request_options import file_options
from service.cli.terminal import note, refusals_explained

USUAL_URL = "http://127.0.0.1:8080"


@click.command()
@click.argument("file", default="-")
@click.option("--url", metavar="URL", help=f"The service.  [env var: DEEPEN_URL; default: {USUAL_URL}]")
@click.option("--api-key", metavar="KEY", envvar="DEEPEN_API_KEY", show_envvar=True, help="For the service.")
@file_options
def store(file: str, url: str | None, api_key: str | None, **options: Any) -> None:
    """Store the problem in FILE, and print the id that jobs send as {"ref": ID}.

    FILE is anything that `deepen solve` reads, such as a map from OpenStreetMap (.osm, .osm.pbf), GraphML or GeoJSON.
    """
    source = load_source(file, FileOptions.of(options))
    problem = source.request.get("problem")
    if options["directed"] and isinstance(problem, dict):
        problem["directed"] = True
    backend = choose_backend(url or os.environ.get("DEEPEN_URL") or USUAL_URL, False, api_key)
    with refusals_explained(), loading_bar() as show:
        show("storing", None)
        ref = backend.store_problem(problem or {})
    for warning in source.warnings:
        note(warning)
    if source.places:
        note("A stored tour knows its places by their order in the file, from 0.")
    click.echo(ref)
