"""`deepen check`: tries out the rules of a game."""

import statistics
import time
from typing import TYPE_CHECKING, Any

import click

from deepen_client.documents import Json
from engine.errors import Fault, Invalid
from schemas import json_text
from schemas.refusals import errors_of
from service.cli.readers.games import read_game
from service.cli.terminal import CommandError, ExitCode, printable

if TYPE_CHECKING:
    from engine.games.domains.described.audit import Audit

PLAYOUT_SECONDS = 0.5


@click.command()
@click.argument("file")
@click.option("-n", "--games", type=click.IntRange(1, 10**9), default=1_000, metavar="N", help="Random games to play.")
@click.option(
    "-t", "--time-ms", type=click.IntRange(1, 10**9), default=5_000, metavar="N", help="Start no more after this."
)
@click.option("--seed", type=click.IntRange(-(2**63), 2**63 - 1), default=1, metavar="N", help="For other games.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def check(file: str, games: int, time_ms: int, seed: int, as_json: bool) -> None:
    """Compile the rules of the game in FILE, play random games, and report on them.

    FILE holds a request or a problem, or names an example. Play starts from its `position`; its `moves` are left out.

    Exits with 0 if nothing faulted, 1 if something did, and 2 if the rules are refused.
    """
    problem = read_game(file)
    if "rules" not in problem:
        raise CommandError(f'{file} holds no rules. Expected {{"type": "game", "rules": …}}.')
    try:
        report = _report({name: value for name, value in problem.items() if name != "moves"}, games, time_ms, seed)
    except Invalid as error:
        lines = [f"{each['pointer']}: {each['detail']}".removeprefix(": ") for each in errors_of(error)]
        raise CommandError(
            "\n".join(lines), ExitCode.FAILED if isinstance(error, Fault) else ExitCode.BAD_INPUT
        ) from None
    click.echo(json_text.dumps(report) if as_json else printable(_as_text(report)))
    raise SystemExit(ExitCode.FAILED if report["faults"] else ExitCode.SOLVED)


def _report(problem: Json, games: int, time_ms: int, seed: int) -> Json:
    import engine.games.domains.described.program  # noqa: F401  Loading LLVM is no part of compiling.
    from engine.games.domains.described.audit import Auditor
    from schemas.library import MemoryLibrary
    from schemas.problems import read_problem

    began = time.perf_counter()
    posed: Any = read_problem(problem, MemoryLibrary())
    compile_ms = 1000 * (time.perf_counter() - began)
    audit = Auditor(posed.spec.start(problem.get("position")), seed).run(games, time_ms / 1000)
    finished, rules = len(audit.lengths), posed.game.rules
    names = rules.captions.get("player_names") or [f"Player {seat}" for seat in range(rules.players)]
    seats = [
        {"name": name, "wins": audit.wins[seat], "mean_payoff": audit.totals[seat] / (finished or 1)}
        for seat, name in enumerate(names)
    ]
    lengths = audit.lengths
    return {
        "compile_ms": round(compile_ms),
        "games": audit.games,
        "faults": [errors_of(fault)[0] | fault.reproduction for fault in audit.faults.values()],
        "never_legal": audit.never_legal,
        "never_reached": audit.never_reached,
        "endings": dict(audit.endings.most_common()),
        "plies": {"least": min(lengths), "median": statistics.median(lengths), "most": max(lengths)}
        if finished
        else None,
        "seats": seats,
        "draws": audit.wins[None],
        "simulations_per_second": _playout_rate(posed, problem, audit, seed),
    }


def _playout_rate(posed: Any, problem: Json, audit: "Audit", seed: int) -> int | None:
    from engine.games.state import GameState
    from engine.rng import Random

    if audit.faults or audit.endings["unfinished"]:
        return None
    state = GameState(posed.spec.start(problem.get("position")), posed.spec)
    playout, rng, count, began = state.playout(heavy=False), Random(seed), 0, time.process_time()
    while (taken := time.process_time() - began) < PLAYOUT_SECONDS:
        for _ in range(batch := max(1, count // 8)):
            playout.run(rng)
        count += batch
    return round(count / taken)


def _as_text(report: Json) -> str:
    lines = [f"Compiled in {report['compile_ms']:,} ms. Played {report['games']:,} random games."]
    for fault in report["faults"]:
        lines += [
            "",
            f"Fault at {fault['pointer']}",
            f"  {fault['detail']}",
            f"  Moves: {json_text.dumps(fault['moves']).decode()}",
        ]
    rows = {
        "Never legal": ", ".join(report["never_legal"]),
        "Never reached": ", ".join(report["never_reached"]),
        "Ended by": ", ".join(f"{name} {count:,}" for name, count in report["endings"].items()),
    }
    if plies := report["plies"]:
        rows["Plies"] = f"{plies['least']:,} to {plies['most']:,}, median {plies['median']:,g}"
        wins = [f"{seat['name']} {seat['wins']:,}" for seat in report["seats"]]
        rows["Wins"] = ", ".join([*wins, f"nobody {report['draws']:,}"])
        rows["Mean payoffs"] = ", ".join(f"{seat['mean_payoff']:.3g}" for seat in report["seats"])
    if rate := report["simulations_per_second"]:
        rows["Speed"] = f"{rate:,} simulations a second"
    return "\n".join([*lines, "", *(f"{name:<15}{text}" for name, text in rows.items() if text)])
