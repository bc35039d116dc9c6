"""Every algorithm, gathered from the `entries` modules, and the choice among them that `auto` stands for."""

import functools
from collections.abc import Mapping
from typing import Any

from engine.algorithm import Algorithm, Preference
from engine.constraints import entries as constraints
from engine.errors import Invalid, quote, suggest
from engine.games import entries as games
from engine.games.equilibrium import entries as equilibrium
from engine.learning import entries as learning
from engine.limits import Limits
from engine.optimisation import entries as optimisation
from engine.paths import entries as paths
from engine.problem import Problem

FAMILIES: dict[str, tuple[Algorithm, ...]] = {
    "paths": paths.ALGORITHMS,
    "games": games.ALGORITHMS + equilibrium.ALGORITHMS + learning.ALGORITHMS,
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
    need = next((entry.unmet_need(problem) for entry in named if entry.searches(problem.kind, problem.interface)), None)
    reason = need.refusal(problem) if need else f"does not search a problem of type {problem.kind}"
    raise Invalid(f"{name} {reason}. These fit: {', '.join(fitting)}.")


def choose(problem: Problem, params: Mapping[str, Any], limits: Limits) -> Algorithm:
    """Return what `auto` stands for: the most preferred algorithm that fits, among those that take the `params` sent.

    If none takes them all, it is one that takes the most, and checking its parameters then names the others.
    """
    cases = _cases(problem.kind, problem.interface)
    if params:
        cases = sorted(cases, key=lambda case: len(params.keys() - {param.name for param in case[0].params}))
    for algorithm, preference in cases:
        has_required = all(param.name in params for param in algorithm.params if param.required)
        if has_required and preference.holds(problem, params, limits) and algorithm.fits(problem):
            return algorithm
    raise Invalid("No algorithm fits this problem as it is. Name one, to hear what it needs.")


@functools.cache
def _cases(kind: str, interface: str | None) -> list[tuple[Algorithm, Preference]]:
    """List the preferences for a type of problem from the highest rank down. A test may be slow, so order matters."""
    searching = [algorithm for algorithm in ALGORITHMS if algorithm.searches(kind, interface)]
    cases = [(algorithm, preference) for algorithm in searching for preference in algorithm.preferred]
    # Any other search may be chosen because it takes the parameters sent, bar learning, whose result is a model.
    cases += [(algorithm, Preference(0, "its parameters")) for algorithm in searching if not algorithm.learns]
    return sorted(cases, key=lambda case: -case[1].rank)
