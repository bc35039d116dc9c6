"""The registry entries of this family."""

from collections.abc import Mapping
from typing import Any

from engine.algorithm import OR_TOOLS, Algorithm, Need, Param
from engine.errors import Invalid
from engine.optimisation import preferences
from engine.optimisation.preferences import HELD_KARP_MOST_CITIES

EVERY_TYPE = ("Landscape",)
PROBLEM = "engine.optimisation.problem"
NO_PROOF = "The best solution met, with no proof that it is the best there is."

COMMON_PARAMS = (
    Param(
        "initial",
        "any",
        "A solution to start from, written as a result's `solution`. The result is never worse.",
        check=lambda problem, solution: problem.check_solution(solution),
    ),
    Param("target", "number", "Stop at an objective this good."),
)
REAL_VARIABLES = Need("all variables to be real", lambda problem: problem.continuous)
GRADIENT = Need("expressions whose gradient is not too much to compile", lambda problem: problem.has_gradient())
CONTINUOUS: dict[str, Any] = {
    "module": "algorithms.continuous",
    "problems": ("facility_location", "optimize"),
    "needs": (REAL_VARIABLES, GRADIENT),
    "prepare": f"{PROBLEM}:prepare_gradients",
}
LINEAR = Need("a linear model", lambda problem: problem.is_linear, lambda problem: f" ({problem.why_not_linear()})")
FEW_CITIES = Need(f"at most {HELD_KARP_MOST_CITIES} cities", lambda problem: problem.count <= HELD_KARP_MOST_CITIES)


def _entry(name: str, summary: str, citation: str, *params: Param, module: str = "", **options: Any) -> Algorithm:
    usual: dict[str, Any] = {"problems": EVERY_TYPE, "guarantee": NO_PROOF, "prepare": f"{PROBLEM}:prepare"}
    return Algorithm(
        name=name,
        summary=summary,
        citation=citation,
        search=f"engine.optimisation.{module or f'algorithms.{name}'}:{name}",
        params=(*params, *COMMON_PARAMS),
        **usual | options,
    )


