"""Who may play in a match, bar outside engines."""

import random
from dataclasses import dataclass

from deepen_client.documents import Json
from service.cli.backends.interface import JobBackend
from service.cli.terminal import CommandError, ExitCode


class Forfeit(Exception):
    """Loses the game for whoever is to move. Its text ends the sentence "The first player …"."""


@dataclass
class Turn:
    problem: Json  # With all the moves so far.
    position: Json  # As /v1/positions describes it.
    seed: int
    game_id: str
    clock_ms: int | None = None  # What the mover has left, if it plays on a clock.


class Contestant:
    clock_ms: int | None = None  # For the whole game.
    increment_ms = 0

    def choose(self, turn: Turn) -> str:
        raise NotImplementedError

    def close(self) -> None:
        pass


class RandomPlayer(Contestant):
    def choose(self, turn: Turn) -> str:
        return str(random.Random(turn.seed).choice(turn.position["moves"]))


class SearchPlayer(Contestant):
    """deepen itself. `request` holds all the fields of a job but its problem and its seed."""

    def __init__(self, backend: JobBackend, request: Json, *, keeps_session: bool = False) -> None:
        self.backend, self.request, self.keeps_session = backend, request, keeps_session
        budget = request.get("budget", {})
        self.clock_ms, self.increment_ms = budget.get("clock_ms"), budget.get("increment_ms", 0)

    def choose(self, turn: Turn) -> str:
        request: Json = self.request | {"problem": turn.problem, "seed": turn.seed}
        if turn.clock_ms:
            request["budget"] = request["budget"] | {"clock_ms": turn.clock_ms}
        if self.keeps_session:
            request["session"] = f"{turn.game_id}/{turn.position['player']}"
        job = self.backend.solve(request)
        if job["status"] != "succeeded":
            raise CommandError(job["error"]["detail"] if job["error"] else "A search was cancelled.", ExitCode.FAILED)
        if not job["result"].get("move"):
            raise CommandError(f"{job['algorithm']} does not choose moves, so it cannot play a match.")
        return str(job["result"]["move"])
