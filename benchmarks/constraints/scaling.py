"""Each type at a usual size and at ten times the input, solved."""

import math
import random
from collections.abc import Iterator
from typing import Any

from benchmarks.constraints.peers import queens_problem
from benchmarks.report import Row
from benchmarks.scaling import scaling_row

Request = dict[str, Any]


def cryptarithm(words: int) -> Request:
    rng = random.Random(1)
    numbers = [rng.randrange(10_000, 100_000) for _ in range(words)]
    sum_in_digits = f"{' + '.join(map(str, numbers))} = {sum(numbers)}"
    equation = sum_in_digits.translate(str.maketrans("0123456789", "ABCDEFGHIJ"))
    return {"problem": {"type": "cryptarithm", "equation": equation}}


def sudoku(cells: int) -> Request:
    """The grid that is nearest in size, with three cells in five given."""
    rng, box = random.Random(1), round(math.sqrt(math.sqrt(cells)))
    side = box * box
    full = [[(box * (row % box) + row // box + column) % side + 1 for column in range(side)] for row in range(side)]
    return {"problem": {"type": "sudoku", "grid": [[cell * (rng.random() < 0.6) for cell in row] for row in full]}}


def coloring(nodes: int) -> Request:
    rng = random.Random(1)
    edges = [rng.sample(range(nodes), 2) for _ in range(4 * nodes)]
    return {"problem": {"type": "coloring", "edges": edges, "colors": 5}}


def coloring_by_backtracking(nodes: int) -> Request:
    return coloring(nodes) | {"algorithm": "backtracking"}


def roster(days: int) -> Request:
    problem = {
        "type": "constraints",
        "variables": {"who": {"min": 0, "max": 9, "size": days}},
        "constraints": [
            "all(who[d] != who[d + 1] for d in range(len(who) - 1))",
            "all(who[d] + who[d + 1] + who[d + 2] >= 12 for d in range(len(who) - 2))",
        ],
    }
    return {"problem": problem, "algorithm": "portfolio"}


def queens(size: int) -> Request:
    return {"problem": queens_problem(size)}


def run() -> Iterator[Row]:
    yield scaling_row("Cryptarithms of 40 and 400 words", cryptarithm, 40)
    yield scaling_row("Sudoku of 81 and 625 cells", sudoku, 81)
    yield scaling_row("Five colours for 10,000 and 100,000 nodes", coloring, 10_000)
    yield scaling_row("The same by `backtracking`", coloring_by_backtracking, 10_000)
    yield scaling_row("Rosters of 2,000 and 20,000 days, by `portfolio`", roster, 2_000)
    yield scaling_row("1,000 and 10,000 queens", queens, 1_000)
