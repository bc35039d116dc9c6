"""The registry entries of this family."""

from collections.abc import Mapping
from typing import Any

from engine.algorithm import OR_TOOLS, Algorithm, Need, Param, Preference, resolve
from engine.errors import Invalid

PROBLEMS = ("ConstraintModel",)


def _check_common_params(problem: Any, params: Mapping[str, Any], limits: object) -> None:
    if params["target"] is not None and not problem.has_objective:
        raise Invalid("This problem has no objective, so the search stops at its first solution.", "params", "target")
    if params["solutions"] is not None and problem.kind == "coloring" and problem.has_objective:
        raise Invalid("To list colourings, say how many `colors` they may use.", "params", "solutions")


COMMON_PARAMS = (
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


FEW_BITS = 24  # Backtracking is sure to be quick on this few assignments,
FEW_BITS_TO_LIST = 100  # and lists solutions so much faster than CP-SAT that it is worth a greater risk.


def _is_small(problem: Any, params: Mapping[str, Any], limits: Any) -> bool:
    enumerating = "solutions" in params and not problem.has_objective
    return bool(problem.bits() <= (FEW_BITS_TO_LIST if enumerating else FEW_BITS))


def _suits_cp_sat(problem: Any, params: Mapping[str, Any], limits: Any) -> bool:
    # With no conditions there are differences alone, which CP-SAT expands into a Boolean for each value.
    return bool(problem.model.condition_count and limits.time_ms >= problem.cp_sat_start_ms())


def _suits_cp_sat_alone(problem: Any, params: Mapping[str, Any], limits: Any) -> bool:
    """A head start could use up all of a counted budget."""
    return bool(limits.nodes or limits.depth) and _suits_cp_sat(problem, params, limits)


DESCRIBED = ("constraints",)


def _entry(name: str, params: tuple[Param, ...] = (), **options: Any) -> Algorithm:
    usual: dict[str, Any] = {
        "guarantee": "Given time, it proves a solution best, lists them all, or proves that there is none.",
        "search": f"engine.constraints.algorithms.portfolio:{name}",
        "prepare": "engine.constraints.problem:prepare_start",
    }
    return Algorithm(name, PROBLEMS, params=(*params, *COMMON_PARAMS), check=_check_common_params, **usual | options)


ALGORITHMS: tuple[Algorithm, ...] = (
    _entry(
        name="backtracking",
        summary="Assigns one variable at a time, infers what it can, and backs up from dead ends.",
        citation="Haralick and Elliott (1980); Mackworth (1977); Boussemart, Hemery, Lecoutre and Sais (2004)",
        params=(PROPAGATION, ORDERING),
        preferred=(
            Preference(1, "any model"),
            Preference(5, "a described model with few assignments", _is_small, DESCRIBED),
        ),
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
        preferred=(Preference(2, "colourings and described models", problems=("coloring", *DESCRIBED)),),
    ),
    _entry(
        name="cp_sat",
        summary="OR-Tools' CP-SAT, which learns from its dead ends and uses linear relaxations. For hard models.",
        citation="Perron and Didier, CP-SAT",
        search="engine.constraints.sat.cp_sat:search",
        prepare="engine.constraints.sat.cp_sat:prepare",
        needs=(OR_TOOLS, TRANSLATABLE),
        preferred=(
            Preference(4, "the same models as `hybrid`, under a counted budget", _suits_cp_sat_alone, DESCRIBED),
        ),
    ),
    _entry(
        name="hybrid",
        summary="The portfolio has a short head start, and then CP-SAT takes over. The best solution of either stands.",
        citation="Gomes and Selman (2001); Perron and Didier, CP-SAT",
        search="engine.constraints.sat.cp_sat:hybrid",
        prepare="engine.constraints.sat.cp_sat:prepare",
        needs=(OR_TOOLS, TRANSLATABLE),
        preferred=(Preference(3, "a described model that CP-SAT has time to load", _suits_cp_sat, DESCRIBED),),
    ),
)
