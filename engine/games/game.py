"""The Game interface: the rules of a game, and nothing else.

A subclass is final, and declares `player`, `play`, `undo`, `payoff`, `key` and `probability` as `cpdef`, so that Python
can call them too. They cannot be `cpdef` here: looking for a Python override would need the GIL.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.rng import Random

    CHANCE: cython.int
    OVER: cython.int
    MAX_PLAYERS: cython.int
    HORIZON: cython.int
    NEVER: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.rng import Random


@cython.cclass
class Game:
    """A position that changes by `play` and changes back by `undo`. A move is an integer that only its game can read.

    These methods trust their arguments. A game must be able to play `horizon` moves beyond where it was made, copied or
    last `advance`d, and algorithms go no further.
    """

    def __init__(
        self,
        *,
        max_moves: int,
        players: int = 2,
        horizon: int = HORIZON,
        has_chance: bool = False,
        zero_sum: bool = True,
        won_on_points: bool = False,
        largest_payoff: float = 1,
    ) -> None:
        self.max_moves = max_moves  # The most that `moves` ever lists.
        self.players = players
        self.horizon = horizon
        self.has_chance = has_chance
        self.zero_sum = zero_sum  # Two players, whose payoffs cancel.
        self.won_on_points = won_on_points  # A bigger win beats a quicker one, so proofs carry no distance.
        self.largest_payoff = largest_payoff  # No payoff is further from 0.
        self.budget: Budget | None = None
        self.scratch = Block()
        self.scratch_moves = cython.cast(cython.p_int, self.scratch.require(max_moves * cython.sizeof(cython.int)))

    def player(self) -> cython.int:
        """Return who is to move: a player from 0, `CHANCE`, or `OVER`."""
        return OVER

    def moves(self, out: cython.p_int) -> cython.int:
        """Write the legal moves in their given order, and return how many: at least one unless the game is over."""
        return 0

    def play(self, move: cython.int) -> cython.void:
        pass

    def undo(self) -> cython.void:
        pass

    def payoff(self, player: cython.int) -> cython.double:
        """Return a player's payoff in a finished game."""
        return 0

    def key(self) -> cython.ulonglong:
        """Return a well-mixed hash of all that decides the result from here, bar what `draw_distance` tells.

        That includes the player to move, points already won, and the moves made so far if their number is limited.
        """
        return 0

    def probability(self, move: cython.int) -> cython.double:
        """Return the probability of one of chance's moves."""
        return 1

    def random_outcome(self, rng: Random) -> cython.int:
        """Draw one of chance's moves by its probability."""
        count = self.moves(self.scratch_moves)
        left = rng.uniform()
        index: cython.int
        for index in range(count - 1):
            left -= self.probability(self.scratch_moves[index])
            if left < 0:
                return self.scratch_moves[index]
        return self.scratch_moves[count - 1]

    def draw_distance(self, ply: cython.int) -> cython.int:
        """Return how many plies may pass before a rule that `key` cannot see draws the game.

        That is 0 if such a rule has ended it. Where repetition draws, it is also 0 if the position stood fewer than
        `ply` plies ago, and so occurs twice below the root of the search: that cycle can be played again.
        """
        return NEVER

    def copy(self) -> Game:
        """Return the same position, with its history and options, for another thread or job to play on."""
        raise NotImplementedError

    def advance(self, move: int) -> None:
        """Play a move for good. A game whose history has no fixed bound makes room here for a full `horizon` more."""
        self.play(move)

    def attach(self, budget: Budget) -> None:
        """Join a search. A game whose rules may be slow or faulty watches this budget's clock, and `fail`s it."""
        self.budget = budget

    def listed_every_move(self) -> bool:
        """Say whether the last call of `moves` finished. Slow rules stop at one legal move when the budget ends."""
        return True

    def cache_moves(self, budget: Budget) -> None:
        """Called by a search that lists positions' moves again and again, and runs no playouts on this copy."""

    def legal_moves(self) -> list[int]:
        """List the moves, of which a finished game has none."""
        count = 0 if self.player() == OVER else self.moves(self.scratch_moves)
        return [self.scratch_moves[index] for index in range(count)]

    def is_over(self) -> bool:
        return bool(self.player() == OVER)

    def is_chance(self) -> bool:
        return bool(self.player() == CHANCE)


def random_move(game: Game, rng: Random) -> cython.int:
    """Draw a move: chance's by its probability, a player's uniformly."""
    if game.player() == CHANCE:
        return game.random_outcome(rng)
    return game.scratch_moves[rng.below(game.moves(game.scratch_moves))]
