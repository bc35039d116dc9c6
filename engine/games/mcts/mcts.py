"""Monte Carlo tree search with playouts, as a job."""

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate, finished
from engine.games.fallback import fall_back, take_win, warned
from engine.games.mcts.leaf_evaluator import PlayoutEvaluator
from engine.games.mcts.ranking import conclude
from engine.games.mcts.root_parallel import search_trees
from engine.games.mcts.selection.rave import Rave
from engine.games.mcts.selection.uct import Uct
from engine.games.mcts.tree_policy import TreePolicy
from engine.games.playout import PlacementPlayout
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.result import Result
from engine.rng import Random


def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    *,
    exploration: float,
    playout: str,
    solver: bool,
    top: int,
    level: int,
) -> Result:
    game = problem.game
    if game.is_over():
        return finished(problem.notation)
    handicap = levels.handicap(level)

    def make_policy(state: GameState, own_rng: Random, _thread: int) -> TreePolicy:
        own = state.playout(heavy=playout == "heavy")
        evaluator = PlayoutEvaluator(own, own_rng)
        if own.heavy and isinstance(own, PlacementPlayout):
            return Rave(evaluator, own_rng, exploration, own)
        return Uct(evaluator, own_rng, exploration)

    trees = search_trees(problem, budget, rng, make_policy, handicap=handicap, solver=solver, top=top)
    solved = any(tree.is_solved() for tree in trees)
    cut_short = not solved and levels.too_few_simulations(budget.nodes, len(game.legal_moves()), handicap)

    def choose(ranking: list[Candidate]) -> list[Candidate]:
        if handicap:
            ranking = levels.misjudge(ranking, handicap, rng, game.largest_payoff)
        return take_win(problem, budget, ranking) if handicap or cut_short or not solver else ranking

    result = conclude(problem, trees, top, choose)
    if result and not cut_short:
        return result
    if result and playout == "heavy" and isinstance(problem.playout(heavy=True), PlacementPlayout):
        return warned(result)  # Its priors know more than a shallow look does.
    return fall_back(problem, budget, top, stats={"prunings": 0})
