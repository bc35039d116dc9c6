"""Choosing a move with a learnt model."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.answer import Candidate, answer, finished
from engine.games.fallback import take_win, warned
from engine.games.levels import handicap, misjudge, too_few_simulations
from engine.games.problem import GameProblem
from engine.learning.mlp.model import MlpModel
from engine.result import Result

if TYPE_CHECKING:
    from engine.budget import COMPLETED, OUT_OF_DEPTH, OUT_OF_MEMORY, OUT_OF_NODES, Budget
    from engine.games.game import Game
    from engine.learning.guided_tree import GuidedTree
    from engine.learning.mlp.network import Network
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import COMPLETED, OUT_OF_DEPTH, OUT_OF_MEMORY, OUT_OF_NODES, Budget
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.learning.guided_tree import GuidedTree
    from cython.cimports.engine.learning.mlp.network import Network
    from cython.cimports.engine.rng import Random

# Under a depth limit the tree is finite. It counts as done after this many simulations for each of its nodes.
SIMULATIONS_TO_SETTLE = cython.declare(cython.const[cython.longlong], 100)
MOST_MOVES_DRAWN_FROM = 1_000  # By a level or a temperature. Listing tens of thousands would overrun the budget.


def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model: MlpModel,
    exploration: float,
    temperature: float,
    top: int,
    level: int,
) -> Result:
    if problem.game.is_over():
        return finished(problem.notation)
    own = problem.copy()
    game: Game = own.game
    game.attach(budget)
    weakness = handicap(level)
    tree: GuidedTree = GuidedTree(own.features, Network(model), rng, budget, exploration, budget.max_depth)
    tree.plant()
    budget.watch(lambda: answer(problem.notation, tree.ranking(top), top))
    grow(tree, budget, weakness.simulations if weakness else -1)

    ranking = tree.ranking(max(top, MOST_MOVES_DRAWN_FROM) if weakness or temperature else top)
    proof = None if weakness else tree.proof(problem.game)
    if weakness:
        ranking = misjudge(ranking, weakness, rng, game.largest_payoff)
    elif temperature and not proof:
        ranking = by_temperature(ranking, temperature, rng)
    if proof:
        return answer(problem.notation, ranking, top, solved=True, proof=proof)
    result = answer(problem.notation, take_win(problem, budget, ranking), top)
    # The policy already ranks the moves that no simulation reached.
    cut_short = too_few_simulations(budget.nodes, len(problem.game.legal_moves()), weakness)
    return warned(result) if cut_short and not tree.nodes[0].verdict else result


@cython.cfunc
def grow(tree: GuidedTree, budget: Budget, simulations: cython.longlong) -> cython.void:
    depth_is_the_limit: cython.bint = budget.limits.depth is not None and budget.limits.nodes is None
    with cython.nogil:
        while budget.nodes != simulations and not tree.nodes[0].verdict and budget.spend():
            if not tree.simulate():
                budget.end(OUT_OF_MEMORY)
            elif depth_is_the_limit and budget.nodes >= SIMULATIONS_TO_SETTLE * tree.size:
                budget.end(OUT_OF_DEPTH)
            budget.depth = tree.deepest
        budget.end(COMPLETED if tree.nodes[0].verdict else OUT_OF_NODES)


def by_temperature(ranking: list[Candidate], temperature: float, rng: Random) -> list[Candidate]:
    """Put in front a move drawn in proportion to its visits to the power of 1 / `temperature`.

    A move that is sure to lose is never drawn, however often it was visited before that was found out.
    """
    visits = [(candidate.visits or 0) if candidate.value > -1 else 0 for candidate in ranking]
    most = max(1, *visits)
    weights = [(count / most) ** (1 / temperature) for count in visits]
    left = rng.uniform() * sum(weights)
    for index, weight in enumerate(weights):
        left -= weight
        if left < 0:
            return [ranking[index], *ranking[:index], *ranking[index + 1 :]]
    return ranking
