"""A Monte Carlo tree for each thread.

Threads share nothing until the end, so none ever waits for another. Chaslot, Winands and van den Herik (2008),
"Parallel Monte-Carlo Tree Search", call this root parallelisation.
"""

from collections.abc import Callable

from engine.budget import Budget
from engine.games.levels import Level
from engine.games.mcts.ranking import conclude
from engine.games.mcts.search_tree import SearchTree
from engine.games.mcts.tree_policy import TreePolicy
from engine.games.mcts.tree_search import TreeSearch
from engine.games.state import GameState
from engine.rng import Random

UNLIMITED = 2**62


def search_trees(
    root: GameState,
    budget: Budget,
    rng: Random,
    make_policy: Callable[[GameState, Random, int], TreePolicy],
    *,
    handicap: Level | None,
    solver: bool,
    top: int,
) -> list[SearchTree]:
    """Search, and return the trees. `make_policy(state, rng, thread)` is given that thread's own copy of the root."""
    threads = 1 if handicap else budget.threads  # A level is as strong on any machine.
    size = budget.bytes_left() // threads
    generators = [rng.split() for _ in range(threads)]
    trees: dict[int, SearchTree] = {}

    def run_thread(share: Budget, thread: int) -> None:
        own = root.copy()
        own.game.attach(share)
        search = TreeSearch(make_policy(own, generators[thread], thread), share, size, solver=solver, top=top)
        search.start()
        trees[thread] = search.tree
        search.run(handicap.simulations if handicap else UNLIMITED)

    # Snapshots are taken on the first thread, which may read only its own tree.
    budget.watch(lambda: conclude(root, [trees[0]], top) if 0 in trees else None)
    if handicap:
        run_thread(budget, 0)
        budget.end_because("nodes")
    else:
        budget.in_threads(run_thread)
    if budget.error:
        raise budget.error
    return [trees[thread] for thread in sorted(trees)]