def _check_cooling(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    first, last = params["initial_temperature"], params["final_temperature"]
    if first is not None and last is not None and last > first:
        raise Invalid(f"Must be at most the initial temperature, {first:g}.", "params", "final_temperature")


ALGORITHMS: tuple[Algorithm, ...] = (
    _entry(
        "generate_and_test",
        "Draws solutions blindly and keeps the best: the baseline that the others must beat.",
        "Winston (1992), Artificial Intelligence, chapter 3",
    ),
    _entry(
        "hill_climbing",
        "Takes the first improving move until none is left, then starts afresh.",
        "Russell and Norvig (2020), Artificial Intelligence: A Modern Approach, section 4.1.1",
        Param("restarts", "integer", "How often to start afresh. Default: until the budget ends.", minimum=0),
        Param("sideways", "integer", "Moves in a row that may leave the objective as it is.", 100, 0, 10**9),
    ),
    _entry(
        "simulated_annealing",
        "Takes random moves, worse ones ever more rarely as the temperature falls.",
        "Kirkpatrick, Gelatt and Vecchi (1983), Optimization by Simulated Annealing",
        Param("initial_temperature", "number", "In the objective's unit. Default: fitted to the problem.", minimum=0),
        Param("final_temperature", "number", "In the objective's unit. Default: fitted to the problem.", minimum=0),
        check=_check_cooling,
        preferred=(preferences.ANY_LANDSCAPE,),
    ),
    _entry(
        "local_beam",
        "Keeps several solutions, and replaces them with the best of all their neighbours.",
        "Russell and Norvig (2020), Artificial Intelligence: A Modern Approach, section 4.1.3",
        Param("width", "integer", "How many solutions to keep.", 8, 1, 10_000),
        Param("stochastic", "boolean", "Draw the survivors at random, better ones more often.", False),
    ),
    _entry(
        "genetic",
        "Breeds a population by crossover and mutation; a child replaces its parent if it is no worse.",
        "Holland (1975), Adaptation in Natural and Artificial Systems; Nagata and Kobayashi (2013) for tours",
        Param("population", "integer", "How many solutions breed. Default: fitted to the budget.", None, 2, 100_000),
        Param("mutation_rate", "number", "The share of children that mutate. Default: by problem.", None, 0, 1),
        preferred=(preferences.TOUR_WITH_TIME_TO_BREED,),
    ),
    _entry(
        "tabu",
        "Takes the best move even if it is worse, and forbids undoing it for a while.",
        "Glover (1989), Tabu Search, Part I; Taillard (1991), Robust Taboo Search",
        Param("tenure", "integer", "For how many moves. Default: varied at random, by problem size.", None, 0, 10**9),
        preferred=(preferences.SMALL_QUADRATIC_ASSIGNMENT,),
    ),
    _entry(
        "iterated_local_search",
        "Kicks a local optimum and descends again; on tours this is chained Lin-Kernighan.",
        "Lourenço, Martin and Stützle (2003), Iterated Local Search",
        preferred=(preferences.TOUR_OR_SITES,),
    ),
    _entry(
        "gradient_descent",
        "Follows the gradient inside the bounds, with a line search, and starts afresh at each minimum.",
        "Birgin, Martínez and Raydan (2000), Nonmonotone Spectral Projected Gradient Methods on Convex Sets",
        Param("empirical", "boolean", "Measure the gradient by small steps, rather than derive it.", False),
        **CONTINUOUS,
        preferred=(preferences.SMOOTH,),
    ),
    _entry(
        "newton",
        "Steps to the minimum of a quadratic model inside the bounds, and starts afresh at each minimum.",
        "Bertsekas (1982), Projected Newton Methods for Optimization Problems with Simple Constraints",
        **CONTINUOUS,
        preferred=(preferences.SMOOTH_AND_SMALL,),
    ),
    _entry(
        "ant_colony",
        "Ants build tours along trails of pheromone, each is improved locally, and the best strengthens its trail.",
        "Stützle and Hoos (2000), MAX-MIN Ant System",
        Param("ants", "integer", "How many tours are built before the trails change.", 10, 1, 100_000),
        Param("evaporation", "number", "The share of the pheromone that each generation loses.", 0.2, 0, 1),
        module="domains.tsp.ant_colony",
        problems=("tsp",),
    ),
    _entry(
        "ruin_and_recreate",
        "Removes strings of stops from neighbouring routes and inserts them again, under simulated annealing.",
        "Christiaens and Vanden Berghe (2020), Slack Induction by String Removals for Vehicle Routing Problems",
        module="domains.fleets.ruin_and_recreate",
        problems=("vehicle_routing",),
        guarantee="A plan that breaks no rule, with no proof that it is the best there is.",
        preferred=(preferences.ANY_FLEET,),
    ),
    _entry(
        "held_karp",
        "Finds the shortest tour of a few cities by dynamic programming over their subsets.",
        "Held and Karp (1962), A Dynamic Programming Approach to Sequencing Problems",
        module="domains.tsp.held_karp",
        problems=("tsp",),
        needs=(FEW_CITIES,),
        guarantee="Optimal when it completes.",
        preferred=(preferences.AFFORDABLE_EXACT_TOUR,),
    ),
    _entry(
        "dynamic_programming",
        "Solves a knapsack exactly, working outwards from the item at which the greedy filling stops.",
        "Pisinger (1997), A Minimal Algorithm for the 0-1 Knapsack Problem",
        module="domains.knapsack.dynamic_programming",
        problems=("knapsack",),
        guarantee="Optimal when it completes; otherwise the best so far, with a proven bound.",
        preferred=(preferences.ANY_KNAPSACK,),
    ),
    _entry(
        "linear_programming",
        "OR-Tools' solvers: the simplex method for reals, and branch and cut where there are integers.",
        "Dantzig (1963); Achterberg (2009), SCIP: Solving Constraint Integer Programs",
        module="domains.described.linear_programming",
        problems=("optimize",),
        needs=(OR_TOOLS, LINEAR),
        prepare="engine.optimisation.domains.described.linear_programming:prepare",
        guarantee="Optimal or proven infeasible when it completes; otherwise the best so far, with a proven bound.",
        preferred=(preferences.LINEAR,),
    ),
    Algorithm(
        "hungarian",
        ("assignment",),
        "Matches one row after another along shortest augmenting paths.",
        "Optimal or proven infeasible when it completes.",
        "Jonker and Volgenant (1987), A Shortest Augmenting Path Algorithm for Linear Assignment Problems",
        "engine.optimisation.domains.assignment.problem:hungarian",
        preferred=(preferences.ANY_ASSIGNMENT,),
    ),
    Algorithm(
        "genetic_programming",
        ("symbolic_regression",),
        "Breeds formulas of every size, and fits the constants of each by least squares.",
        "A formula and its true error on the data, with no proof that there is no better one.",
        "Koza (1992), Genetic Programming; Kommenda, Burlacu, Kronberger and Affenzeller (2020)",
        "engine.optimisation.domains.formulas.problem:genetic_programming",
        (
            Param("max_size", "integer", "The most nodes in a formula, before it is scaled and shifted.", 30, 1, 64),
            Param("target", "number", "Stop at a mean squared error this small.", minimum=0),
        ),
        preferred=(preferences.ANY_DATA,),
    ),
)
