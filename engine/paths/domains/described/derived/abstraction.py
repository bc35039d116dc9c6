"""Abstractions of a task: some cells are left out, and in the others some values are not told apart."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engine.paths.domains.described.derived.task import Operator, PlanningTask, only_value, values_in

MOST_CLASSES = 64
MOST_BITS = 64
MOST_SCALARS = 4
MOST_OUTCOMES = 256  # Of an operator whose effects depend on what the abstraction has forgotten.
FEWEST_VALUES = 4

Pattern = dict[int, dict[int, int]]  # For each cell that is kept, the class of each of its values.


@dataclass(frozen=True)
class AbstractOperator:
    """A state is one word of bit fields. `tests` and `copies` name a field by its shift and its mask."""

    pinned: int
    pinned_to: int
    tests: tuple[tuple[int, int, int], ...]  # And the classes allowed.
    changed: int = 0
    changed_to: int = 0
    copies: tuple[tuple[int, int, int, tuple[int, ...]], ...] = ()  # And the target's shift, and a map of classes.


class TooVague(Exception):
    """An operator has too many outcomes in an abstraction."""


class Abstraction:
    """`images[i]` numbers the abstract `operators` that the task's operator i becomes. One with no effect has none."""

    def __init__(self, task: PlanningTask, pattern: Pattern) -> None:
        self.task, self.pattern = task, pattern
        widths = [max(classes.values()).bit_length() for classes in pattern.values()]
        self.shifts = dict(zip(pattern, itertools.accumulate(widths, initial=0), strict=False))
        self.masks = {cell: (1 << width) - 1 for cell, width in zip(pattern, widths, strict=True)}
        self._classes: dict[tuple[int, int], int] = {}
        self.start = sum(classes[task.start[cell]] << self.shifts[cell] for cell, classes in pattern.items())
        self.goals = list({AbstractOperator(*self._conditions(goal)): None for goal in task.goals})
        numbers: dict[AbstractOperator, int] = {}
        self.images = [
            [numbers.setdefault(image, len(numbers)) for image in self._images(operator)] for operator in task.operators
        ]
        self.operators = list(numbers)

    def _conditions(self, operator: Operator) -> tuple[int, int, tuple[tuple[int, int, int], ...]]:
        pinned, pinned_to, tests = 0, 0, []
        for cell in sorted(self.pattern.keys() & operator.pre.keys()):
            key, shift = (cell, operator.pre[cell]), self.shifts[cell]
            if key not in self._classes:
                self._classes[key] = sum({1 << self.pattern[cell][value] for value in values_in(key[1])})
            if (only := only_value(self._classes[key])) is None:
                tests.append((shift, self.masks[cell], self._classes[key]))
            else:
                pinned, pinned_to = pinned | self.masks[cell] << shift, pinned_to | only << shift
        return pinned, pinned_to, tuple(tests)

    def _images(self, operator: Operator) -> Iterator[AbstractOperator]:
        pattern, shifts = self.pattern, self.shifts
        outcomes = {cell: [pattern[cell][value]] for cell, value in operator.effects.items() if cell in pattern}
        copies = []
        for cell, (source, mapping) in operator.copies.items():
            if cell in pattern:
                pairs = {(pattern.get(source, {}).get(old, 0), pattern[cell][new]) for old, new in mapping.items()}
                if source in pattern and len(by_class := dict(pairs)) == len(pairs):
                    table = tuple(by_class.get(old, 0) for old in range(self.masks[source] + 1))
                    copies.append((shifts[source], self.masks[source], shifts[cell], table))
                    outcomes[cell] = [0]
                else:
                    outcomes[cell] = sorted({new for _, new in pairs})
        if math.prod(map(len, outcomes.values())) > MOST_OUTCOMES:
            raise TooVague
        changed = sum(self.masks[cell] << shifts[cell] for cell in outcomes)
        for classes in itertools.product(*outcomes.values()) if outcomes else ():
            changed_to = sum(new << shifts[cell] for cell, new in zip(outcomes, classes, strict=True))
            yield AbstractOperator(*self._conditions(operator), changed, changed_to, tuple(copies))


