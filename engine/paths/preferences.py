"""The cases in which `auto` picks one path search over another. Each is named by an entry."""

from engine.algorithm import Preference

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
BLIND_PUZZLE = Preference(
    2,
    "a described puzzle with no heuristic, whose moves all cost the same",
    lambda problem, params, limits: problem.rules.uniform and not problem.rules.has_heuristic,
    ("puzzle",),
)
