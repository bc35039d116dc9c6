"""The registry entries of this family."""

import math
from collections.abc import Mapping
from typing import Any

from engine.algorithm import Algorithm, Need, Param
from engine.errors import Invalid
from engine.games.levels import FULL_STRENGTH

GAME = ("game",)

NOTHING_HIDDEN = Need("a position with nothing hidden", lambda problem: not problem.is_hidden)
NO_CHANCE = Need("a game without chance", lambda problem: not problem.game.has_chance)
ZERO_SUM = Need("two players whose payoffs cancel", lambda problem: problem.game.zero_sum)

TOP = Param("top", "integer", "How many of the best moves to list in `moves`.", 1, minimum=1)
LEVEL = Param("level", "integer", "From 1, a beginner, to 10, full strength.", FULL_STRENGTH, 1, FULL_STRENGTH)
MODEL = Param(
    "model",
    "model",
    "The id of a learnt model, to stand in for the game's evaluation.",
    check=lambda problem, model: model.check_fits(problem.game),
)


def player_to_move(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    """The `check` of every algorithm that picks a move. Those that count or learn may start with chance."""
    if problem.game.is_chance():
        example = problem.game.name(problem.game.legal_moves()[0])
        raise Invalid(f"Chance is to move, not a player. Add its outcome to moves, such as {example!r}.", "problem")


MCTS = Algorithm(
    "mcts",
    GAME,
    summary="Monte Carlo tree search: UCT with a solver, for any number of players, with or without chance.",
    guarantee="Converges to best play; `optimal` once the solver has proven the position.",
    citation="Kocsis and Szepesvári (2006); Winands, Björnsson and Saito (2008); Gelly and Silver (2011)",
    search="engine.games.algorithms.mcts:search",
    params=(
        Param("exploration", "number", "The weight of UCT's bonus for rarely tried moves.", math.sqrt(2), 0, 1e6),
        Param(
            "playout",
            "string",
            "`heavy` uses what the game knows; `random` is uniform over the legal moves.",
            "heavy",
            choices=("heavy", "random"),
        ),
        Param("solver", "boolean", "Back up proven results, and stop once the position is solved.", True),
        TOP,
        LEVEL,
    ),
    needs=(NOTHING_HIDDEN,),
    check=player_to_move,
)

ALGORITHMS: tuple[Algorithm, ...] = (MCTS,)
