"""The registry entries of this family."""

from collections.abc import Mapping
from typing import Any

from engine.algorithm import Algorithm, Need, Param, resolve
from engine.errors import Invalid

PROBLEMS = ("cryptarithm", "sudoku", "coloring", "constraints")


def _check_wishes(problem: Any, params: Mapping[str, Any], limits: object) -> None:
    if params["target"] is not None and not problem.has_objective:
        raise Invalid("This problem has no objective, so the search stops at its first solution.", "params", "target")
    if params["solutions"] is not None and problem.kind == "coloring" and problem.has_objective:
        raise Invalid("To list colourings, say how many `colors` they may use.", "params", "solutions")


WISHES = (
    Param("solutions", "integer", "List up to this many solutions: the best, given an objective.", None, 1, 100_000),
    Param(
        "initial",
        "any",
        "A solution to start from; the result is never worse. One that breaks constraints still serves as a hint.",
        check=lambda problem, solution: problem.read(solution),
    ),
    Param("target", "number", "Stop at an objective this good."),
)
PROPAGATION = Param(
    "propagation",
    "string",
    "What is inferred from each assignment.",
    "arc_consistency",
    choices=("none", "forward_checking", "arc_consistency"),
)
ORDERING = Param(
    "ordering",
    "string",
    "Which variable comes next. `weighted` is the one with the fewest values for its dead ends so far, and restarts.",
    "weighted",
    choices=("given", "fewest_values", "weighted"),
)
TRANSLATABLE = Need(
    "integers below 2**55, and floats, varying powers and bit operations only on variables with few values",
    lambda problem: resolve("engine.constraints.sat.plan:plan")(problem.model) is not None,
)
COMPLETE = "Given time, it proves a solution best, lists them all, or proves that there is none."

ALGORITHMS: tuple[Algorithm, ...] = (
    Algorithm(
        name="backtracking",
        problems=PROBLEMS,
        summary="Assigns one variable at a time, infers what it can, and backs up from dead ends.",
        guarantee=COMPLETE,
        citation="Haralick and Elliott (1980); Mackworth (1977); Boussemart, Hemery, Lecoutre and Sais (2004)",
        search="engine.constraints.turns:backtracking",
        params=(PROPAGATION, ORDERING, *WISHES),
        check=_check_wishes,
    ),
    Algorithm(
        name="min_conflicts",
        problems=PROBLEMS,
        summary="Repairs a complete assignment, changing a variable in conflict to the value that breaks the least.",
        guarantee="A solution meets every constraint. It proves only what propagation shows before it starts.",
        citation="Minton, Johnston, Philips and Laird (1992)",
        search="engine.constraints.turns:min_conflicts",
        params=WISHES,
        check=_check_wishes,
    ),
    Algorithm(
        name="generate_and_test",
        problems=PROBLEMS,
        summary="Tests every complete assignment in turn.",
        guarantee=COMPLETE,
        citation="Winston, Artificial Intelligence",
        search="engine.constraints.turns:generate_and_test",
        params=WISHES,
        check=_check_wishes,
    ),
    Algorithm(
        name="portfolio",
        problems=PROBLEMS,
        summary="Min-conflicts and backtracking take turns, and share the best solution.",
        guarantee=COMPLETE,
        citation="Gomes and Selman (2001)",
        search="engine.constraints.turns:portfolio",
        params=WISHES,
        check=_check_wishes,
    ),
    Algorithm(
        name="cp_sat",
        problems=PROBLEMS,
        summary="OR-Tools' CP-SAT, which learns from its dead ends and uses linear relaxations. For hard models.",
        guarantee=COMPLETE,
        citation="Perron and Didier, CP-SAT",
        search="engine.constraints.sat.cp_sat:search",
        prepare="engine.constraints.sat.cp_sat:prepare",
        params=WISHES,
        needs=(TRANSLATABLE,),
        check=_check_wishes,
    ),
)
