"""An objective of the caller's own."""

import json
import textwrap
import threading
from array import array
from dataclasses import dataclass, field
from typing import Any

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
from engine.optimisation.problem import OptimisationProblem, read_indexes, read_list, read_number
from engine.result import Result
from engine.rng import Random
from engine.rules.code import Code
from engine.rules.semantics import EXACT_INTEGERS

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

    def prepare(self) -> None:
        self.code, self.moves = self.model.code, self.model.moves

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
        cells = iter(array("d", saved))
        solution = {}
        for decision in self.model.decisions:
            convert = float if decision.kind == "real" else int
            values = [convert(next(cells)) for _ in range(decision.variable.size)]
            solution[decision.variable.name] = values if decision.variable.shape else values[0]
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
        return Result(result.outcome, answer, result.stats, warnings)


def _read_cells(decision: DecisionVariable, value: Any) -> list[float]:
    def read(item: Any, *place: int) -> float:
        number = int(item) if decision.kind == "boolean" and isinstance(item, bool) else item
        return read_number(number, decision.lowest, decision.highest, *place, whole=decision.kind != "real")

    if decision.kind == "permutation":
        return list(read_indexes(value, decision.variable.size, every=True))
    if not decision.variable.shape:
        return [read(value)]
    return [read(item, place) for place, item in enumerate(read_list(value, decision.variable.size, "numbers"))]