def patterns(task: PlanningTask, moved: Sequence[tuple[range, int]], most_states: int) -> list[Pattern]:
    """Split the goal into parts of up to about `most_states`, and at most half of it. Each keeps the scalars too.

    Where an array's values are `moved` about, a part is a few of those values in all its cells. Otherwise it is a few
    of the cells.
    """
    tested = Counter(cell for operator in task.operators for cell in operator.pre)
    scalars: list[int] = []
    for cell in sorted((array[0] for array in task.arrays if len(array) == 1), key=lambda cell: -tested[cell]):
        if tested[cell] and _fits(task, cell) and _size(task, [*scalars, cell]) ** 2 <= most_states:
            scalars.append(cell)
    del scalars[MOST_SCALARS:]
    found = [
        pattern
        for array in task.arrays
        for pattern in _by_values(
            task, array, [value for cells, value in moved if cells == array], scalars, most_states
        )
    ]
    return found or list(_by_cells(task, scalars, most_states))


def _fits(task: PlanningTask, cell: int) -> bool:
    return 1 < task.domains[cell].bit_count() <= MOST_CLASSES


def _size(task: PlanningTask, cells: Sequence[int]) -> int:
    return math.prod(task.domains[cell].bit_count() for cell in cells)


def _whole(task: PlanningTask, cells: Sequence[int]) -> Pattern:
    return {cell: {value: rank for rank, value in enumerate(values_in(task.domains[cell]))} for cell in cells}


def _by_values(
    task: PlanningTask, array: range, values: Sequence[int], scalars: Sequence[int], most_states: int
) -> Iterator[Pattern]:
    cells = [cell for cell in array if task.varies(cell)]
    spare_bits = MOST_BITS - sum((task.domains[cell].bit_count() - 1).bit_length() for cell in scalars)
    holders = Counter(task.start[cell] for cell in cells)

    def fits(part: Sequence[int]) -> bool:
        counts = [holders[value] for value in part]
        states = math.perm(len(cells), sum(counts)) // math.prod(map(math.factorial, counts))
        states *= min(_size(task, scalars), max(1, len(cells) - sum(counts)))  # They often only say where a gap is.
        return len(part).bit_length() * len(cells) <= spare_bits and states <= most_states

    for part in _parts(values if len(values) >= FEWEST_VALUES else [], fits):
        ranks = {value: rank for rank, value in enumerate(part, start=1)}
        classes = {cell: {value: ranks.get(value, 0) for value in values_in(task.domains[cell])} for cell in cells}
        yield classes | _whole(task, scalars)


def _by_cells(task: PlanningTask, scalars: Sequence[int], most_states: int) -> Iterator[Pattern]:
    wanted = sorted({cell for goal in task.goals for cell in goal.pre if _fits(task, cell)} - set(scalars))
    most_cells = (sum(map(task.varies, range(len(task.domains)))) + 1) // 2
    causes: dict[int, Counter[int]] = {cell: Counter() for cell in (*wanted, *scalars)}
    for operator in task.operators:
        for cell in causes.keys() & {*operator.effects, *operator.copies}:
            causes[cell].update(operator.pre.keys())

    def fits(part: Sequence[int]) -> bool:
        return _size(task, [*scalars, *part]) <= most_states

    for part in _parts(wanted, fits) if wanted else [[]]:
        # What room is left goes to the cells that the part's changes most often depend on.
        for cell, _ in sum((causes[each] for each in part or scalars), Counter()).most_common():
            if cell not in (*part, *scalars) and len(part) < most_cells and _fits(task, cell) and fits([*part, cell]):
                part.append(cell)
        if part or scalars:
            yield _whole(task, [*scalars, *part])


def _parts(items: Sequence[int], fits: Callable[[Sequence[int]], bool]) -> Iterator[list[int]]:
    part: list[int] = []
    for item in items:
        if part and (2 * len(part) >= len(items) or not fits([*part, item])):
            yield part
            part = []
        if fits([*part, item]):
            part.append(item)
    if part:
        yield part
