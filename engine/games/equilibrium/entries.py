"""The registry entries of the algorithms that find or play a mixed strategy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.algorithm import Algorithm, Need, Param, Preference
from engine.errors import Invalid
from engine.games.entries import GAME, LEVEL, MODEL, ROOT_PARAMS, TOP, player_to_move
from engine.games.equilibrium.tree_size import estimate_tree

# `auto` solves a game if its tree has at most so many nodes: for each millisecond, or in all under a count of nodes.
SOLVED_NODES_PER_MS, MOST_SOLVED_NODES, FEWEST_ITERATIONS = 200, 30_000, 200

DESCRIBED_AND_HIDDEN = Need(
    "a described game with hidden information", lambda problem: problem.may_hide and problem.spec.has_opening
)
WHOLE_HISTORY = Need(
    "all the moves from the opening",
    lambda problem: problem.information_set.key() is not None or problem.game.is_chance() or problem.game.is_over(),
)
CITATION = "Zinkevich et al. (2007); Lanctot et al. (2009); Brown and Sandholm (2019)"


def _at_the_opening(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if not problem.is_at_opening:
        raise Invalid("cfr solves a game from its opening. For a move later on, send its model with auto.", "problem")
    if problem.game.is_over():
        raise Invalid("This game is over before it begins, so there is nothing to solve.", "problem")


def _check_strategy(problem: Any, model: Any) -> None:
    model.check_fits(problem)
    if model.kind != "cfr":
        raise Invalid(f"This model was made by {model.kind}, and a game with hidden information takes one of cfr.")


def _is_quick_to_solve(problem: Any, params: Mapping[str, Any], limits: Any) -> bool:
    if not (DESCRIBED_AND_HIDDEN.met_by(problem) and problem.game.zero_sum) or limits.depth:
        return False
    most_nodes = SOLVED_NODES_PER_MS * limits.time_ms
    if limits.nodes:
        most_nodes = min(most_nodes, MOST_SOLVED_NODES) if limits.nodes >= FEWEST_ITERATIONS else 0
    return bool(estimate_tree(problem.spec.start(None)).nodes <= most_nodes)


CFR = Algorithm(
    "cfr",
    GAME,
    summary="Counterfactual regret minimisation: a mixed strategy for every player, which is stored as a model.",
    guarantee="Converges to an equilibrium if two players' payoffs cancel; else it need not. A node is an iteration.",
    citation=CITATION,
    search="engine.learning.cfr:search",
    params=(Param("sampling", "boolean", "Sample the tree even where all of it could be walked.", False),),
    needs=(DESCRIBED_AND_HIDDEN,),
    check=_at_the_opening,
    learns=True,
)

EQUILIBRIUM = Algorithm(
    "equilibrium",
    GAME,
    summary="Draws a move from the strategy in a `model` of cfr. Without one it runs cfr first, and stores nothing.",
    guarantee="As hard to exploit as the strategy is. It does not try to exploit a weak opponent.",
    citation=CITATION,
    search="engine.games.equilibrium.play:search",
    params=(
        replace(MODEL, summary="The id of a model that cfr made for this game.", check=_check_strategy),
        replace(TOP, summary="How many moves to list in `moves`. Default: all.", default=None),
        LEVEL,
        *ROOT_PARAMS,
    ),
    needs=(DESCRIBED_AND_HIDDEN, WHOLE_HISTORY),
    check=player_to_move,
    preferred=(
        Preference(40, "a hidden game with a `model`", lambda problem, params, limits: "model" in params),
        Preference(25, "a hidden zero-sum game that is small enough to solve within the budget", _is_quick_to_solve),
    ),
)

ALGORITHMS = (CFR, EQUILIBRIUM)
