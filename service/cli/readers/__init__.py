"""Reads a file of any supported format into a job request."""

import json
import pkgutil
import re
import sys
from collections import Counter
from pathlib import Path

from engine.errors import quote
from schemas import json_text
from service.cli.output.progress import loading_bar
from service.cli.readers.maps import geojson
from service.cli.readers.sheets import read_sheet
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note, Unreadable, decode, unpack
from service.cli.terminal import CommandError, note

# The formats that the service reads itself: the problem's type, and the field that carries the text.
CARRIED = {
    "tsplib": ("tsp", "tsplib"),
    "movingai": ("grid", "movingai"),
    "dimacs": ("graph", "dimacs"),
    "col": ("coloring", "dimacs"),
    "vrplib": ("vehicle_routing", "vrplib"),
}
# The maps that are read as bytes, and what their first bytes hold. Their readers are imported on first use.
MAPS = {
    "osm": rb"\A.{4,8}OSMHeader|\A[^<]{0,9}(<[?!][^>]*>\s*)*<osm\b",
    "graphml": rb"\A[^<]{0,9}<.*<graphml\b|\A\s*<graphml\b",
}
RECORDS = {"pgn": "chess", "sgf": "go", "pdn": "checkers"}
FORMATS = ("json", "csv", *RECORDS, *CARRIED, *MAPS, "geojson")
EXTENSIONS = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".tsp": "tsplib",
    ".atsp": "tsplib",
    ".map": "movingai",
    ".gr": "dimacs",
    ".col": "col",
    ".vrp": "vrplib",
    ".pdp": "vrplib",
    ".osm": "osm",
    ".pbf": "osm",
    ".graphml": "graphml",
    ".geojson": "geojson",
    **{f".{kind}": kind for kind in RECORDS},
}
SIGNATURES = {
    "sgf": r"\A\s*\(\s*;",
    "pdn": r'^\[GameType\s+"|^\[FEN\s+"[BW]:|^1\.\s*\d+-\d+\s',
    "pgn": r'\A\s*\[\w+\s+"|\A\s*1\.\s*[a-hN][a-h]?[34]\s',
    "json": r"\A\s*[{\[]",
    "vrplib": r"^[ \t]*(capacity\s*:|vehicle\s+number\s+capacity)|\A\s*\d+\s+\d+\s+\d+\s*\n\s*0([ \t]+\d+){8}\s*$",
    "tsplib": r"^[ \t]*(dimension\s*:|node_coord_section|edge_weight_section)",
    "movingai": r"^[ \t]*type\s+octile",
    "dimacs": r"^[ \t]*p\s+sp\s|\A(\s*(c\s.*|a\s+\d+\s+\d+\s+[\d.]+)\n){3}",
    "col": r"^[ \t]*p\s+(edges?|col)\s",
}
SNIFFED_CHARACTERS = 20_000


def load_source(file: str, options: FileOptions) -> LoadedRequest:
    """Read a file, or standard input for "-"."""
    if file == "-" and sys.stdin.isatty():
        raise CommandError("Name a file, or pipe one in: deepen examples connect_four | deepen solve")
    name = "Standard input" if file == "-" else file
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        return read_source(name, content, options, note)
    except OSError as error:
        raise CommandError(f"{name}: {error.strerror}.") from None
    except Unreadable as error:
        raise CommandError(f"{name}: {error.message}") from None


def read_source(name: str, content: bytes, options: FileOptions, note: Note) -> LoadedRequest:
    content = unpack(content)
    kind = options.format or EXTENSIONS.get(Path(name.lower().removesuffix(".gz")).suffix) or _sniff_map(content)
    if kind in MAPS and not options.has_stops:
        read_map = pkgutil.resolve_name(f"{__name__}.maps.{kind}:read_{kind}")
        notes: list[str] = []  # They wait until the bar has gone.
        with loading_bar() as show:
            source: LoadedRequest = read_map(content, options.weight, notes.append, show)
        for message in notes:
            note(message)
        return source
    text = decode(content, options.encoding, note)
    if not text.strip():
        raise Unreadable("The file is empty.")
    kind = kind or _sniff(text)
    if options.has_stops and kind != "csv":
        raise Unreadable("--map, --vans and the like go with a CSV sheet of stops. A map's file goes after --map.")
    if options.fit is not None and kind != "csv":
        raise Unreadable(f"--fit takes a sheet, and this was read as {kind}. If it is one, say --format csv.")
    if kind in ("json", "geojson"):
        return _read_json(text, options.weight, note)
    if options.weight and not options.has_stops:
        raise Unreadable("--weight goes with a map or a graph in JSON. A sheet's weight is picked with --columns.")
    if kind in RECORDS:
        return LoadedRequest({"problem": {"type": "game", "game": RECORDS[kind], "record": text}})
    if kind == "csv":
        return read_sheet(text, options, note)
    problem_type, field = CARRIED[kind]
    return LoadedRequest({"problem": {"type": problem_type, field: text}})


def _sniff_map(content: bytes) -> str | None:
    return next((kind for kind, mark in MAPS.items() if re.search(mark, content[:SNIFFED_CHARACTERS], re.DOTALL)), None)


def _sniff(text: str) -> str:
    head = text[:SNIFFED_CHARACTERS]
    return next(
        (kind for kind, mark in SIGNATURES.items() if re.search(mark, head, re.IGNORECASE | re.MULTILINE)), "csv"
    )


def _read_json(text: str, weight: str | None, note: Note) -> LoadedRequest:
    try:
        document = json_text.loads(text.encode(errors="replace"))
    except json_text.NotJson as error:
        raise Unreadable(str(error).replace("The body", "The file").replace(" in UTF-8", "")) from None
    if not isinstance(document, dict):
        raise Unreadable('Expected an object: a request, {"problem": …}, or a problem, {"type": …}.')
    if document.get("type") in geojson.TYPES:
        return geojson.read_geojson(document, weight, note)
    json.loads(text, object_pairs_hook=_refuse_repeated_keys)  # orjson keeps the last value, and has no hook.
    if isinstance(document.get("request"), dict):  # An example, as /v1/examples lists it.
        document = document["request"]
    if weight and isinstance(problem := document.get("problem", document), dict):
        problem["weight"] = weight
    if "problem" in document:
        return LoadedRequest(document, pointer_prefix="")
    if "type" not in document and "nodes" in document and document.keys() & {"links", "edges", "adjacency"}:
        document = {"type": "graph"} | document  # NetworkX's node-link or adjacency data.
    return LoadedRequest({"problem": document})


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> None:
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Unreadable(f"The key {quote(key)} occurs more than once in one object. Keep one, or rename the others.")
