"""Assignments and transport problems beside SciPy, which is handed ready-made matrices."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.optimize
import scipy.sparse

from benchmarks.report import Row, seconds, solve


def assignments() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    points = rng.random((2, 1_000, 2))
    for name, costs in (
        ("1,000 by 1,000 random integers", rng.integers(10**6, size=(1_000, 1_000))),
        ("1,000 by 1,000 distances", np.linalg.norm(points[0, :, None] - points[1], axis=2)),
        ("500 by 2,000 random reals", rng.random((500, 2_000))),
    ):
        jobs = [solve({"type": "assignment", "costs": costs.tolist()}, time_ms=10_000) for _ in range(3)]
        assert np.isclose(jobs[0]["result"]["objective"], costs[scipy.optimize.linear_sum_assignment(costs)].sum())
        ours, reading = (min(job["stats"][field] for job in jobs) for field in ("search_ms", "load_ms"))
        theirs = 1000 * min(seconds(scipy.optimize.linear_sum_assignment, costs) for _ in range(3))
        figure = f"{ours:.1f} ms, after {reading:.0f} ms to read it"
        yield Row(f"Assignment, {name}", figure, f"SciPy {theirs:.1f} ms", theirs / ours, "as fast", ours <= theirs)


def transport(depots: int, shops: int, with_rent: bool) -> Row:
    rng = np.random.default_rng(1)
    demand, costs = rng.integers(10, 30, shops), rng.integers(1, 100, (depots, shops))
    supply, rent = rng.integers(40, 80, depots) * shops // depots, rng.integers(500, 900, depots) * with_rent
    problem = {
        "type": "optimize",
        "constants": {"S": supply.tolist(), "D": demand.tolist(), "C": costs.tolist(), "F": rent.tolist()},
        "variables": {
            "x": {"kind": "real", "min": 0, "size": [depots, shops]},
            "used": {"kind": "integer" if with_rent else "real", "min": 0, "max": 1, "size": depots},
        },
        "minimize": "sum(F[i] * used[i] + sum(c * v for c, v in zip(C[i], x[i])) for i in range(len(S)))",
        "subject_to": [
            "all(sum(x[i]) <= S[i] * used[i] for i in range(len(S)))",
            "all(sum(row[j] for row in x) == D[j] for j in range(len(D)))",
        ],
    }
    began = time.perf_counter()
    job = solve(problem, time_ms=30_000)
    ours = 1000 * (time.perf_counter() - began)

    kron, eye = scipy.sparse.kron, scipy.sparse.eye
    blocks = [[kron(eye(depots), np.ones(shops)), -np.diag(supply)], [kron(np.ones(depots), eye(shops)), None]]
    rows = scipy.sparse.bmat(blocks), [*[-np.inf] * depots, *demand], [*[0] * depots, *demand]
    is_depot = np.arange(costs.size + depots) >= costs.size
    began = time.perf_counter()
    best = scipy.optimize.milp(
        np.append(costs, rent),
        constraints=rows,
        integrality=is_depot & with_rent,
        bounds=(0, np.where(is_depot, 1, np.inf)),
        options={"mip_rel_gap": 0},
    )
    theirs = 1000 * (time.perf_counter() - began)
    assert job["result"]["outcome"] == "optimal" and np.isclose(job["result"]["objective"], best.fun)
    measure = f"Transport from {depots} depots{' that cost to open' * with_rent} to {shops} shops, proven"
    figure = f"{ours:,.0f} ms, of which {job['stats']['load_ms']:,.0f} to read the rules"
    return Row(measure, figure, f"SciPy's HiGHS {theirs:,.0f} ms", theirs / ours)


def run(data: Path | None) -> Iterator[Row]:
    yield from assignments()
    transport(2, 3, with_rent=True)  # So that loading the solvers is not timed.
    yield transport(50, 300, with_rent=False)
    yield transport(20, 80, with_rent=True)
