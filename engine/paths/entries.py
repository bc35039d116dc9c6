"""The registry entries of this family."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.algorithm import Algorithm, Need, Param, Preference
from engine.errors import Invalid
from engine.paths import preferences
from engine.paths.domains.graph.query import TABLE_CELL_BYTES

EVERY_TYPE = ("Space",)
BLIND, INFORMED = "engine.paths.problem:prepare_blind", "engine.paths.problem:prepare_informed"

ROADS = "engine.paths.roads.algorithms"

MOST_TABLE_CELLS = 4_000_000

MOST_GOALS_WITH_CLOSEST = 64  # The grid may be scanned once for each.

WINSTON = "Winston (1992), Artificial Intelligence, chapters 4 and 5"
KORF = "Korf (1985), Depth-First Iterative-Deepening: An Optimal Admissible Tree Search"
RUSSELL_NORVIG = "Russell and Norvig, Artificial Intelligence: A Modern Approach, section 4.5"

CHEAPEST = "The cheapest path."
CHEAPEST_IF_ADMISSIBLE = "The cheapest path, if the heuristic never overestimates."
FEWEST_STEPS = "The fewest steps, which is the cheapest path if all steps cost the same."
SOME_PATH = "A path if there is one, at any cost."


def _check_closest(problem: Any, closest: bool) -> None:
    if closest and problem.kind != "grid":
        raise Invalid(f"Only a grid has a closest cell, and this is a {problem.kind}. Leave closest out.")
    if closest and len(problem.goals) > MOST_GOALS_WITH_CLOSEST:
        raise Invalid(f"This takes at most {MOST_GOALS_WITH_CLOSEST} goals, not {len(problem.goals):,}.")


TRACE = Param("trace", "boolean", "Also return the first 10,000 states in the order expanded.", False)
CLOSEST = Param(
    "closest",
    "boolean",
    "On a grid, go as near as possible to a goal that is out of reach.",
    False,
    check=_check_closest,
)


def _check_for_routes(problem: Any, wanted: object) -> None:
    if wanted and not (problem.kind == "graph" and problem.query.goals):
        raise Invalid("This goes with a path to a goal on a graph. Leave it out.")


def _check_edges(problem: Any, edges: bool) -> None:
    _check_for_routes(problem, edges)
    if edges and problem.index.why_no_edge_names:
        raise Invalid(problem.index.why_no_edge_names)


def _check_geometry(problem: Any, geometry: bool) -> None:
    _check_for_routes(problem, geometry)
    if geometry and problem.index.why_no_places:
        raise Invalid(f"This needs coordinates. {problem.index.why_no_places}")


def _check_alternatives(problem: Any, alternatives: int) -> None:
    _check_for_routes(problem, alternatives)
    if alternatives and problem.query.via:
        raise Invalid("Alternatives go with a route that has no via nodes. Ask for those of each leg.")


def _check_road_query(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if problem.kind != "graph":
        _check_estimate(problem, params, limits)
        return
    is_plain = problem.query.is_plain and not any(params[param.name] for param in ROAD_PARAMS)
    if not is_plain and params.get("trace"):
        raise Invalid("A trace goes only with a plain path from a start to a goal.", "params", "trace")
    if limits.depth and not (is_plain and "trace" in params):  # A hierarchy's search has no steps to count.
        raise Invalid("A depth limit goes only with a plain path, and a search that takes steps.", "budget", "depth")
    rows, columns = problem.query.table_shape
    if rows * columns > MOST_TABLE_CELLS:
        detail = f"A table may have {MOST_TABLE_CELLS:,} cells, not {rows:,} by {columns:,}. Ask for it in parts."
        raise Invalid(detail, "problem", "sources")
    if (megabytes := (rows * columns * TABLE_CELL_BYTES >> 20) + 1) > limits.memory_mb:
        raise Invalid(f"A table of {rows:,} by {columns:,} needs more than {megabytes:,} MB.", "budget", "memory_mb")


ROAD_PARAMS = (
    Param("edges", "boolean", "On a graph, also name the path's edges.", False, check=_check_edges),
    Param("geometry", "boolean", "On a graph, also give the path's coordinates.", False, check=_check_geometry),
    Param(
        "alternatives", "integer", "On a graph, how many further routes to find.", 0, 0, 10, check=_check_alternatives
    ),
)
PLAIN_PATH = Need(
    "a start and a goal, without `via`", lambda problem: problem.kind != "graph" or problem.query.is_plain
)
GOAL = Need("a goal", lambda problem: problem.kind != "graph" or bool(problem.query.goals))


def _check_heuristic(problem: Any, heuristic: str) -> None:
    if problem.kind != "puzzle":
        raise Invalid(f"An estimate is derived from the rules of a puzzle, and this is a {problem.kind}. Leave it out.")


def _check_model(problem: Any, model: Any) -> None:
    if model.kind != "value_iteration":
        raise Invalid("This model is of a game. A path search takes one that `learn` made of a puzzle.")
    model.check_fits(problem)


def _check_estimate(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if params.get("heuristic") and params.get("model"):
        raise Invalid("Send either heuristic or model, not both.", "params", "model")


def _check_no_depth(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if limits.depth:
        raise Invalid("This algorithm takes no limit on depth. breadth_first and a_star do.", "budget", "depth")


HEURISTIC = Param(
    "heuristic",
    "string",
    "For a puzzle, `derived` works out from its rules an estimate that never overestimates.",
    choices=("derived",),
    check=_check_heuristic,
)
MODEL = Param(
    "model",
    "model",
    "For a puzzle, the id of a model that `learn` made, to use as the estimate.",
    check=_check_model,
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
    needs: tuple[Need, ...] = (PLAIN_PATH,),
    preferred: tuple[Preference, ...] = (),
) -> Algorithm:
    on_roads = search.startswith("roads.")
    params = (*params, TRACE, CLOSEST, *(ROAD_PARAMS if on_roads else ()))
    return Algorithm(
        name,
        problems,
        summary,
        guarantee,
        citation,
        f"engine.paths.{search}",
        params,
        needs,
        prepare,
        _check_road_query if on_roads else _check_estimate,
        preferred=preferred,
    )


ALGORITHMS: tuple[Algorithm, ...] = (
    _entry(
        "depth_first",
        "algorithms.depth_first:depth_first",
        BLIND,
        "Follows the first successor as far as it leads, and backs up at a dead end.",
        SOME_PATH,
        WINSTON,
    ),
    _entry(
        "breadth_first",
        "algorithms.breadth_first:breadth_first",
        BLIND,
        "Tries every path of one length before any longer one.",
        FEWEST_STEPS,
        WINSTON,
        preferred=(preferences.BLIND_PUZZLE,),
    ),
    _entry(
        "iterative_deepening",
        "algorithms.depth_first:iterative_deepening",
        BLIND,
        "Depth-first search to a limit that rises one step at a time.",
        FEWEST_STEPS,
        KORF,
    ),
    _entry(
        "nondeterministic",
        "algorithms.best_first:nondeterministic",
        BLIND,
        "Puts each new path at a random place in the queue.",
        SOME_PATH,
        WINSTON,
    ),
    _entry(
        "hill_climbing",
        "algorithms.depth_first:hill_climbing",
        INFORMED,
        "Depth-first search that tries first the successor that seems nearest the goal.",
        SOME_PATH,
        WINSTON,
    ),
    _entry(
        "best_first",
        "algorithms.best_first:greedy",
        INFORMED,
        "Extends the path that seems nearest the goal, whatever it has cost.",
        SOME_PATH,
        WINSTON,
        HEURISTIC,
        MODEL,
    ),
    _entry(
        "beam",
        "algorithms.breadth_first:beam",
        INFORMED,
        "Breadth-first search that keeps only the states of each level that seem nearest the goal.",
        "None: it may drop the only way to the goal.",
        WINSTON,
        Param("width", "integer", "How many states of each level to keep.", 100, 1, 100_000_000),
        HEURISTIC,
        MODEL,
    ),
    _entry(
        "british_museum",
        "algorithms.depth_first:british_museum",
        BLIND,
        "Walks every path without a loop, and counts those that reach a goal.",
        CHEAPEST,
        WINSTON,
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
        "uniform_cost",
        "roads.algorithms:uniform_cost",
        f"{ROADS}:prepare_uniform_cost",
        "Extends the cheapest path so far, keeping one path to each state.",
        CHEAPEST,
        "Dijkstra (1959), A Note on Two Problems in Connexion with Graphs",
        needs=(),
        preferred=(preferences.TABLE_OR_REACH, preferences.BLIND_GRAPH),
    ),
    _entry(
        "a_star",
        "roads.algorithms:a_star",
        INFORMED,
        "Extends the path whose cost plus estimate is lowest, and reopens a state on finding a cheaper way to it.",
        "The cheapest path, or with `weight` at most that many times its cost, if the heuristic never overestimates.",
        "Hart, Nilsson and Raphael (1968), A Formal Basis for the Heuristic Determination of Minimum Cost Paths",
        Param("weight", "number", "Multiplies the estimate. Above 1, trades cost for speed.", 1.0, 0, 1_000_000),
        HEURISTIC,
        MODEL,
        needs=(GOAL,),
        preferred=(preferences.ANY_SPACE,),
    ),
    _entry(
        "ida_star",
        "algorithms.depth_first:ida_star",
        INFORMED,
        "Depth-first search to a rising limit on cost plus estimate. It needs little memory.",
        CHEAPEST_IF_ADMISSIBLE,
        KORF,
        HEURISTIC,
        preferred=(preferences.MEDIUM_SLIDING_PUZZLE,),
    ),
    _entry(
        "anytime_a_star",
        "algorithms.anytime:anytime_a_star",
        INFORMED,
        "Finds a first path fast, then cheaper ones, by weighted A* with falling weights.",
        "A proven lower bound at any time, and in the end the cheapest path, if the heuristic never overestimates.",
        "Richter, Thayer and Ruml (2010), The Joy of Forgetting: Faster Anytime Search via Restarting",
        HEURISTIC,
        preferred=(preferences.LARGE_SLIDING_PUZZLE,),
    ),
    Algorithm(
        "planner",
        ("puzzle",),
        "Derives guidance from a puzzle's rules, finds a plan, shortens it, and proves it best if there is time.",
        "A proven lower bound at any time, and in the end the cheapest path.",
        "Lipovetzky and Geffner (2017), Best-First Width Search; Richter and Westphal (2010), The LAMA Planner",
        "engine.paths.domains.described.planner:planner",
        (MODEL,),
        prepare="engine.paths.domains.described.planner:prepare",
        check=_check_no_depth,
        preferred=(preferences.UNGUIDED_PUZZLE,),
    ),
    Algorithm(
        "learn",
        ("puzzle",),
        "Learns an estimate of the cost left, by value iteration on random walks from along one plan.",
        "A model, whenever it is stopped. `nodes` counts states.",
        "Agostinelli, McAleer, Shmakov and Baldi (2019), DeepCubeA",
        "engine.learning.puzzles.learner:learn",
        (replace(MODEL, summary="The id of a model to go on from. It is left as it is."),),
        (Need("a state of 1 to 1,024 cells", lambda problem: 1 <= len(problem.rules.state.opening) <= 1_024),),
        "engine.paths.domains.described.planner:prepare",
        _check_no_depth,
        learns=True,
    ),
    _entry(
        "bidirectional",
        "algorithms.bidirectional:bidirectional",
        BLIND,
        "Uniform-cost search from both ends until they meet.",
        CHEAPEST,
        "Pohl (1971), Bi-directional Search",
        problems=("graph",),
    ),
    _entry(
        "landmarks",
        "roads.algorithms:a_star",
        f"{ROADS}:prepare_landmarks",
        "A* with estimates from the distances to a few landmarks, which a stored graph measures only once.",
        CHEAPEST,
        "Goldberg and Harrelson (2005), Computing the Shortest Path: A* Search Meets Graph Theory",
        problems=("graph",),
        needs=(GOAL,),
        preferred=(preferences.LARGE_STORED_GRAPH,),
    ),
    Algorithm(
        "contraction_hierarchy",
        ("graph",),
        "Searches upwards from both ends through shortcuts, which a stored road network gets once, in the background.",
        CHEAPEST,
        "Dibbelt, Strasser and Wagner (2016), Customizable Contraction Hierarchies",
        f"{ROADS}:contraction_hierarchy",
        ROAD_PARAMS,
        (Need("a goal or a table", lambda problem: problem.query.within is None),),
        f"{ROADS}:prepare_hierarchy",
        _check_road_query,
        preferred=(preferences.PREPARED_ROADS,),
    ),
    _entry(
        "jump_point",
        "domains.grid.jump_point:jump_point",
        "engine.paths.domains.grid.jump_point:prepare",
        "A* that crosses open ground in one jump, stopping only where a path may turn. A stored grid gets landmarks.",
        CHEAPEST,
        "Harabor and Grastien (2014), Improving Jump Point Search",
        problems=("grid",),
        needs=(Need("a grid without costs", lambda problem: not problem.index.has_costs),),
        preferred=(preferences.UNIFORM_GRID,),
    ),
    _entry(
        "online_dfs",
        "algorithms.online_search:online_dfs",
        BLIND,
        "An agent that sees only where it stands: it tries every action there, and then walks back.",
        "Where every action can be undone, it arrives, having walked each edge at most twice each way.",
        RUSSELL_NORVIG,
    ),
    _entry(
        "lrta_star",
        "algorithms.online_search:lrta_star",
        INFORMED,
        "An agent that sees only where it stands: it follows its estimates, and corrects them as it goes.",
        "It arrives unless it walks into a trap. Trials converge on the cheapest path, if no estimate is too high.",
        "Korf (1990), Real-Time Heuristic Search",
        Param("trials", "integer", "How many times to walk from the start, keeping what was learnt.", 1, 1, 100_000),
    ),
)
