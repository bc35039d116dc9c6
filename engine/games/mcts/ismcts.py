"""Information-set Monte Carlo tree search as a job."""

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate
from engine.games.fallback import fall_back, take_win
from engine.games.information import NO_WORLD
from engine.games.live.move_search import move_search
from engine.games.mcts.leaf_evaluator import PlayoutEvaluator
from engine.games.mcts.ranking import conclude, is_cut_short
from engine.games.mcts.root_parallel import search_trees
from engine.games.mcts.selection.information_sets import InformationSetUct
from engine.games.mcts.selection.uct import Uct
from engine.games.mcts.tree_policy import TreePolicy
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.result import Result
from engine.rng import Random


@move_search
def search(
    problem: GameProblem, budget: Budget, rng: Random, *, exploration: float, playout: str, top: int, level: int
) -> Result:
    """What holds in one world proves nothing of another, so the solver runs only once nothing is hidden."""
    game, hidden = problem.game, problem.is_hidden
    handicap = levels.handicap(level)
    samplers: list[InformationSetUct] = []

    def make_policy(state: GameState, own_rng: Random, _thread: int) -> TreePolicy:
        evaluator = PlayoutEvaluator(state.playout(heavy=playout == "heavy"), own_rng)
        if hidden:
            samplers.append(policy := InformationSetUct(evaluator, own_rng, exploration, state.information_set))
            return policy
        return Uct(evaluator, own_rng, exploration)

    def choose(ranking: list[Candidate]) -> list[Candidate]:
        if handicap:
            ranking = levels.misjudge(ranking, handicap, rng, game.largest_payoff)
        return take_win(problem, budget, ranking)

    settings = None if hidden else ("ismcts", playout)
    trees = search_trees(problem, budget, rng, make_policy, settings, handicap=handicap, solver=not hidden, top=top)
    cut_short = is_cut_short(problem, trees, handicap)
    result = None if cut_short else conclude(problem, trees, top, choose)
    result = result or fall_back(problem, budget, top, stats={"prunings": 0})
    result.stats["worlds"] = sum(policy.worlds_entered for policy in samplers)
    if hidden and budget.nodes and not result.stats["worlds"]:
        result.warnings = [NO_WORLD]
    return result
