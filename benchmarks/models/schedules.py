"""A roster and a project written naturally, beside models written for CP-SAT, and how well CP-SAT keeps a deadline."""

import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from benchmarks.constraints.peers import run_peer
from benchmarks.report import Row, solve

SEEDS, SECONDS = (1, 2, 3), 5
PEOPLE, DAYS, NEED = 20, 28, [0, 6, 5, 3]
TASKS, RESOURCES, CAPACITY = 120, 4, 18


def roster() -> tuple[dict[str, Any], Any]:
    rng = random.Random(1)
    wishes = [[rng.randrange(PEOPLE), rng.randrange(DAYS), rng.randrange(4)] for _ in range(120)]
    problem = {
        "type": "constraints",
        "names": {"SHIFT": ["off", "early", "late", "night"]},
        "constants": {"NEED": NEED, "WISHES": wishes, "DAYS": DAYS},
        "variables": {"x": {"of": "SHIFT", "size": [PEOPLE, DAYS]}},
        "constraints": [
            "all(sum(row[d] == s for row in x) >= NEED[s] for d in range(DAYS) for s in SHIFT)",
            "all(8 <= count(row, off) <= 10 and count(row, night) <= 6 for row in x)",
            "all(row[d] != night or row[d + 1] in (off, night) for row in x for d in range(DAYS - 1))",
            "all(row[d] != late or row[d + 1] != early for row in x for d in range(DAYS - 1))",
            "all(off in row[d : d + 6] for row in x for d in range(DAYS - 5))",
            {"that": "all(x[n][d] == s for n, d, s in WISHES)", "weight": 3},
        ],
    }
    model: Any = cp_model.CpModel()
    on = np.array([model.new_bool_var("") for _ in range(PEOPLE * DAYS * 4)]).reshape(PEOPLE, DAYS, 4)
    for row in on:
        model.add_linear_constraint(sum(row[:, 0]), 8, 10)
        model.add(sum(row[:, 3]) <= 6)
        for today in row:
            model.add_exactly_one(today)
        for today, tomorrow in itertools.pairwise(row):
            model.add_bool_or(~today[3], tomorrow[0], tomorrow[3])
            model.add_bool_or(~today[2], ~tomorrow[1])
        for day in range(DAYS - 5):
            model.add_bool_or(row[day : day + 6, 0].tolist())
    for day, shift in itertools.product(range(DAYS), (1, 2, 3)):
        model.add(sum(on[:, day, shift]) >= NEED[shift])
    model.minimize(sum(3 * (1 - on[tuple(wish)]) for wish in wishes))
    return problem, model


def project() -> tuple[dict[str, Any], Any]:
    rng = random.Random(1)
    durations = [rng.randint(1, 10) for _ in range(TASKS)]
    uses = [[rng.choice([0, rng.randint(1, 10)]) for _ in range(TASKS)] for _ in range(RESOURCES)]
    before = [[rng.randrange(max(0, task - 20), task), task] for task in range(3, TASKS)]
    problem = {
        "type": "constraints",
        "constants": {"D": durations, "USES": uses, "BEFORE": before},
        "variables": {"s": {"min": 0, "max": sum(durations), "size": TASKS}},
        "constraints": [
            "all(s[a] + D[a] <= s[b] for a, b in BEFORE)",
            f"all(cumulative(s, D, use, {CAPACITY}) for use in USES)",
        ],
        "minimize": "max(start + d for start, d in zip(s, D))",
    }
    model: Any = cp_model.CpModel()
    *starts, makespan = (model.new_int_var(0, sum(durations), "") for _ in range(TASKS + 1))
    tasks = [model.new_fixed_size_interval_var(*pair, "") for pair in zip(starts, durations, strict=True)]
    for a, b in before:
        model.add(starts[a] + durations[a] <= starts[b])
    for use in uses:
        model.add_cumulative(tasks, use, CAPACITY)
    model.add_max_equality(makespan, [task.end_expr() for task in tasks])
    model.minimize(makespan)
    return problem, model


def peer(model: Any, **settings: Any) -> tuple[list[float], float]:
    runs = [run_peer(model, SECONDS, random_seed=seed, **settings) for seed in SEEDS]
    solved = (cp_model.OPTIMAL, cp_model.FEASIBLE)
    objectives = [solver.objective_value if status in solved else math.inf for solver, status in runs]
    return objectives, max(solver.wall_time for solver, _ in runs)


def compare(
    measure: str, problem: dict[str, Any], model: Any, allowed: float, **peers: dict[str, Any]
) -> Iterator[Row]:
    def listed(objectives: list[float], longest: float) -> str:
        return f"{', '.join(f'{each:g}' for each in objectives)} within {longest:.1f} s"

    jobs = [solve(problem, seed=seed, time_ms=1000 * SECONDS) for seed in SEEDS]
    ours = [job["result"]["objective"] for job in jobs]
    figure = listed(ours, max(job["stats"]["search_ms"] for job in jobs) / 1000)
    figure += ", proven" * all(job["result"]["outcome"] == "optimal" for job in jobs)
    for name, settings in peers.items():
        theirs, longest = peer(model, **settings)
        target, ratio = f"within {allowed:.0%}" if allowed else "as good", sum(theirs) / sum(ours)
        yield Row(
            measure,
            figure,
            f"CP-SAT, {name} search: {listed(theirs, longest)}",
            ratio,
            target,
            ratio * (1 + allowed) >= 1,
        )


def deadline() -> Row:
    """CP-SAT hardly looks at the clock while it expands look-ups in a large table."""
    rng, size = random.Random(1), 60
    problem = {
        "type": "constraints",
        "constants": {"LEG": [[rng.randint(1, 999) for _ in range(size)] for _ in range(size)]},
        "variables": {"x": {"min": 0, "max": size - 1, "size": size}},
        "constraints": ["all_different(x)"],
        "minimize": f"sum(LEG[x[i]][x[i + 1]] for i in range({size - 1}))",
    }
    late = max(solve(problem, "cp_sat", time_ms=ms)["stats"]["search_ms"] - ms for ms in (500, 200, 100))
    return Row(
        "`cp_sat` on 59 look-ups in a table of 3,600", f"at most {late:.0f} ms late", target="50 ms", met=late <= 50
    )


def run(data: Path | None) -> Iterator[Row]:
    core = {"optimize_with_core": True, "linearization_level": 0}
    yield from compare(f"A roster of {PEOPLE} people over {DAYS} days, by seed", *roster(), 0, default={}, core=core)
    yield from compare(f"A project of {TASKS} tasks and {RESOURCES} resources, by seed", *project(), 0.03, default={})
    yield deadline()
