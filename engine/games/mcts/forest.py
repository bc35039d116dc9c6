"""A Monte Carlo tree for each thread.

Threads share nothing until the end, so none ever waits for another. Chaslot, Winands and van den Herik (2008),
"Parallel Monte-Carlo Tree Search", call this root parallelisation.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

from engine.budget import Budget
from engine.games.levels import Level
from engine.result import Result
from engine.rng import Random

UNLIMITED = 2**62


class Grower(Protocol):
    def run(self, simulations: int) -> None: ...


G = TypeVar("G", bound=Grower)


def grow_forest(
    budget: Budget,
    rng: Random,
    handicap: Level | None,
    plant: Callable[[Budget, Random, int], G],
    snapshot: Callable[[list[G]], Result | None],
) -> list[G]:
    """Return the grown trees. `plant(budget, rng, size)` starts one that may take `size` bytes."""
    threads = 1 if handicap else budget.threads  # A level is as strong on any machine.
    size = budget.bytes_left() // threads
    generators = [rng.split() for _ in range(threads)]
    trees: dict[int, G] = {}

    def grow(share: Budget, thread: int) -> None:
        trees[thread] = plant(share, generators[thread], size)
        trees[thread].run(handicap.simulations if handicap else UNLIMITED)

    # Snapshots are taken on the first thread, which may read only its own tree.
    budget.watch(lambda: snapshot([trees[0]]) if 0 in trees else None)
    if handicap:
        grow(budget, 0)
        budget.end_because("nodes")
    else:
        budget.in_threads(grow)
    if budget.error:
        raise budget.error
    return [trees[thread] for thread in sorted(trees)]
