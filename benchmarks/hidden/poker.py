"""Leduc poker beside OpenSpiel's CFR+ in C++. Times are of the processor, and exploitability is in chips."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyspiel

from benchmarks.report import Row, solve
from service.catalogue import list_examples

PEER_SECONDS = 20


def gallery_game(name: str) -> dict[str, Any]:
    example = next(each for each in list_examples()["examples"] if each["name"] == name)
    return {"type": "game", "rules": example["request"]["problem"]["rules"]}


def peers_exploitability() -> float:
    game = pyspiel.load_game("leduc_poker")
    solver, deadline = pyspiel.CFRPlusSolver(game), time.process_time() + PEER_SECONDS
    while time.process_time() < deadline:
        solver.evaluate_and_update_policy()
    return float(pyspiel.exploitability(game, solver.average_policy()))


def seconds_to_reach(exploitability: float) -> float:
    """Time a whole job, from the walk of the tree to the stored model. Compiling the rules is left out."""
    leduc, iterations = gallery_game("leduc_poker"), 100
    while solve(leduc, "cfr", nodes=iterations)["result"]["exploitability"] > exploitability:
        iterations += iterations // 4
    began = time.process_time()
    solve(leduc, "cfr", nodes=iterations)
    return time.process_time() - began


def run(data: Path | None) -> Iterator[Row]:
    theirs = peers_exploitability()
    peer = f"OpenSpiel {theirs:.1e} after {PEER_SECONDS} s"
    ours = solve(gallery_game("leduc_poker"), "cfr", time_ms=2000)["result"]["exploitability"]
    yield Row("Leduc poker, exploitability after 2 s", f"{ours:.1e}", peer, target="lower", met=ours < theirs)
    taken = seconds_to_reach(theirs)
    ratio = PEER_SECONDS / taken
    yield Row(
        "Leduc poker, time to that",
        f"{1000 * taken:.0f} ms",
        f"OpenSpiel {PEER_SECONDS} s",
        ratio,
        "100 times",
        ratio >= 100,
    )
    sampled = solve(gallery_game("leduc_poker"), "cfr", {"sampling": True}, time_ms=2000)["result"]["exploitability"]
    yield Row("Leduc poker with `sampling`, exploitability after 2 s", f"{sampled:.1e}")
