"""Solves a linear program with OR-Tools: GLOP's simplex method for reals, and SCIP's branch and cut with integers."""

import copy
import dataclasses
import math
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ortools.math_opt import callback_pb2, model_parameters_pb2, model_pb2, parameters_pb2, result_pb2
from ortools.math_opt.core.python import solver
from ortools.util.python.solve_interrupter import SolveInterrupter

from engine.budget import Budget
from engine.errors import Fault
from engine.external import ExternalSolver
from engine.optimisation.domains.described.problem import ObjectiveProblem
from engine.optimisation.linear.program import LinearProgram
from engine.optimisation.problem import EXACT_INTEGERS
from engine.result import Outcome, Result
from engine.rng import Random

MOST_HISTORY = 200
MOST_NAMED = 5
TIGHT_TOLERANCE = 1e-9
UNBOUNDED = (result_pb2.TERMINATION_REASON_UNBOUNDED, result_pb2.TERMINATION_REASON_INFEASIBLE_OR_UNBOUNDED)
IMPRECISE = (
    "The solver could not meet the conditions to within 1e-6, so nothing is proven. "
    "Numbers of very different sizes in one condition are the usual cause."
)


def prepare(problem: ObjectiveProblem, initial: Any, **_: Any) -> None:
    problem.initial = None if initial is None else problem.encode(initial)


def linear_programming(
    problem: ObjectiveProblem, budget: Budget, rng: Random, target: float | None, **_: Any
) -> Result:
    search = LinearSearch(problem, budget, rng, target)
    budget.watch(lambda: search.result() if search.history else None)
    search.run()
    return search.result()


