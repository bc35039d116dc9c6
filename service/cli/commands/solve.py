"""`deepen solve`: runs one job from a file."""

from pathlib import Path
from typing import Any

import click

from deepen_client.documents import Budget, Json
from schemas import json_text
from service.cli.backends import backend_options, choose_backend
from service.cli.dispatch import FLAGS, Dispatch, dispatch_options
from service.cli.output.progress import progress_bar
from service.cli.output.report import report
from service.cli.readers import load_source
from service.cli.readers.ends import read_end, read_tour_ends
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.request_options import file_options, override, read_settings
from service.cli.terminal import CommandError, ExitCode, note, refusals_explained

COUNT = click.IntRange(1, 2**63 - 1)
REQUEST_FIELDS = ("algorithm", "seed", "priority", "session")
OUTCOME_CODES = {"infeasible": ExitCode.INFEASIBLE, "unknown": ExitCode.NOTHING_FOUND}


@click.command()
@click.argument("file", default="-")
@backend_options
@click.option("-a", "--algorithm", metavar="NAME", help="`deepen algorithms` lists them.  [default: auto]")
@click.option(
    "-p", "--param", "params", metavar="NAME=VALUE", multiple=True, callback=read_settings, help="Repeatable."
)
@click.option("-t", "--time-ms", type=COUNT, metavar="N", help="Milliseconds of search.  [default: 1000]")
@click.option("--deadline-ms", type=COUNT, metavar="N", help="Milliseconds in all, with the queue and loading.")
@click.option("--clock-ms", type=COUNT, metavar="N", help="A game's mover's clock: deepen decides how long to think.")
@click.option("--increment-ms", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Added to it after each move.")
@click.option("--moves-to-go", type=COUNT, metavar="N", help="Until the next time control.")
@click.option("--session", metavar="NAME", help="Go on from a service's last search of this game.")
@click.option("--priority", type=click.Choice(["high", "normal", "low"]), help="In a service's queue.")
@click.option("--nodes", type=COUNT, metavar="N", help="Nodes to search.")
@click.option("--depth", type=COUNT, metavar="N", help="Steps or moves to look ahead.")
@click.option("--memory-mb", type=COUNT, metavar="N", help="The search's memory.  [default: 1024]")
@click.option("--threads", type=COUNT, metavar="N", help="For the algorithms that can use several.")
@click.option("--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="To repeat a search.")
@click.option("--start", help="A node, a place, a city's index, or X,Y.")
@click.option("--goal", help="A node, a place, or X,Y.")
@file_options
@dispatch_options
@click.option("--fit", metavar="COLUMN", help="Find a formula for this column of a sheet.")
@click.option("--model", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A model file to use.")
@click.option(
    "--save-model", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Keep what is learnt."
)
@click.option("--json", "as_json", is_flag=True, help="Print the job as JSON, and nothing else.")
def solve(file: str, url: str | None, local: bool, api_key: str | None, as_json: bool, **options: Any) -> None:
    """Solve the problem in FILE, or on standard input.

    FILE is a JSON request or bare problem, a CSV sheet of edges, places or distances, a TSPLIB file (.tsp, .atsp), a
    Moving AI map (.map) or a DIMACS graph (.gr, .col). Ctrl-C ends the search and keeps the best so far.

    It may also be a road map (.osm, .osm.pbf, .graphml, .geojson) or a fleet's benchmark (.vrp). With --map or --vans
    it is a sheet of stops, each with a name, latitude, longitude, demand and window, whose first row is the depot.

    Exits with 0 for a solution, 1 if the job failed, 2 for bad input, 3 if there is no solution, 4 if none was found,
    and 5 if the service cannot be used.
    """
    has_stops = any(options[flag] is not None for flag in FLAGS)
    source = load_source(file, FileOptions.of(options, has_stops))
    request = _amended(source, options | ({"start": None, "goal": None} if has_stops else {}))
    if options["save_model"] and not options["save_model"].parent.is_dir():
        raise CommandError(f"There is no folder {options['save_model'].parent} to save the model in.")

    backend = choose_backend(url, local, api_key)
    with refusals_explained(source.pointer_prefix):
        dispatch = Dispatch(request["problem"], options, backend) if has_stops else None
        if dispatch:
            request["problem"] = dispatch.problem()
        if options["model"]:
            override(request, "params", {"model": backend.upload_model(options["model"].read_bytes())})
        with progress_bar() as watch:
            job = _in_terms_of(source, backend.solve(request, watch))
        job["warnings"] += dispatch.warnings_about(job["result"]) if dispatch else []
        depots = (dispatch.depot["id"], dispatch.end["id"]) if dispatch else None
        click.echo(json_text.dumps(job) if as_json else report(job, bool(source.places), depots))
        for warning in job["warnings"]:
            note(warning)
        if dispatch and options["geojson"] and (plan := (job["result"] or {}).get("solution")):
            options["geojson"].write_bytes(json_text.dumps(dispatch.geojson(plan)))
        if options["save_model"]:
            if not (model := (job["result"] or {}).get("model")):
                raise CommandError("This job made no model to save. Try --algorithm learn.", ExitCode.FAILED)
            options["save_model"].write_bytes(backend.download_model(model))
    raise SystemExit(_exit_code(job))


def _amended(source: LoadedRequest, options: dict[str, Any]) -> Json:
    """Let the command line overrule the file."""
    request = source.request | {name: options[name] for name in REQUEST_FIELDS if options[name] is not None}
    override(request, "params", options["params"])
    override(request, "budget", {name: options[name] for name in Budget.__annotations__})
    if isinstance(problem := request.get("problem"), dict):
        if source.places:
            problem |= read_tour_ends(options["start"], options["goal"], source.places)
        else:
            problem |= {end: read_end(options[end], problem) for end in ("start", "goal") if options[end] is not None}
        if options["goal"] is not None:
            problem.pop("goals", None)
        if options["directed"]:
            problem["directed"] = True
        if problem.get("type") in ("graph", "grid") and not {"start", "goal", "goals", "sources"} & problem.keys():
            raise CommandError("Say where the path runs with --start and --goal.")
    return request


def _in_terms_of(source: LoadedRequest, job: Json) -> Json:
    """Add what only the file knows: its warnings, and the names of a tour's places."""
    if source.places and (tour := (job["result"] or {}).get("solution")):
        job["result"]["solution"] = [source.places[city] for city in tour]
    return job | {"warnings": [*source.warnings, *job["warnings"]]}


def _exit_code(job: Json) -> ExitCode:
    if job["status"] != "succeeded":
        return ExitCode.FAILED
    return OUTCOME_CODES.get(job["result"]["outcome"], ExitCode.SOLVED)
