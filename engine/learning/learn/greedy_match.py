"""Quick test games for the learning curve, in which each side looks one ply ahead."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.state import GameState
from engine.learning.actors import longest_episode
from engine.learning.model import Model

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.evaluation import Evaluation, NoEvaluation
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game, random_move
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game, random_move
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.rng import Random

    from engine.games.evaluation import NoEvaluation

RANDOM_PLIES = cython.declare(cython.const[cython.int], 2)  # So that games without chance differ.


def greedy_score(
    start: GameState, model: Model, opponent: Model | None, games: int, budget: Budget, rng: Random
) -> float | None:
    """Return the model's share of the points, taking each seat in turn; or None if the budget ends first.

    Without an `opponent`, the others take a win in one and otherwise move at random.
    """
    state = start.copy()
    game: Game = state.game
    game.attach(budget)
    ours: Evaluation = model.evaluation(state.features)
    theirs: Evaluation = opponent.evaluation(state.features) if opponent else NoEvaluation(game)
    storage: Block = Block()
    moves = cython.cast(cython.p_int, storage.require(game.max_moves * cython.sizeof(cython.int)))
    longest: cython.int = longest_episode(game)
    total: cython.double = 0
    for number in range(games):
        seat: cython.int = number % game.players
        length: cython.int = 0
        with cython.nogil:
            while game.player() != OVER and length < longest and budget.alive():
                if game.player() == CHANCE or (length < RANDOM_PLIES and not game.has_chance and game.players > 1):
                    game.play(random_move(game, rng))
                elif game.player() == seat:
                    game.play(greedy_move(game, ours, moves, rng))
                else:
                    game.play(greedy_move(game, theirs, moves, rng))
                length += 1
        total += game.payoff(seat) if game.player() == OVER else 0
        for _ in range(length):
            game.undo()
    return (1 + total / games / game.largest_payoff) / 2 if budget.alive() else None


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def greedy_move(game: Game, evaluation: Evaluation, moves: cython.p_int, rng: Random) -> cython.int:
    payoffs = cython.declare(cython.double[MAX_PLAYERS])
    mover, count = game.player(), game.moves(moves)
    best: cython.int = moves[0]
    highest: cython.double = -INFINITY
    index: cython.int
    for index in range(count):
        game.play(moves[index])
        if game.player() == OVER:
            payoffs[mover] = game.payoff(mover)
        else:
            evaluation.expected_payoffs(payoffs)
        game.undo()
        value = payoffs[mover] + 1e-9 * rng.uniform()  # Breaks ties.
        if value > highest:
            best, highest = moves[index], value
    return best
