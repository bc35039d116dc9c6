"""Every algorithm, gathered from its family's `entries` module."""

from engine.algorithm import Algorithm
from engine.constraints import entries as constraints
from engine.errors import Invalid, quote, suggest
from engine.games import entries as games
from engine.learning import entries as learning
from engine.optimisation import entries as optimisation
from engine.paths import entries as paths
from engine.problem import Problem

FAMILIES: dict[str, tuple[Algorithm, ...]] = {
    "paths": paths.ALGORITHMS,
    "games": games.ALGORITHMS + learning.ALGORITHMS,
    "optimisation": optimisation.ALGORITHMS,
    "constraints": constraints.ALGORITHMS,
}
ALGORITHMS = tuple(algorithm for family in FAMILIES.values() for algorithm in family)


def find(name: str, problem: Problem) -> Algorithm:
    """Return the algorithm of that name for this problem, or raise `Invalid` with those that would do."""
    named = [algorithm for algorithm in ALGORITHMS if algorithm.name == name]
    for algorithm in named:
        if algorithm.fits(problem):
            return algorithm

    fitting = ["auto", *(algorithm.name for algorithm in ALGORITHMS if algorithm.fits(problem))]
    if not named:
        raise Invalid(f"There is no algorithm {quote(name)}. {suggest(name, fitting)}")
    need = next((entry.unmet_need(problem) for entry in named if problem.kind in entry.problems), None)
    reason = f"needs {need.summary}{need.when_unmet}" if need else f"does not search a problem of type {problem.kind}"
    raise Invalid(f"{name} {reason}. These fit: {', '.join(fitting)}.")