class LinearSearch:
    """Every solution that the solver reports is rounded and checked before it is kept."""

    def __init__(self, problem: ObjectiveProblem, budget: Budget, rng: Random, target: float | None) -> None:
        assert isinstance(problem.model.linear, LinearProgram)
        self.problem, self.program, self.budget, self.rng = problem, problem.model.linear, budget, rng
        self.target = -math.inf if target is None else problem.cost_of(target)
        self.external = ExternalSolver(budget)
        self.best: tuple[float, NDArray[np.float64] | None] = math.inf, None
        self.bound = -math.inf
        self.history: list[list[float]] = []
        self.warnings: list[str] = []
        self.nodes = 0  # Of the solver's current run.

    def run(self) -> None:
        if self.problem.initial is not None:
            self.offer(np.frombuffer(self.problem.initial))
        for tight in False, True:
            reason, cells = self.solve(self.program, tight=tight, reports=True)
            accepted = cells is not None and self.offer(cells)
            if reason in UNBOUNDED:
                reason = self.refuse_if_unbounded()
            if reason == result_pb2.TERMINATION_REASON_OPTIMAL and accepted:
                self.bound = self.best[0]
                return
            if reason == result_pb2.TERMINATION_REASON_INFEASIBLE and not self.history:
                self.bound = math.inf
                return
            if not self.budget.alive():
                return
        self.bound = -math.inf
        self.warnings.append(IMPRECISE)

    def refuse_if_unbounded(self) -> int | None:
        """A presolver cannot tell an unbounded program from an infeasible one, but a run without the costs can."""
        program = self.program
        reason, _ = self.solve(dataclasses.replace(program, costs=np.zeros_like(program.costs)))
        if reason != result_pb2.TERMINATION_REASON_OPTIMAL:
            return reason
        _, ray = self.solve(_recession_cone(program))
        if ray is None or program.costs @ ray >= 0:
            return None
        moving = np.flatnonzero(np.abs(ray) > TIGHT_TOLERANCE).tolist()
        names = ", ".join(map(self.problem.model.cell_name, moving[:MOST_NAMED])) + ", …" * (len(moving) > MOST_NAMED)
        raise Fault(
            f"The objective is unbounded: it improves without limit along {names}. "
            "Add a min or a max there, or the condition that is missing.",
            "maximize" if self.problem.maximises else "minimize",
        )

    def offer(self, point: NDArray[np.float64]) -> bool:
        """Keep a point if it is a solution and the best so far. Return whether it is a solution."""
        program = self.program
        cells = np.clip(np.where(program.integer, np.rint(point), point), program.lower, program.upper) + 0.0
        if not program.rows.hold_at(cells):
            return False
        cost = math.fsum([program.offset, *(program.costs * cells).tolist()])
        if cost < self.best[0]:
            self.best = cost, cells
            if len(self.history) == MOST_HISTORY:
                del self.history[1::2]
            self.history.append([round(self.budget.elapsed_ms(), 3), self.problem.objective_of(cost)])
            if cost <= self.target:
                self.budget.end_because("target")
        return True

    def result(self) -> Result:
        result, (cost, cells) = self.problem.unanswered(), self.best
        result.stats, result.warnings = {"history": self.history[:]}, self.warnings[:]
        if math.isfinite(self.bound):
            result.answer["bound"] = self.problem.objective_of(min(self.bound, cost))
        if cells is None:
            result.outcome = Outcome.INFEASIBLE if self.bound == math.inf else Outcome.UNKNOWN
            return result
        result.outcome = Outcome.OPTIMAL if cost <= self.bound else Outcome.FEASIBLE
        result.answer |= {
            "solution": self.problem.decode(cells.tobytes()),
            "objective": self.problem.objective_of(cost),
        }
        if self.problem.model.has_integer_objective and abs(cost) >= EXACT_INTEGERS:
            exact = int(self.program.offset) + sum(map(operator.mul, map(int, self.program.costs), map(int, cells)))
            result.answer |= {"objective": -exact if self.problem.maximises else exact, "bound": None}
            result.outcome = Outcome.FEASIBLE
            result.warnings.append("The objective is beyond 2**53, where the solver rounds, so nothing is proven.")
        return result

    # One run of a solver

    def solve(
        self, program: LinearProgram, *, tight: bool = False, reports: bool = False
    ) -> tuple[int | None, NDArray[np.float64] | None]:
        """Return why the solver stopped, and its best point. If it `reports`, its solutions and bounds are kept."""
        if not self.budget.alive():
            return None, None
        # The solvers' tolerances are absolute, so small costs are scaled up, by a power of two to keep them exact.
        unit = math.ldexp(1, min(0, math.frexp(np.abs(program.costs).max())[1]))
        has_integers, interrupter = bool(program.integer.any()), SolveInterrupter()
        registration, hints = callback_pb2.CallbackRegistrationProto(), model_parameters_pb2.ModelSolveParametersProto()
        if has_integers:
            registration.request_registration.append(callback_pb2.CALLBACK_EVENT_MIP_SOLUTION)
            registration.request_registration.append(callback_pb2.CALLBACK_EVENT_MIP_NODE)
            registration.mip_node_filter.filter_by_ids = True
            if reports and self.best[1] is not None:
                _fill(hints.solution_hints.add().variable_values, self.best[1])

        def note_bound(bound: float) -> None:
            if reports and math.isfinite(bound):
                self.bound = max(self.bound, bound * unit + program.offset)

        def listen(data: Any) -> None:
            self.nodes = data.mip_stats.explored_nodes
            if data.mip_stats.HasField("dual_bound"):
                note_bound(data.mip_stats.dual_bound)
            if reports and data.event == callback_pb2.CALLBACK_EVENT_MIP_SOLUTION:
                self.offer(np.array(data.primal_solution_vector.values))

        def callback(data: Any) -> Any:
            self.external.guarded(lambda: listen(data))
            return callback_pb2.CallbackResultProto(terminate=self.budget.ended())

        arguments = (
            _model(program, unit),
            parameters_pb2.SOLVER_TYPE_GSCIP if has_integers else parameters_pb2.SOLVER_TYPE_GLOP,
            parameters_pb2.SolverInitializerProto(),
            self.parameters(has_integers, tight),
            hints,
            None,
            registration,
            callback if has_integers else None,
            interrupter.pybind_interrupter,
        )
        self.nodes = 0
        answer = self.external.run(lambda: solver.solve(*arguments), interrupter.interrupt)
        if answer is None:
            self.budget.nodes += self.nodes
            return None, None
        stats, end = answer.solve_stats, answer.termination
        spent = stats.node_count if has_integers else stats.simplex_iterations
        self.budget.nodes = min(self.budget.max_nodes, self.budget.nodes + spent)
        if end.limit in (result_pb2.LIMIT_NODE, result_pb2.LIMIT_ITERATION):
            self.budget.end_because("nodes")
        note_bound(end.objective_bounds.dual_bound)
        points = [each.primal_solution for each in answer.solutions if each.HasField("primal_solution")]
        return end.reason, np.array(points[0].variable_values.values) if points else None

    def parameters(self, has_integers: bool, tight: bool) -> Any:
        parameters = parameters_pb2.SolveParametersProto(random_seed=self.rng.draw_seed() % 2**30)
        nodes_left = self.budget.max_nodes - self.budget.nodes
        if has_integers:
            parameters.node_limit, parameters.solution_pool_size = nodes_left, 1
            parameters.relative_gap_tolerance = parameters.absolute_gap_tolerance = 0
            parameters.gscip.bool_params["misc/catchctrlc"] = False
            if tight:
                parameters.gscip.real_params["numerics/feastol"] = TIGHT_TOLERANCE
        else:
            parameters.iteration_limit = nodes_left
            if tight:
                parameters.glop.use_preprocessing = False
                parameters.glop.primal_feasibility_tolerance = TIGHT_TOLERANCE / 10
        return parameters


def _model(program: LinearProgram, unit: float) -> Any:
    model, rows = model_pb2.ModelProto(), program.rows
    for part, bounded in (model.variables, program), (model.linear_constraints, rows):
        part.ids.extend(range(len(bounded.lower)))
        part.lower_bounds.extend(bounded.lower.tolist())
        part.upper_bounds.extend(bounded.upper.tolist())
    model.variables.integers.extend(program.integer.tolist())
    _fill(model.objective.linear_coefficients, program.costs / unit)
    model.linear_constraint_matrix.row_ids.extend(rows.rows.tolist())
    model.linear_constraint_matrix.column_ids.extend(rows.columns.tolist())
    model.linear_constraint_matrix.coefficients.extend(rows.coefficients.tolist())
    return model


def _fill(vector: Any, values: NDArray[np.float64]) -> None:
    vector.ids.extend(range(len(values)))
    vector.values.extend(values.tolist())


def _recession_cone(program: LinearProgram) -> LinearProgram:
    """Return the program whose solutions are the directions in which one can go for ever, cut off at length 1."""
    rows = copy.copy(program.rows)
    rows.lower, rows.upper = (np.where(np.isfinite(side), 0, side) for side in (rows.lower, rows.upper))
    lower, upper = (np.where(np.isfinite(side), 0, np.sign(side)) for side in (program.lower, program.upper))
    return LinearProgram(program.costs, 0, rows, lower, upper, np.zeros_like(program.integer))
