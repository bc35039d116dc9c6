"""Matches at a given processor time a move. It is turned into nodes first, so that other work cannot sway a match."""

import itertools
import time
from typing import Any

from service.cli.backends.in_process import LocalBackend
from service.cli.match.players import Contestant, SearchPlayer
from service.cli.match.referee import Referee
from service.cli.match.standing import Standing

Json = dict[str, Any]

BACKEND = LocalBackend()
NO_TIME_LIMIT = {"time_ms": 86_400_000}
CALIBRATION_MS = 300


def timed_player(problem: Json, request: Json, ms: float) -> SearchPlayer:
    """Return a player with as many nodes as it searches in `ms`, in this position."""
    BACKEND.solve(request | {"problem": problem, "budget": {"nodes": 100}})
    nodes, began = 0, time.process_time()
    while (spent_ms := 1000 * (time.process_time() - began)) < CALIBRATION_MS:
        budget = NO_TIME_LIMIT | {"nodes": max(1000, round(ms * nodes / max(spent_ms, 1)))}
        nodes += BACKEND.solve(request | {"problem": problem, "budget": budget})["stats"]["nodes"]
    return SearchPlayer(BACKEND, request | {"budget": NO_TIME_LIMIT | {"nodes": round(ms * nodes / spent_ms)}})


def match(problem: Json, ours: Contestant, theirs: Contestant, rounds: int, opening_plies: int = 2) -> Standing:
    standing = Standing()
    for games in itertools.islice(
        Referee(BACKEND, problem, ours, theirs, opening_plies=opening_plies).rounds(), rounds
    ):
        standing.add(games)
    theirs.close()
    return standing
