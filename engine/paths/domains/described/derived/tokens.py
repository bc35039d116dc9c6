"""A lower bound for things that move about an array, such as tiles and boxes.

If no move makes more cells of an array hold some value, the cells that hold it are tokens, and moves carry them from
cell to cell. Each cell that the goal wants to hold that value needs a token of its own, so the cheapest matching of
tokens to those cells is a bound. For numbered tiles it is the Manhattan distance, and it sees a box that is stuck.
"""

import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from engine.paths.domains.described.derived.task import PlanningTask, only_value

MOST_TARGETS = 100


@dataclass(frozen=True)
class TokenKind:
    """One `value` in one array. Each move is an operator, the cells that it empties, and those that it fills."""

    cells: list[int]
    value: int
    targets: list[int]
    moves: list[tuple[int, list[int], list[int]]]


def token_kinds(task: PlanningTask) -> list[TokenKind]:
    kinds = []
    for array in task.arrays:
        cells = [cell for cell in array if task.varies(cell)]
        targets: dict[int | None, list[int]] = defaultdict(list)
        for cell in cells if task.goals and len(cells) > 1 else ():
            targets[only_value(task.required(cell))].append(cell)
        moves: dict[int, Any] = {value: [] for value in targets if value is not None}
        for index, operator in enumerate(task.operators if moves else ()):
            if operator.copies and any(map(array.__contains__, operator.copies)):
                moves.clear()
            changes = [
                (cell, only_value(operator.pre.get(cell, task.domains[cell])), new)
                for cell, new in operator.effects.items()
                if cell in array
            ]
            for value in moves.keys() & {new for _, old, new in changes if old != new}:
                emptied = [cell for cell, old, new in changes if old == value != new]
                filled = [cell for cell, old, new in changes if new == value != old]
                if len(filled) > len(emptied):
                    del moves[value]
                else:
                    moves[value].append((index, emptied, filled))
        kinds += [TokenKind(cells, value, targets[value], moves[value]) for value in moves]
    return [kind for kind in kinds if len(kind.targets) <= MOST_TARGETS]


def distances_to_targets(task: PlanningTask, kind: TokenKind, shares: Counter[int]) -> list[list[float]]:
    """For each cell, the cost to each target. An operator's cost is shared among all the tokens that it moves."""
    sources: dict[int, dict[int, float]] = defaultdict(dict)
    for index, emptied, filled in kind.moves:
        cost = task.operators[index].cost / shares[index]
        for to in filled:
            for source in emptied:
                sources[to][source] = min(cost, sources[to].get(source, math.inf))
    columns = []
    for target in kind.targets:
        reached: dict[int, float] = {}
        heap = [(0.0, target)]
        while heap:
            distance, cell = heapq.heappop(heap)
            if cell not in reached:
                reached[cell] = distance
                for source, cost in sources[cell].items():
                    heapq.heappush(heap, (distance + cost, source))
        columns.append(reached)
    return [[column.get(cell, math.inf) for column in columns] for cell in kind.cells]
