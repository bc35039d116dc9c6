"""The game that a GTP controller has described, and its score."""

import secrets
from dataclasses import dataclass, field

from deepen_client.documents import Json
from engine.errors import Invalid
from engine.games.domains.go.game import Go
from engine.games.domains.go.notation import name_point, read_point
from engine.games.domains.go.ownership import ownership
from engine.games.problem import GameProblem
from engine.rng import Random
from schemas.games.records.go_moves import PASS, Point, Stone, in_turn, set_up
from schemas.library import MemoryLibrary
from schemas.problems import read_problem

SCORING_PLAYOUTS = 1_000
DEAD_BELOW = -0.2  # How a stone's point is owned on average, from its own side.


class GtpFailure(Exception):
    """A command's error response."""


@dataclass
class GtpGame:
    size: int
    komi: float
    owners: dict[Point, int] = field(default_factory=dict)  # The stones that were set up.
    stones: list[Stone] = field(default_factory=list)
    first: int = 0
    session: str = field(default_factory=lambda: secrets.token_hex(8))

    def point(self, vertex: str) -> Point:
        try:
            index = read_point(vertex, self.size, 0) if vertex[1:].isdecimal() else None
        except Invalid:
            index = None
        if index is None:
            raise GtpFailure("illegal move: no such vertex")
        return divmod(index, self.size)

    def vertex(self, point: Point) -> str:
        return name_point(point[0] * self.size + point[1], self.size)

    def problem(self, mover: int | None = None) -> Json:
        moves = [move for _, move in in_turn(self.stones, self.first)]
        if mover is not None and mover != (self.first + len(moves)) % 2:
            moves.append(PASS)
        options, position = {"size": self.size, "komi": self.komi}, set_up(self.owners, self.size, self.first)
        return {"type": "game", "game": "go", "options": options, "position": position, "moves": moves}

    def living_and_dead(self) -> tuple[dict[Point, int], dict[Point, int]]:
        """Return the stones' owners. One is dead if the other side mostly has its point when the game is played out."""
        problem = read_problem(self.problem(), MemoryLibrary())
        assert isinstance(problem, GameProblem) and isinstance(problem.game, Go)
        symbols = "".join(problem.notation.position()["rows"])
        stones: tuple[dict[Point, int], dict[Point, int]] = {}, {}
        for index, share in enumerate(ownership(problem.game, Random(0), SCORING_PLAYOUTS)):
            if (owner := "XO".find(symbols[index])) >= 0:
                stones[(-share if owner else share) < DEAD_BELOW][divmod(index, self.size)] = owner
        return stones

    def black_lead(self) -> float:
        """Count area once the dead stones are off: each side's stones, and the empty points that reach only those."""
        living, _ = self.living_and_dead()
        black, white = (self._reach(living, player) for player in (0, 1))
        return len(black - white) - len(white - black) - self.komi

    def _reach(self, owners: dict[Point, int], player: int) -> set[Point]:
        reached = {point for point, owner in owners.items() if owner == player}
        frontier = list(reached)
        for row, column in frontier:
            for point in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if 0 <= min(point) and max(point) < self.size and point not in owners and point not in reached:
                    reached.add(point)
                    frontier.append(point)
        return reached
