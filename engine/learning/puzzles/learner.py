"""Approximate value iteration: a state's estimate is trained towards the least cost plus estimate of its successors.

Agostinelli, McAleer, Shmakov and Baldi (2019), "Solving the Rubik's Cube with Deep Reinforcement Learning and Search".
Rules cannot be run backwards from the goal, so the states come from walks that set out from along one known plan.
"""

import dataclasses
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from engine.budget import Budget
from engine.learning.archive import pack, unpack
from engine.learning.model_file import model_arrays, model_from, write_model
from engine.learning.puzzles.expansion import BatchExpander
from engine.learning.puzzles.model import KIND, PuzzleModel, weight_shapes
from engine.learning.training.adam import Adam
from engine.model_store import ModelStore
from engine.paths.domains.described.derived.guidance import Guidance
from engine.paths.domains.described.planner import Planner
from engine.paths.domains.described.problem import PuzzleProblem
from engine.result import Outcome, Result
from engine.rng import Random

PLAN_SHARE = 0.4  # Of the budget, at most.
WALKERS, SUCCESSORS = 1_024, 8_192  # In one round.
MOST_FLOATS = 1 << 21  # Of a round's inputs.
SHORTEST_WALK, LONGEST_WALK = 3, 400
MOST_BINS, MOST_INPUTS = 64, 8_192
BATCH_SIZE = 256
LEARNING_RATE, FINAL_RATE = 0.003, 0.03
MOVES_PER_UNIT = 10
MOST_UNITS = 100  # The estimate of a dead end.
CHECKPOINT_GAP_MS = 5_000
CURVE_POINTS = 50
NO_GOAL = "No goal was met in training, so the model cannot lead to one. Learn from a `position` that is nearer to one."


class FirstPlan(Planner):
    def improve_plan(self, guidance: Guidance) -> None:
        pass

    def is_over(self) -> bool:
        return super().is_over() or self.budget.fraction_used() > PLAN_SHARE


def learn(
    problem: PuzzleProblem, budget: Budget, rng: Random, model: PuzzleModel | None, model_store: ModelStore
) -> Result:
    search = FirstPlan(problem, budget, model)
    found = search.run()
    budget.watch(None)
    if found.outcome is Outcome.INFEASIBLE:
        return Result(
            found.outcome, {"model": None}, warnings=["No goal can be reached, so there is nothing to learn."]
        )
    training = ValueIteration(problem, budget, rng, search.plan)
    try:
        with threadpool_limits(budget.threads, user_api="blas"):
            return training.run(model, model_store)
    finally:
        training.space.attach(None, None)


