"""Reads GraphML, as OSMnx, NetworkX, igraph and Gephi save it."""

import io
import math
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import numpy as np

from engine.errors import quote, suggest
from service.cli.readers.maps.lines import (
    GEOGRAPHIC_CRS,
    ShowProgress,
    could_be_degrees,
    located_nodes,
    unused_directions,
)
from service.cli.readers.sheets.names import read_names
from service.cli.readers.source import LoadedRequest
from service.cli.readers.text import Note, Unreadable

Attributes = dict[str, str]

USUAL_WEIGHTS = ("weight", "length")
UNITS = {"length": "metres", "travel_time": "seconds"}  # OSMnx's.
AXES = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"))
ELEMENTS_PER_UPDATE = 5_000


@dataclass
class GraphmlFile:
    """Each node and edge is its XML attributes, and its data by name."""

    graph: tuple[Attributes, Attributes] | None = None
    nodes: list[tuple[Attributes, Attributes]] = field(default_factory=list)
    edges: list[tuple[Attributes, Attributes]] = field(default_factory=list)


def read_graphml(content: bytes, weight: str | None, note: Note, show: ShowProgress) -> LoadedRequest:
    file = _parse(content, show)
    if file.graph is None or not file.edges:
        raise Unreadable("There is no graph with edges here.")
    try:
        ends = {end: [edge[end] for edge, _ in file.edges] for end in ("source", "target")}
        listed = [node["id"] for node, _ in file.nodes]
    except KeyError as error:
        raise Unreadable(f"A node or an edge has no {error}.") from None
    names = read_names([*listed, *ends["source"], *ends["target"]], note)
    edges: dict[str, list[Any]] = {end: [names[name] for name in column] for end, column in ends.items()}
    directed = file.graph[0].get("edgedefault") != "undirected"
    problem: dict[str, Any] = {"type": "graph", "directed": directed, "edges": edges}
    warnings = []

    attributes = list(dict.fromkeys(name for _, data in file.edges for name in data))
    if weight is None and (weight := next((name for name in USUAL_WEIGHTS if name in attributes), None)):
        note(f"Edges are weighed by {weight!r}. Name another attribute with --weight.")
    if weight is None and attributes:
        warnings.append(f"Each edge counts 1, as no attribute was named with --weight. {suggest('', attributes)}")
    elif weight is not None and weight not in attributes:
        raise Unreadable(f"No edge has a {weight!r}. {suggest(weight, attributes)}")
    elif weight is not None:
        edges["weight"] = [_number(data, weight, _describe(edge), least=0) for edge, data in file.edges]

    ids = [data.get("id", edge.get("id")) for edge, data in file.edges]
    if None not in ids and len(set(ids)) == len(ids):  # OSMnx's only tell parallel edges apart.
        edges["id"] = list(read_names(map(str, ids), note).values())
    if any("directed" in edge for edge, _ in file.edges):
        edges["oneway"] = [edge.get("directed", directed) for edge, _ in file.edges]
        problem |= {"directed": False, "oneway": "oneway"}
    elif not directed:
        warnings += unused_directions(attributes, "oneway")
    warnings += unused_directions((name for name in attributes if name != weight), "reverse_weight")
    problem |= _read_nodes(file, [names[name] for name in listed], file.graph[1].get("crs", ""), len(names))
    return LoadedRequest({"problem": problem}, warnings=warnings, unit=UNITS.get(weight or ""))


def _parse(content: bytes, show: ShowProgress) -> GraphmlFile:
    file, stream = GraphmlFile(), io.BytesIO(content)
    key_names: Attributes = {}
    defaults: dict[str, Attributes] = {"graph": {}, "node": {}, "edge": {}}

    def read(kind: str, element: ElementTree.Element) -> tuple[Attributes, Attributes]:
        data = {key_names.get(child.get("key", ""), ""): child.text or "" for child in element.iterfind("{*}data")}
        return dict(element.attrib), defaults[kind] | data

    try:
        for count, (_, element) in enumerate(ElementTree.iterparse(stream)):
            if count % ELEMENTS_PER_UPDATE == 0:
                show("nodes and edges", stream.tell() / len(content))
            kind = element.tag.rpartition("}")[2]
            if kind == "key":
                name = key_names[element.get("id", "")] = element.get("attr.name", element.get("id", ""))
                for owner, values in defaults.items():
                    if element.get("for", "all") in (owner, "all") and (default := element.findtext("{*}default")):
                        values[name] = default
            elif kind == "hyperedge" or (kind == "graph" and file.graph):
                raise Unreadable("Only one graph can be read, with no hyperedges and no graphs inside it.")
            elif kind == "graph":
                file.graph = read(kind, element)
            elif kind in ("node", "edge"):
                (file.nodes if kind == "node" else file.edges).append(read(kind, element))
                element.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Unreadable(f"This is no whole GraphML file: {error}.") from None
    return file


def _read_nodes(file: GraphmlFile, ids: list[Any], crs: str, count: int) -> dict[str, Any]:
    for axes in AXES:
        if len(ids) == count and all(axis in data for _, data in file.nodes for axis in axes):
            points = np.array(
                [[_number(data, axis, f"The node {quote(node['id'])}") for axis in axes] for node, data in file.nodes]
            )
            is_geographic = axes != AXES[0] or GEOGRAPHIC_CRS.search(crs.strip()) is not None
            return located_nodes(ids, points, is_geographic and could_be_degrees(points))
    return {"nodes": ids}


def _describe(edge: Attributes) -> str:
    return f"The edge from {quote(edge['source'])} to {quote(edge['target'])}"


def _number(data: Attributes, name: str, owner: str, least: float = -math.inf) -> float:
    if name not in data:
        raise Unreadable(f"{owner} has no {name!r}, though others have.")
    try:
        number = float(data[name])
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and number >= least):
        raise Unreadable(
            f"{owner} has the {name} {quote(data[name])}, which is no number{' of 0 or more' * (least == 0)}."
        )
    return number
