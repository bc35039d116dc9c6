"""Monte Carlo tree search with playouts, as a job."""

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate
from engine.games.fallback import fall_back, take_win, warned
from engine.games.live.move_search import move_search
from engine.games.mcts.leaf_evaluator import PlayoutEvaluator
from engine.games.mcts.mast import MastEvaluator
from engine.games.mcts.ranking import conclude, is_cut_short
from engine.games.mcts.root_parallel import search_trees
from engine.games.mcts.selection.grave import Grave
from engine.games.mcts.selection.rave import Rave
from engine.games.mcts.selection.uct import Uct
from engine.games.mcts.tree_policy import TreePolicy
from engine.games.playout import PlacementPlayout
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.result import Result
from engine.rng import Random

TELLING_SIMULATIONS = 100


@move_search
def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    *,
    exploration: float,
    selection: str,
    playout: str,
    decisive_moves: bool,
    cutoff: str,
    mobility_weight: float,
    solver: bool,
    proof_depth: int,
    top: int,
    level: int,
) -> Result:
    game = problem.game
    handicap = levels.handicap(level)

    def make_policy(state: GameState, own_rng: Random, _thread: int) -> TreePolicy:
        if selection == "grave" or playout == "mast" or decisive_moves or cutoff != "none" or mobility_weight:
            mast = MastEvaluator(
                state, own_rng, playout=playout, decisive=decisive_moves, cutoff=cutoff, mobility_weight=mobility_weight
            )
            return (Grave if selection == "grave" else Uct)(mast, own_rng, exploration)
        own = state.playout(heavy=playout == "heavy")
        evaluator = PlayoutEvaluator(own, own_rng)
        if selection == "auto" and own.heavy and isinstance(own, PlacementPlayout):
            return Rave(evaluator, own_rng, exploration, own)
        return Uct(evaluator, own_rng, exploration)

    settings = "mcts", selection, playout, decisive_moves, cutoff, mobility_weight
    trees = search_trees(
        problem, budget, rng, make_policy, settings, handicap=handicap, solver=solver, proof_depth=proof_depth, top=top
    )
    cut_short = is_cut_short(problem, trees, handicap)

    def choose(ranking: list[Candidate]) -> list[Candidate]:
        if handicap:
            ranking = levels.misjudge(ranking, handicap, rng, game.largest_payoff)
        return take_win(problem, budget, ranking) if handicap or cut_short or not solver else ranking

    result = conclude(problem, trees, top, choose)
    if result and not cut_short:
        return result
    has_priors = (
        selection == "auto" and playout == "heavy" and isinstance(problem.playout(heavy=True), PlacementPlayout)
    )
    if result and (has_priors or (selection == "grave" and budget.nodes >= TELLING_SIMULATIONS)):
        return warned(result)  # These know more of the untried moves than a shallow look does.
    return fall_back(problem, budget, top, stats={"prunings": 0})
