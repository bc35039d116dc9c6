"""What deepen offers: the answers of /v1/algorithms, /v1/games and /v1/examples. Needs no running service."""

from importlib import resources
from typing import Any

import orjson

from engine import registry
from schemas import base, positions
from schemas.problems import types_searched_by


def list_algorithms() -> dict[str, Any]:
    return {
        "algorithms": [
            {
                "name": algorithm.name,
                "family": family,
                "problems": types_searched_by(algorithm),
                "summary": algorithm.summary,
                "guarantee": algorithm.guarantee,
                "needs": [need.summary for need in algorithm.needs],
                "citation": algorithm.citation,
                "params": base.settings_schema(algorithm.params).json_schema(with_null=False),
            }
            for family, algorithms in registry.FAMILIES.items()
            for algorithm in algorithms
        ]
    }


def list_games() -> dict[str, Any]:
    return positions.list_games()


def list_examples() -> dict[str, Any]:
    files = {file.name: file for file in (resources.files("service") / "examples" / "requests").iterdir()}
    return {
        "examples": [
            {"name": name.removesuffix(".json"), **orjson.loads(files[name].read_bytes())}
            for name in sorted(files)
            if name.endswith(".json")
        ]
    }
