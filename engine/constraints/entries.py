"""The registry entries of this family."""

from collections.abc import Mapping
from typing import Any

from engine.algorithm import OR_TOOLS, Algorithm, Need, Param, resolve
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


def _entry(name: str, params: tuple[Param, ...] = (), **options: Any) -> Algorithm:
    usual: dict[str, Any] = {
        "guarantee": "Given time, it proves a solution best, lists them all, or proves that there is none.",
        "search": f"engine.constraints.turns:{name}",
        "prepare": "engine.constraints.problem:prepare_start",
    }
    return Algorithm(name, PROBLEMS, params=(*params, *WISHES), check=_check_wishes, **usual | options)


ALGORITHMS: tuple[Algorithm, ...] = (
    _entry(
        name="backtracking",
        summary="Assigns one variable at a time, infers what it can, and backs up from dead ends.",
        citation="Haralick and Elliott (1980); Mackworth (1977); Boussemart, Hemery, Lecoutre and Sais (2004)",
        params=(PROPAGATION, ORDERING),
    ),
    _entry(
        name="min_conflicts",
        summary="Repairs a complete assignment, changing a variable in conflict to the value that breaks the least.",
        guarantee="A solution meets every constraint. It proves only what propagation shows before it starts.",
        citation="Minton, Johnston, Philips and Laird (1992)",
    ),
    _entry(
        name="generate_and_test",
        summary="Tests every complete assignment in turn.",
        citation="Winston, Artificial Intelligence",
    ),
    _entry(
        name="portfolio",
        summary="Min-conflicts and backtracking take turns, and share the best solution.",
        citation="Gomes and Selman (2001)",
    ),
    _entry(
        name="cp_sat",
        summary="OR-Tools' CP-SAT, which learns from its dead ends and uses linear relaxations. For hard models.",
        citation="Perron and Didier, CP-SAT",
        search="engine.constraints.sat.cp_sat:search",
        prepare="engine.constraints.sat.cp_sat:prepare",
        needs=(OR_TOOLS, TRANSLATABLE),
    ),
    _entry(
        name="hybrid",
        summary="The portfolio has a short head start, and then CP-SAT takes over. The best solution of either stands.",
        citation="Gomes and Selman (2001); Perron and Didier, CP-SAT",
        search="engine.constraints.sat.cp_sat:hybrid",
        prepare="engine.constraints.sat.cp_sat:prepare",
        needs=(OR_TOOLS, TRANSLATABLE),
    ),
)
