"""One job's puzzle: its rules, its start, and where its estimates come from."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from engine.algorithm import resolve
from engine.paths.domains.described.estimator import CellEstimator
from engine.paths.domains.described.rules import PuzzleRules
from engine.paths.domains.described.space import DescribedSpace
from engine.paths.problem import PathProblem
from engine.result import Outcome, Result
from engine.rules.semantics import EXACT_INTEGERS, LARGEST_CELL, SMALLEST_CELL

LARGEST_DECIMAL_TOTAL = 10**11  # In units of the last place. Below it, rounding cannot swap two paths.
ROUNDED_COST = "The costs add up to more digits than a float holds, so `cost` is rounded and not proven cheapest."


class PuzzleProblem(PathProblem):
    kind = "puzzle"
    names_moves = True
    overestimate_warning = (
        'The path is not proven cheapest. If the heuristic never overestimates, say "admissible": true.'
    )

    def __init__(self, rules: PuzzleRules, start: bytes) -> None:
        self.rules, self.start = rules, start
        self.stats: dict[str, Any] = {}  # Of deriving its estimates.

    @functools.cached_property
    def ranges(self) -> list[tuple[int, int]]:
        """The lowest and highest value that each cell can take, from this start."""
        return self.rules.cell_ranges(np.frombuffer(self.start, np.int32))

    def check_searchable(self) -> None:
        unpacked = [(SMALLEST_CELL, LARGEST_CELL)] * len(self.rules.state.opening)
        DescribedSpace(self.rules, self.start, unpacked, informed=False).check_start()

    def open_space(self, informed: bool) -> DescribedSpace:
        return DescribedSpace(self.rules, self.start, self.ranges, informed)

    def guided_space(self, estimator: CellEstimator | None, *, admissible: bool) -> DescribedSpace:
        space = self.open_space(informed=False)
        space.estimator, space.admissible, space.consistent = estimator, admissible, False
        return space

    def open_guided_space(self, model: Any) -> DescribedSpace:
        space = self.guided_space(None, admissible=model is None)
        if model is None:
            derive = resolve(f"{__package__}.derived.guidance:lower_bound")
            space.make_estimator = functools.partial(derive, self)
        else:
            self.overestimate_warning = "A learnt estimate may overestimate, so the path is not proven cheapest."
            space.make_estimator = model.estimator
        return space

    def concluded(self, result: Result, *, final: bool) -> Result:
        """Take the rounding out of a sum of decimal costs, or withdraw the proof if it cannot be."""
        result = replace(super().concluded(result, final=final), stats=result.stats | self.stats)
        cost, scale = result.answer.get("cost"), self.rules.cost_scale
        if cost is None or not 0 < scale < LARGEST_DECIMAL_TOTAL:
            return result
        if cost * scale < (EXACT_INTEGERS if scale == 1 else LARGEST_DECIMAL_TOTAL):
            return replace(result, answer=result.answer | {"cost": round(cost * scale) / scale})
        outcome = Outcome.FEASIBLE if result.outcome is Outcome.OPTIMAL else result.outcome
        return replace(result, outcome=outcome, warnings=[*result.warnings, ROUNDED_COST])
