"""The Game interface: all that a game algorithm knows of a game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote, suggest

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import tanh
    from engine.rng import Random

    CHANCE: cython.int
    OVER: cython.int
    MAX_PLAYERS: cython.int
    HORIZON: cython.int
    WIN: cython.int
    DECISIVE: cython.int
    NOISY: cython.int
    HOPELESS: cython.int
    TO_SEARCH: cython.int
    TO_SOLVE: cython.int
    TO_QUIETEN: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import tanh
    from cython.cimports.engine.rng import Random


@cython.cclass
class Game:
    """A position that changes by `play` and changes back by `undo`. A move is an integer that only its game can read.

    The compiled methods trust their arguments: only `parse` and a game's constructor face callers. A game must be able
    to play `horizon` moves beyond where it was made, copied or last `advance`d, and algorithms go no further.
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
        slot_count: int = 0,
        cell_count: int = 0,
        largest_payoff: float = 1,
        unit: str | None = None,
        margin: float = 0,
        score_scale: float = 0,
    ) -> None:
        self.max_moves = max_moves  # The most that `moves` ever lists.
        self.players = players
        self.horizon = horizon
        self.has_chance = has_chance
        self.zero_sum = zero_sum  # Two players, whose payoffs cancel.
        self.won_on_points = won_on_points  # A bigger win beats a quicker one, so proofs carry no distance.
        self.slot_count = slot_count  # 0 if the moves cannot be numbered.
        self.cell_count = cell_count  # 0 if a network cannot read the position.
        self.largest_payoff = largest_payoff  # No payoff is further from 0.
        self.unit = unit  # What `evaluate` counts, if players know it: "centipawns". Results then have a `score`.
        self.margin = margin  # What a quiet move may add to `evaluate`. Above 0, a search may pass over unlikely moves.
        self.score_scale = score_scale  # The advantage that is worth a payoff of 0.76. With 0, `evaluate` is a payoff.
        self.budget: Budget | None = None
        self.scratch = Block()
        self.scratch_moves = cython.cast(cython.p_int, self.scratch.require(max_moves * cython.sizeof(cython.int)))

    # The rules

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

    def probability(self, move: cython.int) -> cython.double:
        """Return the probability of one of chance's moves."""
        return 1

    def key(self) -> cython.ulonglong:
        """Return a well-mixed hash of all that decides the result from here, bar what `draw_distance` tells.

        That includes the player to move, points already won, and the moves made so far if their number is limited.
        """
        return 0

    def copy(self) -> Game:
        """Return the same position, with its history and settings, for another thread or job to play on."""
        raise NotImplementedError

    def advance(self, move: int) -> None:
        """Play a move for good. A game whose history has no fixed bound makes room here for a full `horizon` more."""
        self.play(move)

    def attach(self, budget: Budget) -> None:
        """Join a search. A game whose rules may be slow or faulty watches this budget's clock, and `fail`s it."""
        self.budget = budget

    # Judging a position

    def evaluate(self) -> cython.double:
        """Guess player 0's advantage in an unfinished game, in the game's own unit."""
        return 0

    def expected_payoff(self, score: cython.double) -> cython.double:
        """Turn an advantage in the game's own unit into a payoff. The function is increasing and odd."""
        return tanh(score / self.score_scale) if self.score_scale else score

    def set_weights(self, weights: dict[str, float]) -> None:
        """Override named features of a linear evaluation. The names have been checked."""

    # Hooks for depth-first search. Each is optional, also for a wrapper around another game.

    def final_score(self) -> cython.double:
        """Return player 0's result in a finished game that is won on points, in the unit of `evaluate`."""
        return self.payoff(0)

    def final_payoff(self, score: float) -> float:
        """Turn a `final_score` into the payoff."""
        return score

    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """Write a player's moves and how promising each looks, and return how many. Higher ranks are tried first.

        `TO_SEARCH` and `TO_SOLVE` (to the end of the game) want one move at least, and all but those that are provably
        no better than a listed one. Ordinary ranks lie between `HOPELESS` and `NOISY`; what a search learns of a move
        shifts its rank by up to 1,000. `TO_QUIETEN` wants only the noisy moves worth trying beyond the last ply.
        """
        if purpose == TO_QUIETEN:
            return 0
        count = self.moves(out)
        index: cython.int
        for index in range(count):
            ranks[index] = 0
        return count

    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        """Tighten, with certainty, the bounds on the mover's result under best play in an unfinished game.

        They count like `final_score` if the game is won on points, and otherwise by `WIN` and the plies from here. The
        search asks whether the result reaches `target`, so a costly bound that could not tell may be left out.
        """

    def plies_left(self) -> cython.int:
        """Guess how many plies remain. Near the end, an exact search is quicker without its table."""
        return HORIZON

    def draw_distance(self, ply: cython.int) -> cython.int:
        """Return how many plies may pass before a rule that `key` cannot see draws the game.

        That is 0 if such a rule has ended it. Where repetition draws, it is also 0 if the position stood fewer than
        `ply` plies ago, and so occurs twice below the root of the search: that cycle can be played again.
        """
        return WIN

    def threatened(self) -> cython.bint:
        """Say whether the mover must answer a threat, such as a check, before `evaluate` means anything."""
        return False

    def skip_turn(self) -> cython.bint:
        """Hand the turn over until `undo`, or return false if that might be better than any real move."""
        return False

    def solving_cost(self) -> float | None:
        """Guess how many positions an exact search from here visits: infinity if it is hopeless, None if unknown."""
        return None

    # Hooks for sampling

    def random_move(self, rng: Random) -> cython.int:
        """Draw a move: chance's by its probability, a player's uniformly."""
        count = self.moves(self.scratch_moves)
        if self.player() != CHANCE:
            return self.scratch_moves[rng.below(count)]
        left = rng.uniform()
        index: cython.int
        for index in range(count - 1):
            left -= self.probability(self.scratch_moves[index])
            if left < 0:
                return self.scratch_moves[index]
        return self.scratch_moves[count - 1]

    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        """Play to the end, write each player's payoff, and leave the position as it was.

        Moves are uniformly random, or if `heavy` may use knowledge of the game. This plain version takes up to half of
        the horizon, and calls a longer game a draw; a search tree stays within the other half.
        """
        plies: cython.int = 0
        while self.player() != OVER and plies < self.horizon // 2:
            self.play(self.random_move(rng))
            plies += 1
        finished: cython.bint = self.player() == OVER
        player: cython.int
        for player in range(self.players):
            payoffs[player] = self.payoff(player) if finished else 0
        for _ in range(plies):
            self.undo()

    # Hooks for learning

    def slot(self, move: cython.int) -> cython.int:
        """Number one of the mover's legal moves, from 0 to `slot_count - 1`, seen from the same side as `cells`."""
        return 0

    def cells(self, out: cython.p_int) -> cython.void:
        """Write the position as `cell_count` small integers, such as what stands on each square.

        Where a game is the same for both sides, write it as `viewpoint` sees it: a network then learns both at once.
        """

    def viewpoint(self) -> cython.int:
        """Return whose side `cells` takes in an unfinished game: the mover, or at a chance node whose turn it is."""
        return max(0, self.player())

    def symmetries(self) -> list[tuple[list[int], list[int]]]:
        """List the reflections and rotations, bar the identity, as (where each cell goes, where each slot goes)."""
        return []

    def identity(self) -> str:
        """Name the rules and options, whatever the position. A model serves only games of the same identity."""
        raise NotImplementedError

    # Notation

    def name(self, move: int) -> str:
        """Spell a move that is legal here."""
        raise NotImplementedError

    def name_line(self, line: list[int]) -> list[str]:
        """Spell a sequence of legal moves, leaving the game as it was."""
        names = []
        for move in line:
            names.append(self.name(move))
            self.play(move)
        for _ in line:
            self.undo()
        return names

    def parse(self, text: str) -> int:
        """Read a move, or raise `Invalid` saying why it cannot be played here."""
        by_name = {self.name(move): move for move in self.legal_moves()}
        if text in by_name:
            return by_name[text]
        alike = [name for name in by_name if name.casefold() == text.strip().casefold()]
        if len(alike) == 1:
            return by_name[alike[0]]
        if alike:
            raise Invalid(f"{quote(text)} could be {quote(alike[0])} or {quote(alike[1])}.")
        raise Invalid(f"{quote(text)} is not a legal move here. {suggest(text, by_name)}")

    def replay(self, text: str) -> None:
        """Play one entry of a record for good. It may follow a draw that nobody claimed, or imply a forced pass."""
        if self.is_over() and self.claimable_draw() is None:
            raise Invalid(f"The game is already over, so {quote(text)} cannot be played.")
        self.advance(self.parse(text))

    def claimable_draw(self) -> str | None:
        """Name the rule that has ended the game, if players could go on by not claiming it."""
        return None

    def position(self) -> Any:
        """Describe the position as a request's `position` would."""
        raise NotImplementedError

    # For uncompiled callers

    def to_move(self) -> int:
        return int(self.player())

    def seat(self) -> int:
        """Return the mover as callers number them. Partners have a seat each, and are one player to a search."""
        return self.to_move()

    def seat_payoffs(self) -> list[float]:
        return self.payoffs()

    def push(self, move: int) -> None:
        self.play(move)

    def pop(self) -> None:
        self.undo()

    def position_key(self) -> int:
        return int(self.key())

    def evaluation(self) -> float:
        return float(self.evaluate())

    def probability_of(self, move: int) -> float:
        return float(self.probability(move))

    def slot_of(self, move: int) -> int:
        return int(self.slot(move))

    def legal_moves(self) -> list[int]:
        count = 0 if self.player() == OVER else self.moves(self.scratch_moves)
        return [self.scratch_moves[index] for index in range(count)]

    def is_over(self) -> bool:
        return bool(self.player() == OVER)

    def is_chance(self) -> bool:
        return bool(self.player() == CHANCE)

    def payoffs(self) -> list[float]:
        return [self.payoff(player) for player in range(self.players)]

    def sample_move(self, rng: Random) -> int:
        return int(self.random_move(rng))

    def sample_playout(self, rng: Random, heavy: bool) -> list[float]:
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        self.playout(rng, heavy, payoffs)
        return [payoffs[player] for player in range(self.players)]

    def cell_values(self) -> list[int]:
        block: Block = Block()
        values = cython.cast(cython.p_int, block.require(self.cell_count * cython.sizeof(cython.int)))
        self.cells(values)
        return [values[index] for index in range(self.cell_count)]
