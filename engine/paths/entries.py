"""The registry entries of this family."""

from typing import Any

from engine.algorithm import Algorithm, Need, Param
from engine.errors import Invalid

EVERY_TYPE = ("graph", "grid", "sliding_puzzle", "motion", "puzzle")
BLIND, INFORMED = "engine.paths.problem:prepare_blind", "engine.paths.problem:prepare_informed"

WINSTON = "Winston (1992), Artificial Intelligence, chapters 4 and 5"
RUSSELL_NORVIG = "Russell and Norvig, Artificial Intelligence: A Modern Approach, section 4.5"

CHEAPEST = "The cheapest path."
CHEAPEST_IF_ADMISSIBLE = "The cheapest path, if the heuristic never overestimates."
FEWEST_STEPS = "The fewest steps, which is the cheapest path if all steps cost the same."
SOME_PATH = "A path if there is one, at any cost."


def _check_closest(problem: Any, closest: bool) -> None:
    if closest and problem.kind != "grid":
        raise Invalid(f"Only a grid has a closest cell, and this is a {problem.kind}. Leave closest out.")


TRACE = Param("trace", "boolean", "Also return the first 10,000 states in the order expanded.", False)
CLOSEST = Param(
    "closest", "boolean", "On a grid, go as near as possible to a goal that is out of reach.", False, check=_check_closest
)


def _entry(
    name: str,
    search: str,
    prepare: str,
    summary: str,
    guarantee: str,
    citation: str,
    *params: Param,
    problems: tuple[str, ...] = EVERY_TYPE,
    needs: tuple[Need, ...] = (),
) -> Algorithm:
    params = (*params, TRACE, CLOSEST)
    return Algorithm(name, problems, summary, guarantee, citation, f"engine.paths.{search}", params, needs, prepare)


ALGORITHMS: tuple[Algorithm, ...] = (
    _entry(
        "uniform_cost",
        "algorithms.best_first:uniform_cost",
        BLIND,
        "Extends the cheapest path so far, keeping one path to each state.",
        CHEAPEST,
        "Dijkstra (1959), A Note on Two Problems in Connexion with Graphs",
    ),
    _entry(
        "a_star",
        "algorithms.best_first:a_star",
        INFORMED,
        "Extends the path whose cost plus estimate is lowest, and reopens a state on finding a cheaper way to it.",
        "At most `weight` times the cheapest cost, if the heuristic never overestimates.",
        "Hart, Nilsson and Raphael (1968), A Formal Basis for the Heuristic Determination of Minimum Cost Paths",
        Param("weight", "number", "Multiplies the estimate. Above 1, trades cost for speed.", 1.0, 0, 1_000_000),
    ),
    _entry(
        "branch_and_bound",
        "algorithms.best_first:branch_and_bound",
        BLIND,
        "Extends the cheapest partial path. With both of its options it is A*.",
        "The cheapest path; with `underestimates`, if the heuristic never overestimates.",
        WINSTON,
        Param("underestimates", "boolean", "Add the heuristic to each path's cost.", False),
        Param("dynamic_programming", "boolean", "Keep only the cheapest path to each state.", False),
    ),
    _entry(
        "best_first",
        "algorithms.best_first:greedy",
        INFORMED,
        "Extends the path that seems nearest the goal, whatever it has cost.",
        SOME_PATH,
        WINSTON,
    ),
    _entry(
        "nondeterministic",
        "algorithms.best_first:nondeterministic",
        BLIND,
        "Puts each new path at a random place in the queue.",
        SOME_PATH,
        WINSTON,
    ),
)
