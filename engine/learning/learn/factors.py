"""Feature factorisation: in training, each row of the first layer is a sum of factors that it shares with others.

What is learnt of a piece on one square then says something of it on the others, and what is learnt of a count of 5
says something of 6. The sums are taken before play, so they cost a search nothing.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.games.features import CellArray
from engine.learning.nnue.architecture import Architecture
from engine.learning.nnue.inputs import MOST_CATEGORIES, WHOLE, InputLayout, Ints

KNOTS_OF_A_COUNT = 48
FEWEST_ORDERED_LEVELS = 5


@dataclass(frozen=True)
class Factors:
    """A sparse matrix, by rows: row `r` is the sum of `scales[i]` times factor `ids[i]`, from `starts[r]` on.

    The first term of row `r` is factor `r`, which is its alone.
    """

    starts: Ints
    ids: Ints
    scales: NDArray[np.float32]
    count: int

    @classmethod
    def of(cls, architecture: Architecture, arrays: list[CellArray]) -> "Factors":
        layout, rows = architecture.layout, architecture.rows
        places = [(array, place) for array in arrays for place in np.ndindex(array[1])]
        baselines = {layout.field_of_input[each]: each for each in np.flatnonzero(rows[0, :-1] == 0)}
        input_of_row = {row: each for view in rows[::-1, :-1].tolist() for each, row in enumerate(view)}
        numbers: dict[Hashable, int] = {}
        starts, ids, scales = [0, 1], [0], [0.0]
        for row in range(1, architecture.row_count):
            terms, own = dict[Hashable, float](), 1.0
            if (each := input_of_row.get(row)) is not None:
                field = layout.field_of_input[each]
                terms = _shared(layout, each, *places[layout.cell[field]])
                if field in baselines:
                    for name, scale in _shared(layout, int(baselines[field]), *places[layout.cell[field]]).items():
                        terms[name] = terms.get(name, 0) - scale
                own = 0.1 if layout.levels[field] > MOST_CATEGORIES else 1 if architecture.is_relative else 0.7
                if not architecture.is_relative and layout.levels[field] <= MOST_CATEGORIES:
                    terms["any viewpoint", each] = 1
            shared = {name: scale for name, scale in terms.items() if scale}
            ids += [row, *(architecture.row_count + numbers.setdefault(name, len(numbers)) for name in shared)]
            scales += [own, *shared.values()]
            starts.append(len(ids))
        count = architecture.row_count + len(numbers)
        return cls(np.array(starts, np.int32), np.array(ids, np.int32), np.array(scales, np.float32), count)


def _shared(layout: InputLayout, each: int, array: CellArray, place: tuple[int, ...]) -> dict[Hashable, float]:
    """Name the factors of one input, whose cell is at `place` in `array`."""
    field = int(layout.field_of_input[each])
    level, levels = int(each - layout.first_input[field]), int(layout.levels[field])
    if levels > MOST_CATEGORIES:  # Interpolate between knots.
        knot, beyond = divmod(level / math.ceil(levels / KNOTS_OF_A_COUNT), 1)
        between: dict[Hashable, float] = {
            ("knot", field, knot): (1 - beyond) / 2,
            ("knot", field, knot + 1): beyond / 2,
        }
        return {("slope", field): 8 * level / levels, **between}
    terms: dict[Hashable, float] = {}
    if layout.bit[field] == WHOLE and math.prod(array[1]) > 1:
        terms["anywhere", array, level] = 0.5
        if len(place) > 1:
            terms |= {("line", array, axis, index, level): 0.5 for axis, index in enumerate(place)}
    if levels >= FEWEST_ORDERED_LEVELS and layout.low[field] >= 0:  # Unary, as in TD-Gammon's inputs.
        terms |= {("at least", field, bound): 0.5 for bound in range(1, level + 1)}
        terms["slope", field] = level / 4
    return terms
