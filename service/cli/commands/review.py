"""`deepen review`: the mistakes of a game, from its record."""

from pathlib import Path
from typing import Any

import click

from schemas import json_text
from service.cli.backends import backend_options, choose_backend
from service.cli.output.progress import progress_bar
from service.cli.output.report import report
from service.cli.output.review import review_table
from service.cli.readers import RECORDS, load_source
from service.cli.readers.source import FileOptions
from service.cli.request_options import override
from service.cli.terminal import ExitCode, note, refusals_explained

TIME_MS = 10_000


@click.command()
@click.argument("file", default="-")
@backend_options
@click.option("-t", "--time-ms", type=click.IntRange(1, 2**31), help="For the whole game.  [default: 10000]")
@click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help="To search with.")
@click.option("--model", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A model file to judge by.")
@click.option("--format", "file_format", type=click.Choice(["json", *RECORDS]), help="[default: by name or content]")
@click.option("--encoding", metavar="NAME", help="Such as gb2312.  [default: UTF-8, UTF-16 or cp1252]")
@click.option("--all", "every_move", is_flag=True, help="List the good moves too.")
@click.option("--json", "as_json", is_flag=True, help="Print the job as JSON, and nothing else.")
def review(file: str, url: str | None, local: bool, api_key: str | None, as_json: bool, **options: Any) -> None:
    """Judge each move of the game in FILE: a PGN, SGF or PDN record, or a JSON problem with its moves."""
    source = load_source(file, FileOptions(options["file_format"], options["encoding"]))
    request = {"problem": source.request.get("problem"), "algorithm": "review"}
    override(request, "budget", {"time_ms": options["time_ms"] or TIME_MS, "threads": options["threads"]})
    backend = choose_backend(url, local, api_key)
    with refusals_explained("/problem"):
        if options["model"]:
            request["params"] = {"model": backend.upload_model(options["model"].read_bytes())}
        with progress_bar() as watch:
            job = backend.solve(request, watch)
    if as_json:
        click.echo(json_text.dumps(job))
    else:
        click.echo(review_table(job["result"]["review"], options["every_move"]) if job["result"] else report(job))
    for warning in job["warnings"]:
        note(warning)
    raise SystemExit(ExitCode.SOLVED if job["status"] == "succeeded" else ExitCode.FAILED)
