"""Choosing a move with a learnt model."""

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate
from engine.games.fallback import fall_back, take_win, warned
from engine.games.live.move_search import move_search
from engine.games.mcts.ranking import conclude, is_cut_short
from engine.games.mcts.root_parallel import search_trees
from engine.games.mcts.selection.puct import Puct
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.learning.model import Model
from engine.result import Result
from engine.rng import Random

MOST_MOVES_DRAWN_FROM = 1_000  # By a temperature. Listing tens of thousands would overrun the budget.
HELPER_NOISE = 0.25  # PUCT draws nothing, so without noise every thread would grow the same tree.


@move_search
def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model: Model,
    exploration: float,
    temperature: float,
    top: int,
    level: int,
) -> Result:
    game = problem.game
    handicap = levels.handicap(level)
    ends_by_depth = budget.limits.nodes is None

    def make_policy(state: GameState, own_rng: Random, thread: int) -> Puct:
        evaluator = model.leaf_evaluator(state.features)
        return Puct(evaluator, own_rng, exploration, HELPER_NOISE if thread else 0, ends_by_depth)

    real = not model.replaces_rules  # What a model imagines proves nothing, and rests on the root that it started from.
    settings = ("puct", model) if real else None
    trees = search_trees(problem, budget, rng, make_policy, settings, handicap=handicap, solver=real, top=top)
    solved = any(tree.is_solved() for tree in trees)

    def choose(ranking: list[Candidate]) -> list[Candidate]:
        if handicap:
            ranking = levels.misjudge(ranking, handicap, rng, game.largest_payoff)
        elif solved:
            return ranking
        elif temperature:
            ranking = by_temperature(ranking, temperature, rng, game.largest_payoff)
        return take_win(problem, budget, ranking) if real else ranking

    result = conclude(problem, trees, top, choose, MOST_MOVES_DRAWN_FROM if temperature else levels.MOVES_WEIGHED)
    if result is None:
        return fall_back(problem, budget, top, stats={"prunings": 0})
    # The policy already ranks the moves that no simulation reached.
    cut_short = is_cut_short(problem, trees, handicap)
    return warned(result) if cut_short else result


def by_temperature(ranking: list[Candidate], temperature: float, rng: Random, scale: float = 1) -> list[Candidate]:
    """Put in front a move drawn in proportion to its visits to the power of 1 / `temperature`.

    A move that is sure to lose is never drawn, however often it was visited before that was found out.
    """
    visits = [(candidate.visits or 0) if candidate.value > -scale else 0 for candidate in ranking]
    most = max(1, *visits)
    weights = [(count / most) ** (1 / temperature) for count in visits]
    left = rng.draw_seed() % 2**52 / 2**52 * sum(weights)
    for index, weight in enumerate(weights):
        left -= weight
        if left < 0:
            return [ranking[index], *ranking[:index], *ranking[index + 1 :]]
    return ranking
