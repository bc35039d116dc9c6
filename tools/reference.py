"""Writes docs/algorithms.md from the registry: `make reference`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine import registry
from engine.algorithm import Algorithm, Param
from schemas.problems import types_searched_by

PAGE = Path(__file__).resolve().parent.parent / "docs" / "algorithms.md"
INTRODUCTION = """\
# Algorithms

<!-- Written by `make reference` from the registry in engine/. Change the entries, not this page. -->

Name one as a request's `algorithm`, and give its settings in `params`. `GET /v1/algorithms` and `deepen algorithms`
list the same entries.

The default, `auto`, considers the algorithms that fit the problem and take the parameters that you sent. Each entry
below says in which cases it is picked, and where several cases hold, the highest rank wins. The job says which ran."""


def render() -> str:
    blocks = [INTRODUCTION]
    for family, algorithms in registry.FAMILIES.items():
        blocks += _family(family, algorithms)
    return "\n\n".join(blocks) + "\n"


def _family(family: str, algorithms: tuple[Algorithm, ...]) -> Iterator[str]:
    yield f"## {family.capitalize()}"
    yield _table(
        ("Algorithm", "Problems", "What it does"),
        [(f"`{entry.name}`", _names(types_searched_by(entry)), entry.summary) for entry in algorithms],
    )
    shared = [param for param in algorithms[0].params if all(param in entry.params for entry in algorithms)]
    if shared:
        yield "All of them take these parameters:"
        yield _params(shared)
    for entry in algorithms:
        yield f"### `{entry.name}`"
        yield entry.summary
        needs = [f"- Needs {need.summary}." for need in entry.needs]
        cases = [f"- `auto` picks it for {case.summary} (rank {case.rank})." for case in entry.preferred]
        yield "\n".join([f"- Guarantee: {entry.guarantee}", *needs, *cases, f"- Source: {entry.citation}"])
        if own := [param for param in entry.params if param not in shared]:
            yield _params(own)


def _params(params: list[Param]) -> str:
    rows = [(f"`{param.name}`", _values(param), _default(param), param.summary) for param in params]
    return _table(("Parameter", "Values", "Default", "Meaning"), rows)


def _values(param: Param) -> str:
    if param.choices:
        return _names(param.choices)
    kind = {"model": "a model's id", "any": "any JSON"}.get(param.kind, param.kind)
    bounds = (("from", param.minimum), ("up to", param.maximum))
    return " ".join([kind, *(f"{word} {bound:,}" for word, bound in bounds if bound is not None)])


def _default(param: Param) -> str:
    if param.required or param.default is None:
        return "required" if param.required else ""
    return f"`{param.default:.6g}`" if isinstance(param.default, float) else f"`{json.dumps(param.default)}`"


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
