"""Chooses between walking the whole tree and sampling it, and runs either in short stretches."""

from collections.abc import Iterator
from typing import Any

from engine.budget import Budget
from engine.games.equilibrium.regrets import RegretTable
from engine.games.equilibrium.sampling import MonteCarloCfr
from engine.games.equilibrium.sequence_form import SequenceForm
from engine.games.equilibrium.strategy import Strategy
from engine.games.equilibrium.tree_size import estimate_tree
from engine.games.spec import GameSpec
from engine.games.state import GameState
from engine.rng import Random

NOMINAL_NODES_PER_MS = 1_000  # A fixed figure, at which walking the tree takes well under half of the time.
FEWEST_BYTES_PER_NODE = 8
ESTIMATE_MARGIN = 3  # The tree is walked if it may be this many times smaller than it seems.
MOST_LINES_SAMPLED_EXTERNALLY = 5_000
STRETCH_MS = 50
SHARE_FOR_SAMPLING = 0.8  # Of the time. The rest is for estimating the value, and for writing a large strategy out.
PLIES_FOR_VALUE, MOST_GAMES_FOR_VALUE, GAMES_AT_A_TIME = 2_000_000, 50_000, 20


class EquilibriumSolver:
    """`curve` gains a point whenever the iterations have doubled."""

    def __init__(self, spec: GameSpec, budget: Budget, rng: Random, *, sampling: bool = False) -> None:
        opening = GameState(spec.start(None), spec)
        opening.game.attach(budget)
        opening.information_set.start_observing()
        self.budget, self.rng, self.largest_payoff = budget, rng, opening.game.largest_payoff
        self.size = size = estimate_tree(opening.game)
        self.curve: list[dict[str, Any]] = []

        self.table = RegretTable(budget)
        self.tree: SequenceForm | None = SequenceForm(opening, budget, self.table)
        most_nodes = min(NOMINAL_NODES_PER_MS * budget.limits.time_ms, budget.max_bytes // FEWEST_BYTES_PER_NODE)
        if size.nodes > ESTIMATE_MARGIN * most_nodes or not self.tree.build(most_nodes):
            self.tree = None
            del self.table  # Its memory is needed for the new one.
            self.table = RegretTable(budget)
        self.sampler: MonteCarloCfr | None = None
        self.method = "whole tree"
        if sampling or self.tree is None:
            external = size.own_lines <= MOST_LINES_SAMPLED_EXTERNALLY
            self.sampler = MonteCarloCfr(opening, budget, rng.split(), self.table, external)
            self.method = "external sampling" if external else "outcome sampling"

    def stretches(self) -> Iterator[None]:
        """Iterate until the budget ends, pausing now and then. Where it pauses makes no difference to the result."""
        budget, solver, stretch = self.budget, self.sampler or self.tree, 1
        assert solver is not None
        while budget.alive():
            if self.tree is None and budget.elapsed_ms() > SHARE_FOR_SAMPLING * budget.max_ms:
                budget.end_because("time")
                return
            began, next_point = budget.elapsed_ms(), 1 << int(budget.nodes).bit_length()
            solver.run(min(budget.nodes + stretch, next_point))
            is_quick = budget.elapsed_ms() - began < min(STRETCH_MS, budget.max_ms / 20)
            stretch = min(2 * stretch, next_point) if is_quick else max(1, stretch // 2)
            if budget.nodes == next_point:
                self.add_point()
            yield

    def add_point(self) -> dict[str, Any]:
        value, exploitability = self.tree.assess() if self.tree else (None, None)
        point = {"iterations": self.budget.nodes, "ms": round(self.budget.elapsed_ms(), 1), "value": value}
        point |= {"exploitability": exploitability, "information_sets": self.table.decision_count}
        self.curve = [*(old for old in self.curve if old["iterations"] < self.budget.nodes), point]
        return point

    def estimate_value(self) -> float:
        """Play the average strategy against itself, for as long as there is time, and return player 0's mean."""
        assert self.sampler is not None
        games = min(MOST_GAMES_FOR_VALUE, PLIES_FOR_VALUE // (1 + self.size.plies), 10 * self.budget.nodes)
        stopped, means = self.budget.stop_reason == "stopped", [self.sampler.estimate_value(GAMES_AT_A_TIME, self.rng)]
        deadline = min(0.9 * self.budget.max_ms, self.budget.elapsed_ms() + STRETCH_MS if stopped else float("inf"))
        while len(means) * GAMES_AT_A_TIME < games and self.budget.elapsed_ms() < deadline:
            means.append(self.sampler.estimate_value(GAMES_AT_A_TIME, self.rng))
        return sum(means) / len(means)

    def strategy(self) -> Strategy:
        """Call `add_point` first, which values the moves."""
        return self.table.average_strategy(self.largest_payoff)
