"""A fleet's plan, written as each vehicle's round."""

from collections import Counter
from collections.abc import Callable, Iterator

import click

from deepen_client.documents import Json
from service.cli.terminal import printable


def clock(seconds: float) -> str:
    minutes = int(seconds // 60)
    return f"{minutes // 60:02}:{minutes % 60:02}"


def rounds(plan: Json, ends: tuple[object, object] | None = None) -> Iterator[str]:
    """Yield its lines. A plan for a sheet has the names of its `ends`, and its times are seconds from midnight."""
    time: Callable[[float], str] = clock if ends else lambda moment: f"{moment:8.6g}"
    first, last = ends or ("(start)", "(end)")
    used: Counter[object] = Counter()
    for route in plan["routes"]:
        used[route["vehicle"]] += 1
        title = printable(f"{route['vehicle']} {used[route['vehicle']]}")
        count = len(route["stops"])
        facts = f"{count} stop{'s' * (count != 1)}" + (f", load {route['load']}" if route["load"] else "")
        yield f"\n{click.style(title, bold=True)}: {facts}" + ("" if ends else f", distance {route['distance']:.10g}")
        yield printable(f"  {time(route['departure'])}  {first}")
        for stop in route["stops"]:
            waits = time(stop["arrival"]) != time(stop["start"])
            yield printable(
                f"  {time(stop['start'])}  {stop['id']}" + f" (arrives {time(stop['arrival']).strip()})" * waits
            )
        yield printable(f"  {time(route['finish'])}  {last}")
    if plan["unserved"]:
        yield "\n" + click.style("Left out", fg="yellow", bold=True)
        yield from (printable(f"  {stop['id']}: {stop['reason']}") for stop in plan["unserved"])
    yield ""
