"""The cases in which `auto` picks one path search over another. Each is named by an entry."""

from engine.algorithm import Preference, resolve

FEWEST_NODES_FOR_LANDMARKS = 2_000
MOST_GOALS_FOR_JUMPS = 64  # Every jump is checked against each goal.

ANY_SPACE = Preference(1, "any path problem")
BLIND_GRAPH = Preference(
    2,
    "a graph without coordinates or a consistent table of estimates",
    lambda problem, params, limits: not (problem.index.has_straight_line or problem.table_is_consistent()),
    ("graph",),
)
LARGE_STORED_GRAPH = Preference(
    3,
    f"a stored graph of {FEWEST_NODES_FOR_LANDMARKS:,} nodes or more",
    lambda problem, params, limits: problem.stored and len(problem.names) >= FEWEST_NODES_FOR_LANDMARKS,
    ("graph",),
)
TABLE_OR_REACH = Preference(
    2, "a table or a reach", lambda problem, params, limits: not problem.query.goals, ("graph",)
)
PREPARED_ROADS = Preference(
    4,
    "a stored graph whose hierarchy is ready, or a large table on a large graph that is not stored",
    lambda problem, params, limits: (
        not limits.depth and resolve("engine.paths.roads.algorithms:prefers_hierarchy")(problem)
    ),
)
UNIFORM_GRID = Preference(
    2,
    f"a grid with up to {MOST_GOALS_FOR_JUMPS} goals, unless the budget has a `depth`, which counts steps",
    lambda problem, params, limits: len(problem.goals) <= MOST_GOALS_FOR_JUMPS and not limits.depth,
)
MEDIUM_SLIDING_PUZZLE = Preference(
    2,
    "a sliding puzzle of 11 to 16 cells",
    lambda problem, params, limits: 10 < problem.board.cells <= 16,
    ("sliding_puzzle",),
)
LARGE_SLIDING_PUZZLE = Preference(
    2,
    "a sliding puzzle of more than 16 cells",
    lambda problem, params, limits: problem.board.cells > 16,
    ("sliding_puzzle",),
)
UNGUIDED_PUZZLE = Preference(
    3,
    "a described puzzle with no heuristic, unless the budget has a `depth`",
    lambda problem, params, limits: not (problem.rules.has_heuristic or limits.depth),
)
BLIND_PUZZLE = Preference(
    2,
    "a described puzzle with no heuristic, whose moves all cost the same",
    lambda problem, params, limits: problem.rules.uniform and not problem.rules.has_heuristic,
    ("puzzle",),
)
