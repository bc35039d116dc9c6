"""The `cfr` job: it reports its curve, keeps checkpoints, and stores the strategy as a model."""

import json

import numpy as np

from engine.budget import Budget
from engine.games.equilibrium.solver import EquilibriumSolver
from engine.games.problem import GameProblem
from engine.learning.archive import pack, unpack
from engine.learning.model_file import write_model
from engine.learning.strategy_model import StrategyModel
from engine.model_store import ModelStore
from engine.result import Outcome, Result
from engine.rng import Random

CHECKPOINT_GAP_MS = 5_000
CHECKPOINT_SHARE = 20  # A large table is saved less often, so that saving takes at most one part in so many.
NO_GUARANTEE = (
    "Only where two players' payoffs cancel must cfr converge, and only there does an equilibrium secure its value. "
    "Judge this strategy by its exploitability, or by play."
)
TABLE_FULL = "There was no room for more information sets, so the others are left out of the strategy."


def search(problem: GameProblem, budget: Budget, rng: Random, *, sampling: bool, model_store: ModelStore) -> Result:
    solver = EquilibriumSolver(problem.spec, budget, rng, sampling=sampling)
    if checkpoint := model_store.load_checkpoint():
        _restore(solver, checkpoint)
    budget.watch(lambda: _result(solver, None) if solver.curve else None)
    due_ms = budget.elapsed_ms() + CHECKPOINT_GAP_MS
    for _ in solver.stretches():
        if (began := budget.elapsed_ms()) >= due_ms and budget.alive():
            model_store.save_checkpoint(_checkpoint(solver))
            due_ms = budget.elapsed_ms() + max(CHECKPOINT_GAP_MS, CHECKPOINT_SHARE * (budget.elapsed_ms() - began))
    budget.watch(None)
    point = solver.add_point()
    if point["value"] is None and not budget.error:
        point["value"] = solver.estimate_value()
    if budget.error:
        raise budget.error
    model = StrategyModel("cfr", problem.features.identity(), budget.nodes, solver.strategy())
    result = _result(solver, model_store.save_model(write_model(model)))
    if not problem.game.zero_sum and problem.game.players > 1:
        result.warnings.append(NO_GUARANTEE)
    if solver.table.is_full:
        result.warnings.append(TABLE_FULL)
    return result


def _result(solver: EquilibriumSolver, model_id: str | None) -> Result:
    latest = solver.curve[-1]
    answer = {"model": model_id} | {name: latest[name] for name in ("value", "exploitability", "iterations")}
    stats = {"curve": list(solver.curve), "method": solver.method}
    return Result(Outcome.FEASIBLE if model_id else Outcome.UNKNOWN, answer, stats)


def _checkpoint(solver: EquilibriumSolver) -> bytes:
    decisions, slots = solver.table.arrays()
    progress = solver.method, solver.tree is not None, solver.budget.nodes, solver.budget.elapsed_ms(), solver.curve
    return pack({"decisions": decisions, "slots": slots, "progress": np.array(json.dumps(progress))})


def _restore(solver: EquilibriumSolver, checkpoint: bytes) -> None:
    arrays = unpack(checkpoint)
    method, has_tree, iterations, elapsed_ms, curve = json.loads(arrays["progress"].item())
    if (method, has_tree) == (solver.method, solver.tree is not None):  # A slow machine may not have built the tree.
        solver.table.restore(arrays["decisions"], arrays["slots"])
        solver.curve = curve
        solver.budget.resume(iterations, elapsed_ms)
