"""A Monte Carlo tree for each thread.

Threads share nothing until the end, so none ever waits for another. Chaslot, Winands and van den Herik (2008),
"Parallel Monte-Carlo Tree Search", call this root parallelisation.
"""

from collections.abc import Callable
from typing import Any

from engine.budget import Budget
from engine.games.levels import Level
from engine.games.live.sessions import SESSIONS
from engine.games.live.time_manager import TimeManager
from engine.games.mcts.ranking import conclude
from engine.games.mcts.search_tree import SearchTree
from engine.games.mcts.tree_policy import TreePolicy
from engine.games.mcts.tree_search import TreeSearch
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.rng import Random

UNLIMITED = 2**62
FAMILIES_KEPT_PER_MS = 150  # Of the budget's time. Copying a session's tree then takes a few percent of it.
FIRST_SLICE = 64  # Simulations, on a clock.
CLOSE_RIVAL = 0.6  # Of the best move's visits.
EXTENSION_WHEN_CLOSE = 2


def search_trees(
    root: GameProblem,
    budget: Budget,
    rng: Random,
    make_policy: Callable[[GameState, Random, int], TreePolicy],
    settings: tuple[Any, ...] | None,
    *,
    handicap: Level | None,
    solver: bool,
    top: int,
    proof_depth: int = 0,
) -> list[SearchTree]:
    """Search, and return the trees. `make_policy(state, rng, thread)` is given that thread's own copy of the root.

    A session goes on from its last trees if they were grown with the same `settings`. None keeps nothing.
    """
    threads = 1 if handicap else budget.threads  # A level is as strong on any machine.
    size = budget.bytes_left() // threads
    generators = [rng.split() for _ in range(threads)]
    trees: dict[int, SearchTree] = {}
    in_session = root.session is not None and not (
        settings is None or handicap or root.is_restricted or budget.limits.depth
    )
    # Unless the players are opposed, a proof breaks ties against the root's player.
    conditions = settings, solver, root.game.zero_sum or root.game.player()
    kept = SESSIONS.take(root, conditions) if in_session else None

    def run_thread(share: Budget, thread: int) -> None:
        own = root.copy()
        own.game.attach(share)
        policy = make_policy(own, generators[thread], thread)
        if root.is_restricted:
            policy.restrict(root.root_moves)
        search = TreeSearch(policy, share, size, solver=solver, proof_depth=proof_depth, top=top)
        most_families = FAMILIES_KEPT_PER_MS * budget.limits.time_ms
        if not (kept and thread in kept.value and search.resume(kept.value.pop(thread), kept.moves, most_families)):
            search.start()
        trees[thread] = search.tree
        if thread == 0 and budget.limits.clock_ms is not None and not handicap:
            _run_on_the_clock(search, share)
        else:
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
    grown = [trees[thread] for thread in sorted(trees)]
    if in_session:
        SESSIONS.keep(root, conditions, dict(trees), sum(tree.detach() for tree in grown))
    return grown


def _run_on_the_clock(search: TreeSearch, budget: Budget) -> None:
    """Ask the time manager whenever the simulations have grown by half. A close race for best move gets longer."""
    manager = TimeManager(budget)
    while not budget.ended():
        search.run(max(FIRST_SLICE, budget.nodes // 2))
        move, value, rival = search.tree.leader()
        if rival < CLOSE_RIVAL or budget.elapsed_ms() >= EXTENSION_WHEN_CLOSE * manager.planned_ms():
            manager.should_stop(move, value / search.tree.largest_payoff)
