"""An objective of the caller's own."""

import json
import math
import textwrap
import threading
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.budget import Budget
from engine.errors import Fault, Invalid, quote, suggest, within
from engine.optimisation.domains.described.landscape import DescribedLandscape
from engine.optimisation.domains.described.model import DecisionVariable, ObjectiveModel
from engine.optimisation.domains.described.operators import (
    ConditionPenalties,
    MixedCrossover,
    TapeGradient,
    ValueAttributes,
    VariableMutation,
)
from engine.optimisation.linear.extraction import TooLargeToUnroll
from engine.optimisation.linear.program import LinearProgram
from engine.optimisation.problem import OptimisationProblem, read_indexes, read_list, read_number
from engine.result import Outcome, Result
from engine.rng import Random
from engine.rules.code import Code
from engine.rules.semantics import EXACT_INTEGERS

RUNAWAY = 1e15  # A variable without a bound that gets this far is taken to have run away.
LONGEST_POINT = 200  # Characters, in a warning.
ROUNDED = "The objective is beyond 2**53. It is reported exactly, but the search was steered by rounded values."


@dataclass
class EvaluationLog:
    """What the threads of one search met that their costs do not show."""

    maximises: bool
    has_value: bool = False  # The objective could be evaluated somewhere.
    undefined: Fault | None = None  # The first point without a value.
    large: tuple[int, bytes] | None = None  # The best integer objective beyond 2**53, and its solution.
    lock: threading.Lock = field(default_factory=threading.Lock)

    def offer(self, objective: int, saved: bytes) -> None:
        with self.lock:
            if self.large is None or (objective > self.large[0] if self.maximises else objective < self.large[0]):
                self.large = objective, saved


class ObjectiveProblem(OptimisationProblem):
    kind = "optimize"
    smooth_code: Code | None = None

    def __init__(self, model: ObjectiveModel) -> None:
        self.model = model
        self.maximises = model.maximises
        self.record = EvaluationLog(model.maximises)
        self.continuous = all(decision.kind == "real" for decision in model.decisions)

    def has_gradient(self) -> bool:
        return self.model.has_gradient

    @property
    def is_linear(self) -> bool:
        return isinstance(self.model.linear, LinearProgram)

    def why_not_linear(self) -> str:
        reason = self.model.linear
        return "" if isinstance(reason, LinearProgram) else f"`{'/'.join(map(str, reason.at.place))}`: {reason}"

    def prepare(self) -> None:
        if isinstance(vars(self.model).get("linear"), TooLargeToUnroll):
            self.warn(f"A local search was used, which proves nothing. {self.why_not_linear()}")
        self.code, self.moves = self.model.code, self.model.moves
        self.has_equalities = self.model.equalities is not None

    def prepare_gradients(self) -> None:
        self.smooth_code = self.model.smooth_code

    def landscape(self, budget: Budget, rng: Random) -> DescribedLandscape:
        return DescribedLandscape(self, budget, rng)

    def tabu_attributes(self, landscape: DescribedLandscape) -> ValueAttributes:
        return ValueAttributes(landscape)

    def crossover(self, landscape: DescribedLandscape) -> MixedCrossover:
        return MixedCrossover(landscape)

    def perturbation(self, landscape: DescribedLandscape) -> VariableMutation:
        return VariableMutation(landscape)

    def gradient(self, landscape: DescribedLandscape) -> TapeGradient:
        return TapeGradient(landscape)

    def penalties(self, landscape: DescribedLandscape) -> ConditionPenalties:
        return ConditionPenalties(landscape)

    def encode(self, solution: Any) -> bytes:
        """A warm start may break the conditions: it is then only a place to start from."""
        names = [decision.variable.name for decision in self.model.decisions]
        if not isinstance(solution, dict):
            raise Invalid(f"Expected an object with a value for each variable, not {quote(solution)}.")
        for name in sorted(solution.keys() - set(names)):
            raise Invalid(f"There is no variable {quote(name)}. {suggest(name, names)}", name)
        cells = array("d")
        for name, decision in zip(names, self.model.decisions, strict=True):
            if name not in solution:
                raise Invalid(f"Every variable needs a value, and {quote(name)} has none.")
            with within(name):
                cells.extend(_read_cells(decision, solution[name]))
        return cells.tobytes()

    def decode(self, saved: bytes) -> Any:
        solution = {}
        for decision in self.model.decisions:
            variable = decision.variable
            cells = np.frombuffer(saved, np.float64, variable.size, 8 * self.model.first_cells[variable])
            values = (cells if decision.kind == "real" else cells.astype(np.int64)).reshape(variable.shape).tolist()
            solution[variable.name] = decision.names.write(values) if decision.names else values
        return solution

    def concluded(self, result: Result, *, final: bool) -> Result:
        answer, warnings, record = dict(result.answer), list(result.warnings), self.record
        if fault := record.undefined:
            if final and not record.has_value:
                (place, detail), *_ = fault.findings
                raise Fault(f"{detail} No point that was tried could be evaluated.", *place, **fault.reproduction)
            where = "/".join(map(str, fault.findings[0][0]))
            point = textwrap.shorten(json.dumps(fault.reproduction["solution"]), LONGEST_POINT, placeholder=" …")
            warnings.append(f"Points where `{where}` has no value are not solutions. One is {point}. {fault}")
        if record.large and answer["objective"] is not None and abs(answer["objective"]) >= EXACT_INTEGERS:
            answer |= {"objective": record.large[0], "solution": self.decode(record.large[1])}
            warnings.append(ROUNDED)
        if answer["solution"] and result.outcome is Outcome.FEASIBLE:
            warnings += self._runaway_warnings(answer["solution"])
        return Result(result.outcome, answer, result.stats, warnings)

    def _runaway_warnings(self, solution: dict[str, Any]) -> Iterator[str]:
        for decision in self.model.decisions:
            name, unbounded = decision.variable.name, np.isinf(decision.highest - decision.lowest)
            if unbounded.any() and np.abs(np.ravel(solution[name])[unbounded]).max() > RUNAWAY:
                yield f"The objective seems unbounded: {name} has passed {RUNAWAY:g}. Give it a min and a max."


def _read_cells(decision: DecisionVariable, value: Any) -> list[float]:
    if decision.kind == "permutation":
        return list(read_indexes(value, decision.variable.size, every=True))
    cells: list[float] = []

    def read(item: Any, shape: tuple[int, ...]) -> None:
        if shape:
            for place, part in enumerate(read_list(item, shape[0], "lists" if shape[1:] else "numbers")):
                with within(place):
                    read(part, shape[1:])
            return
        number = int(item) if decision.kind == "boolean" and isinstance(item, bool) else item
        bounds = [float(side[len(cells)]) for side in (decision.lowest, decision.highest)]
        if decision.kind != "real":
            bounds = list(map(int, bounds))
        lowest, highest = (math.copysign(1e100, side) if math.isinf(side) else side for side in bounds)
        cells.append(read_number(number, lowest, highest, whole=decision.kind != "real"))

    read(decision.names.read(value) if decision.names else value, decision.variable.shape)
    return cells
