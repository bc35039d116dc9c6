"""Reads `--start` and `--goal` in the way that the problem's type calls for."""

import re
from typing import Any

import orjson

from service.cli.readers.table import tidy
from service.cli.readers.text import Unreadable

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def read_end(text: str, problem: dict[str, Any]) -> Any:
    """Return `X,Y` as a point, and a number as a number unless the graph has a node of that name."""
    kind = problem.get("type")
    if kind == "graph":
        for name in (text, tidy(text)):
            if _has_name(problem, name):
                return name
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


def _has_name(graph: dict[str, Any], name: str) -> bool:
    # Nodes come in many shapes, and in all of them a name is a JSON string.
    parts = [graph[part] for part in ("nodes", "edges", "links") if part in graph] or graph.get("adjacency")
    return orjson.dumps(name.encode(errors="replace").decode()) in orjson.dumps(parts)
