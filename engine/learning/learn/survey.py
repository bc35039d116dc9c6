"""Random games, from which the learner finds what a game's cells hold and which symmetries its rules have."""

from dataclasses import dataclass, field

import numpy as np

from engine.budget import Budget
from engine.games.features import cells_of
from engine.games.game import random_move
from engine.games.state import GameState
from engine.learning.actors import longest_episode
from engine.learning.nnue.inputs import Ints
from engine.rng import Random

MOST_CELLS_READ = 2_000_000


@dataclass(frozen=True)
class SurveyedPly:
    mover: int
    legal: Ints  # In ascending order.
    move: int
    probability: float  # 1 for a player's move.


@dataclass
class SurveyedGame:
    plies: list[SurveyedPly] = field(default_factory=list)
    payoffs: list[float] | None = None  # None if it was cut short.


@dataclass(frozen=True)
class Survey:
    games: list[SurveyedGame]
    cells: Ints  # A row for each ply of each game, and last the starting position.

    @classmethod
    def take(cls, start: GameState, positions: int, budget: Budget, rng: Random) -> "Survey":
        """Play whole games until they have this many positions, or the budget ends."""
        state = start.copy()
        game, features = state.game, state.features
        game.attach(budget)
        games, cells = [], list[Ints]()
        while len(cells) < min(positions, MOST_CELLS_READ // features.cell_count) and budget.alive():
            games.append(played := SurveyedGame())
            while not game.is_over() and len(played.plies) < longest_episode(game) and budget.alive():
                cells.append(np.array(cells_of(features), np.int32))
                legal, move = np.array(sorted(game.legal_moves()), np.int32), random_move(game, rng)
                probability = game.probability(move) if game.is_chance() else 1
                played.plies.append(SurveyedPly(game.player(), legal, move, probability))
                game.play(move)
            if game.is_over():
                played.payoffs = [game.payoff(player) for player in range(game.players)]
            for _ in played.plies:
                game.undo()
        return cls(games, np.array([*cells, cells_of(start.features)], np.int32))

    def largest_payoff(self) -> float:
        return max((abs(payoff) for game in self.games for payoff in game.payoffs or ()), default=0)

    def branching(self) -> float:
        """Return the mean number of legal moves."""
        return float(np.mean([len(ply.legal) for game in self.games for ply in game.plies] or [1]))

    def cells_show_chance(self) -> bool:
        """Say whether chance's moves change the cells. Backgammon's leave the dice out."""
        by_chance = np.array([ply.mover < 0 for game in self.games for ply in game.plies], bool)
        return bool((self.cells[:-1] != self.cells[1:])[by_chance].any())
