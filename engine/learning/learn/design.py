"""Designs a network for a game, from a survey of it."""

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.games.state import GameState
from engine.learning.learn.survey import Survey
from engine.learning.learn.symmetries import MOST_SYMMETRIES, find_symmetries, match_inputs, permute_inputs
from engine.learning.nnue.architecture import Architecture
from engine.learning.nnue.inputs import InputLayout, Ints

MOST_POLICY_ROWS = 8191  # Beyond it, moves share rows. A prime, so that those that do have nothing in common.


def design(start: GameState, survey: Survey, budget: Budget) -> Architecture:
    game, features = start.game, start.features
    arrays, declared = features.cell_arrays(), features.symmetries()[:MOST_SYMMETRIES]
    found = find_symmetries(start, survey, budget)
    turned = [survey.cells[:, np.argsort(cells)] for cells, _ in declared]
    seen = np.concatenate([survey.cells, *turned, *(symmetry.cells for symmetry in found)])
    layout = InputLayout.fit(seen, arrays)

    slots = 0 if game.has_chance or game.players > 2 else features.slot_count
    identity = np.arange(layout.input_count, dtype=np.int32), np.arange(slots, dtype=np.int32)
    images, swap = {identity[0].tobytes(): identity}, None
    for cells, moves in declared:
        if (inputs := permute_inputs(layout, cells)) is not None:
            images.setdefault(inputs.tobytes(), (inputs, np.array(moves[:slots], np.int32)))
    for symmetry in found:
        if (inputs := match_inputs(layout, arrays, survey.cells, symmetry.cells)) is None:
            continue
        if symmetry.swaps_players:
            swap = inputs, symmetry.moves[:slots]
        else:
            images.setdefault(inputs.tobytes(), (inputs, symmetry.moves[:slots]))
    input_images, slot_images = (np.array(each) for each in zip(*images.values(), strict=True))

    has_row = ~_commonest(layout, seen, [*input_images, *(swap[:1] if swap else ())])
    is_relative = features.is_relative() or swap is not None
    views = np.arange(game.players)[:, None]
    rows = np.where(has_row, np.cumsum(has_row) + (0 if is_relative else has_row.sum()) * views, 0)
    policy_rows = (identity[1] + (0 if is_relative else slots) * views) % MOST_POLICY_ROWS
    if swap:  # Player 1 reads each position as player 0 reads its image.
        rows[1], policy_rows[1] = rows[0, swap[0]], policy_rows[0, swap[1]]
    bias = rows.max() + 1 + (0 if swap else 1) * views
    return Architecture(
        layout,
        np.column_stack([rows, bias]).astype(np.int32),
        policy_rows.astype(np.int32),
        input_images,
        slot_images,
        is_relative,
        game.won_on_points,
        (survey.largest_payoff() if game.won_on_points else 0) or game.largest_payoff,
    )


def _commonest(layout: InputLayout, cells: Ints, symmetries: list[Ints]) -> NDArray[np.bool_]:
    """Mark each field's commonest level, where every symmetry takes it to another that is marked."""
    inputs = layout.levels_of(cells[:: 1 + len(cells) // 4000]) + layout.first_input
    counts = np.bincount(inputs.ravel(), minlength=layout.input_count)
    counts = sum((counts[image] for image in symmetries[1:]), counts)
    marked = np.zeros(layout.input_count, bool)
    marked[
        [first + counts[first : first + n].argmax() for first, n in zip(layout.first_input, layout.levels, strict=True)]
    ] = True
    while not (kept := np.all([marked[image] for image in symmetries], axis=0))[marked].all():
        marked = kept
    return marked
