"""Reads `--start` and `--goal` in the way that the problem's type calls for."""

import re
from collections.abc import Sequence
from typing import Any

import orjson

from engine.errors import suggest
from service.cli.readers.sheets.table import tidy
from service.cli.readers.text import Unreadable

POINT = re.compile(r"\s*(-?[0-9]+\.?[0-9]*)\s*,\s*(-?[0-9]+\.?[0-9]*)\s*")
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def read_end(text: str, problem: dict[str, Any]) -> Any:
    """Return `X,Y` as a point, and a number as a number unless the graph has a node of that name."""
    kind = problem.get("type")
    if kind == "graph":
        for name in (text, tidy(text)):
            if _has_name(problem, name):
                return name
        if "nodes" in problem and (point := POINT.fullmatch(text)):
            return {"x": float(point[1]), "y": float(point[2])}
        return int(text) if INTEGER.fullmatch(text.strip()) else text
    if kind in ("grid", "motion"):
        try:
            x, y = map(float, re.split(r"[,;\s]+", text.strip("[]() ")))
        except ValueError:
            raise Unreadable(f"A start or goal on a {kind} is X,Y, such as 3,14, not {text!r}.") from None
        return [int(value) if value.is_integer() else value for value in (x, y)]
    for spelling in (text, f"[{text}]"):
        try:
            return orjson.loads(spelling)
        except orjson.JSONDecodeError:
            continue
    return text


def read_tour_ends(start: str | None, goal: str | None, places: Sequence[str | int]) -> dict[str, Any]:
    """Return the fields of a tour between places that are given by name. One with a goal does not return."""
    first = 0 if start is None else find_place(start, places)
    last = first if goal is None else find_place(goal, places)
    return {"start": first} | ({} if last == first else {"end": last, "closed": False})


def find_place(text: str, places: Sequence[str | int]) -> int:
    names = list(map(str, places))
    if tidy(text) not in names:
        raise Unreadable(f"There is no place {text!r}. {suggest(text, names)}")
    return names.index(tidy(text))


def _has_name(graph: dict[str, Any], name: str) -> bool:
    # Nodes come in many shapes, and in all of them a name is a JSON string.
    parts = [graph[part] for part in ("nodes", "edges", "links") if part in graph] or graph.get("adjacency")
    return orjson.dumps(name.encode(errors="replace").decode()) in orjson.dumps(parts)
