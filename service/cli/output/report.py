"""A job, written for a person to read."""

import json
import math
from collections.abc import Iterator
from typing import Any

import click

from deepen_client.documents import Json
from service.cli.output.rounds import rounds
from service.cli.terminal import printable

MOST_ITEMS = 60
VERDICTS = {
    "optimal": ("Optimal", "green"),
    "feasible": ("Feasible", "cyan"),
    "infeasible": ("Infeasible: there is no solution", "red"),
    "unknown": ("Nothing found, and nothing proven", "yellow"),
}
PLAN_VERDICTS = {
    "infeasible": "Infeasible: no plan serves every stop",
    "unknown": "No plan was found that serves every stop",
}
ENDINGS = {
    "completed": "ran to the end",
    "target": "reached its target",
    "stopped": "was stopped",
    **{limit: f"reached its {limit} limit" for limit in ("time", "nodes", "depth", "memory")},
}
HEADLINE_FIELDS = ("move", "cost", "objective", "count", "games")


def headline(result: Json | None) -> str:
    """Return the one figure that sums up a result, if there is one."""
    for name in HEADLINE_FIELDS:
        if result and result.get(name) is not None:
            return f"{name} {spell(result[name])}"
    return ""


def report(job: Json, is_tour: bool = False, depots: tuple[object, object] | None = None) -> str:
    """`depots` name where the rounds for a sheet of stops begin and end."""
    if job["status"] != "succeeded":
        is_late = (job["stats"] or {}).get("stop_reason") == "deadline"
        ending = "failed" if job["error"] else "could not start by its deadline" if is_late else "was cancelled"
        return click.style(f"The job {ending}", fg="red", bold=True) + _table(dict(_error_rows(job["error"] or {})))
    result, stats = job["result"], job["stats"]
    verdict, colour = VERDICTS[result["outcome"]]
    rows = {name: _field(name, value) for name, value in result.items() if _worth_showing(name, value)}
    if is_tour and result["solution"]:
        rows["solution"] = _field("path", result["solution"])
    plan: list[str] = []
    if job["algorithm"] == "ruin_and_recreate" and result["solution"]:
        rows, plan = {"objective": rows["objective"]}, list(rounds(result["solution"], depots))
        verdict = PLAN_VERDICTS.get(result["outcome"], verdict)
    effort = f"{stats['nodes']:,} nodes in {stats['search_ms']:,.1f} ms, seed {job['seed']}"
    footer = f"{job['algorithm']} {ENDINGS[stats['stop_reason']]}: {effort}"
    return "\n".join([click.style(verdict, fg=colour, bold=True) + _table(rows), *plan, click.style(footer, dim=True)])


def spell(value: Any) -> str:
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, list):
        return f"[{_series(value, ', ')}]"
    if isinstance(value, dict):
        return ", ".join(f"{printable(name)} = {spell(item)}" for name, item in value.items())
    return json.dumps(value)


def _worth_showing(name: str, value: Any) -> bool:
    return name != "outcome" and value is not None and (value != [] or name == "solution")


def _field(name: str, value: Any) -> str:
    if name == "value":
        return f"{value:+.3f}"
    if name == "front":
        return "\n".join(f"{fit['size']:>3}  {fit['objective']:<10.3g} {spell(fit['solution'])}" for fit in value)
    if not isinstance(value, list) or not value:
        return spell(value)
    if name == "moves" and isinstance(value[0], dict) and "pv" in value[0]:
        return _series([_candidate(entry) for entry in value], "\n")
    if _is_square_of_numbers(value):
        width = max(len(spell(number)) for row in value for number in row)
        return "\n".join(" ".join(spell(number).rjust(width) for number in row) for row in value)
    if isinstance(value[0], dict) or name == "solutions":
        return _series(value, "\n")
    return _series(value, {"path": " → ", "trace": ", "}.get(name, " "))


def _candidate(entry: Json) -> str:
    """Write a move's value, its line of play, and whatever else is known of it."""
    known = {name: value for name, value in entry.items() if name not in ("move", "value", "pv") and value is not None}
    line = _series(entry["pv"] or [entry["move"]], " ")
    return f"{_field('value', entry['value'])}  {line}" + (f"  ({spell(known)})" if known else "")


def _is_square_of_numbers(rows: list[Any]) -> bool:
    side = len(rows)
    is_sudoku_side = side >= 4 and math.isqrt(side) ** 2 == side
    return is_sudoku_side and all(
        isinstance(row, list) and len(row) == side and all(isinstance(cell, int) for cell in row) for row in rows
    )


def _series(items: list[Any], joint: str) -> str:
    if len(items) <= MOST_ITEMS:
        return joint.join(map(spell, items))
    ends = MOST_ITEMS // 4
    gap = f"… {len(items) - 2 * ends:,} more (see --json) …"
    return joint.join([*map(spell, items[:ends]), gap, *map(spell, items[-ends:])])


def _error_rows(error: Json) -> Iterator[tuple[str, str]]:
    for fault in error.get("errors") or ():
        yield printable(fault["pointer"]), printable(fault["detail"])
    if error and not error.get("errors"):
        yield "cause", printable(error["detail"])
    yield from ((name, _field(name, error[name])) for name in ("moves", "solution") if name in error)


def _table(rows: dict[str, str]) -> str:
    width = max(map(len, rows), default=0)
    indent = "\n" + " " * (width + 4)
    return "".join(
        f"\n  {click.style(name.ljust(width), dim=True)}  " + text.replace("\n", indent) for name, text in rows.items()
    )