class ValueIteration:
    """Each walker takes one step a round, at random or by the estimates, and after a while starts afresh."""

    def __init__(self, problem: PuzzleProblem, budget: Budget, rng: Random, plan: list[int]) -> None:
        self.problem, self.budget, self.plan = problem, budget, plan
        self.random = np.random.default_rng(rng.draw_seed())
        self.space = problem.open_space(informed=False)
        self.size = len(problem.ranges)
        self.most_bins = min(MOST_BINS, MOST_INPUTS // self.size)
        inputs = sum(min(high - low + 1, self.most_bins) for low, high in problem.ranges)
        if not budget.reserve(16 * MOST_FLOATS):
            raise MemoryError
        self.expander = BatchExpander(self.space, min(SUCCESSORS, MOST_FLOATS // inputs), budget)
        self.space.attach(budget, self.moves_so_far)
        origins = [self.expander.start()]
        for move in plan:
            origins.append(self.expander.after(origins[-1], move))
        self.origins = np.array(origins)

        self.states = np.zeros((WALKERS, self.space.words), np.ulonglong)
        self.previous = self.states.copy()
        self.cells = np.zeros((WALKERS, self.size), np.intc)
        self.origin, self.length, self.lifetime = np.zeros((3, WALKERS), np.intp)
        self.moves = np.zeros((WALKERS, LONGEST_WALK + 1), np.intc)
        self.greed = np.zeros(WALKERS)
        self.is_goal = np.zeros(WALKERS, bool)
        self.walks, self.met_goal = 0, False
        self.curve: list[list[float]] = []
        self.restart(np.arange(WALKERS))

    def moves_so_far(self) -> list[int]:
        row, last = self.expander.row, self.expander.last_move
        walk: list[int] = self.moves[row, : self.length[row]].tolist()
        return self.plan[: self.origin[row]] + walk + [last] * (last >= 0)

    def restart(self, walkers: NDArray[np.intp]) -> None:
        """Half set out from the end of the plan, since estimates spread outwards from the goal."""
        count, last = len(walkers), len(self.plan)
        self.origin[walkers] = np.minimum(self.random.integers(2 * last + 1, size=count), last)
        self.states[walkers] = self.previous[walkers] = self.origins[self.origin[walkers]]
        self.is_goal[walkers] = False
        self.length[walkers] = 0
        self.lifetime[walkers] = SHORTEST_WALK * (LONGEST_WALK / SHORTEST_WALK) ** self.random.random(count)
        self.greed[walkers] = self.random.choice([0, 0, 0.5], count)
        self.walks += count

    def run(self, model: PuzzleModel | None, model_store: ModelStore) -> Result:
        if checkpoint := model_store.load_checkpoint():
            arrays = unpack(checkpoint)
            nodes, elapsed_ms = arrays.pop("spent").tolist()
            self.budget.resume(max(int(nodes), self.budget.nodes), max(0, elapsed_ms - self.budget.elapsed_ms()))
            restored = model_from(arrays)
            assert isinstance(restored, PuzzleModel)
            model = restored
        self.model = model or self.untrained()
        self.adam = Adam(self.model.weights)
        due_ms = self.budget.elapsed_ms() + CHECKPOINT_GAP_MS
        self.budget.watch(lambda: self.result(None))
        while self.budget.alive():
            self.train_round()
            if self.budget.elapsed_ms() > due_ms:
                spent = np.array([self.budget.nodes, self.budget.elapsed_ms()])
                model_store.save_checkpoint(pack(model_arrays(self.trained()) | {"spent": spent}))
                due_ms = self.budget.elapsed_ms() + CHECKPOINT_GAP_MS
        return self.result(None if self.budget.error else model_store.save_model(write_model(self.trained())))

    def trained(self) -> PuzzleModel:
        return dataclasses.replace(self.model, games=self.model.games + self.walks, weights=self.adam.snapshot())

    def result(self, model_id: str | None) -> Result:
        result = Result(
            Outcome.FEASIBLE if model_id else Outcome.UNKNOWN, {"model": model_id}, {"errors": self.curve[:]}
        )
        result.warnings += [NO_GOAL] * (model_id is not None and not self.met_goal)
        return result

    def untrained(self) -> PuzzleModel:
        """Where no small range is proven for a cell, it gets the one that some random walks show."""
        ranges, costs = np.array(self.problem.ranges, np.int64), [np.zeros(0)]
        seen = [np.frombuffer(self.problem.start, np.intc)]
        for _ in range(SHORTEST_WALK * 10):
            done, count = self.expander.expand(self.states[: WALKERS // 16], self.cells)
            if count:
                seen += [self.expander.cells[:count].min(axis=0), self.expander.cells[:count].max(axis=0)]
                costs.append(self.expander.costs[:count].copy())
            self.step(done, np.zeros(count))
        wide = ranges[:, 1] - ranges[:, 0] >= self.most_bins
        ranges[wide] = np.column_stack([np.min(seen, axis=0), np.max(seen, axis=0)])[wide]
        spans = ranges[:, 1] - ranges[:, 0] + 1
        bins, all_costs = np.minimum(spans, self.most_bins), np.concatenate(costs)
        unit = MOVES_PER_UNIT * float(all_costs.mean() if all_costs.any() else 1)
        weights = {}
        for name, shape in weight_shapes(int(bins.sum()), 128 if bins.sum() < 128 else 256).items():
            spread = 0 if "bias" in name else math.sqrt(1 / (self.size if name == "first" else shape[0]))
            weights[name] = self.random.normal(0, spread, shape).astype(np.float32)
        return PuzzleModel(KIND, self.problem.rules.identity, 0, ranges[:, 0].copy(), spans, bins, unit, weights)

    # One round

    def train_round(self) -> None:
        done, count = self.expander.expand(self.states, self.cells)
        parents, _, reaches_goal = self.expander.links[:count].T
        self.met_goal |= bool(reaches_goal.any())
        estimates = np.maximum(self.forward(self.model.inputs(self.expander.cells[:count]))[-1], 0)
        totals = self.expander.costs[:count] / self.model.unit + np.where(reaches_goal, 0, estimates)
        targets = np.full(done, MOST_UNITS, np.float64)
        np.minimum.at(targets, parents, totals)
        targets[self.is_goal[:done]] = 0
        rate = LEARNING_RATE * (1 - (1 - FINAL_RATE) * self.budget.fraction_used())
        batches = np.array_split(np.arange(done), max(1, done // BATCH_SIZE)) if done else []
        errors = [self.descend(self.model.inputs(self.cells[batch]), targets[batch], rate) for batch in batches]
        if errors and len(self.curve) < CURVE_POINTS * self.budget.fraction_used():
            self.curve.append([self.budget.nodes, self.model.unit * sum(errors) / len(errors)])
        self.step(done, totals)

    def step(self, done: int, totals: NDArray[np.float64]) -> None:
        """Move the first `done` walkers on. A random step does not go straight back unless it must."""
        count = len(totals)
        parents, moves, reaches_goal = self.expander.links[:count].T
        goes_back = (self.expander.states[:count] == self.previous[parents]).all(axis=1)
        is_greedy = (self.random.random(done) < self.greed[:done])[parents]
        order = np.lexsort((np.where(is_greedy, totals, self.random.random(count) + goes_back), parents))
        walkers, firsts = np.unique(parents[order], return_index=True)
        chosen = order[firsts]
        self.previous[walkers] = self.states[walkers]
        self.states[walkers], self.is_goal[walkers] = self.expander.states[chosen], reaches_goal[chosen]
        self.moves[walkers, self.length[walkers]] = moves[chosen]
        self.length[walkers] += 1
        is_stuck = np.bincount(walkers, minlength=done) == 0
        self.restart(np.flatnonzero(is_stuck | (self.length[:done] >= self.lifetime[:done])))

    def forward(self, inputs: NDArray[np.float32]) -> tuple[Any, Any, Any]:
        weights = self.adam.weights
        first = np.maximum(inputs @ weights["first"] + weights["first_bias"], 0)
        second = np.maximum(first @ weights["second"] + weights["second_bias"], 0)
        return first, second, second @ weights["output"] + weights["output_bias"]

    def descend(self, inputs: NDArray[np.float32], targets: NDArray[np.float64], rate: float) -> float:
        """Take a step on the Huber loss, so that dead ends do not swamp the rest. Return the mean error before it."""
        weights = self.adam.weights
        first, second, outputs = self.forward(inputs)
        by_output = (np.clip(outputs - targets, -1, 1) / len(targets)).astype(np.float32)
        by_second = np.outer(by_output, weights["output"]) * (second > 0)
        by_first = by_second @ weights["second"].T * (first > 0)
        gradients = {
            "output": by_output @ second,
            "output_bias": by_output.sum(keepdims=True),
            "second": first.T @ by_second,
            "second_bias": by_second.sum(axis=0),
            "first": inputs.T @ by_first,
            "first_bias": by_first.sum(axis=0),
        }
        self.adam.step(gradients, rate)
        return float(np.abs(outputs - targets).mean())
