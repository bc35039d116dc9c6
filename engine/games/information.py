"""The InformationSet interface, for positions that the mover cannot see whole."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import Game
    from engine.native import scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.native import scramble
    from cython.cimports.engine.rng import Random

NO_WORLD = (
    "The budget ended before a world that fits what the mover has seen was found, so this move is a guess. "
    "Allow more time, or give the rules a guess."
)


class WorldSolver(Protocol):
    def values(self, moves: list[int]) -> list[float] | None:
        """Return the mover's payoff after each move in the game's present world, or None if the budget ends first."""


@cython.cclass
class InformationSet:
    """The worlds that the mover cannot tell apart. A search's `game` is `concealed`, so it cannot use more.

    A world is one way in which the rest could be, such as a deal. A search attaches `game` to its budget and
    calls `count_worlds`. It may then put `game` into one world after another, having undone all its moves in between.
    Within a world it is an ordinary game. Override the two methods that enter one as `cpdef`.
    """

    if TYPE_CHECKING:
        seen: Any  # For each player, a hash of what they had seen when the present world was entered.

    def __init__(self, game: Game) -> None:
        self.game = game
        self.simulations_per_world = 1  # More where drawing a world costs as much as several playouts.

    @property
    def is_hidden(self) -> bool:
        """Say whether anything is unknown, or may become so. If not, the game is already in its one world."""
        raise NotImplementedError

    def concealed(self) -> Game:
        """Return the game with only what the mover knows. Raises `Invalid`, placed from the problem's root."""
        return self.game

    def key(self) -> int | None:
        """Return the hash by which a strategy knows this information set, if the history from the opening is known."""
        return None

    def start_observing(self) -> None:
        """Set `seen` for a game that is at its opening, and was not concealed."""

    def count_worlds(self) -> float:
        """Get ready to enter worlds, and return how many there are: exactly if below 2**53, or infinity if unknown."""
        raise NotImplementedError

    def enter_random_world(self, rng: Random) -> cython.void:
        """Draw a world by its probability. If the game's budget ends before one is found, the game is left over."""

    def enter_world(self, number: cython.longlong) -> cython.void:
        """Enter one of fewer than 2**53 worlds, numbered from 0."""

    def weight_of(self, number: int) -> float:
        """Return how likely a numbered world is, beside the others."""
        return 1.0

    def play_observed(self, move: cython.int, seen: cython.p_ulonglong) -> cython.void:
        """Play a move, and fold what each player sees of it into their hash. By default all see the whole move."""
        self.game.play(move)
        player: cython.int
        for player in range(self.game.players):
            seen[player] = scramble(seen[player] + move + 1)

    def solver(self, budget: Budget, size: int) -> WorldSolver | None:
        """Return the game's own exact solver of one world after another, if it has one. It may take `size` bytes."""
        return None

    def solving_cost(self) -> float | None:
        """Estimate how many positions that solver visits in a world."""
        return None
