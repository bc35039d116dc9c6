"""The hidden choices of a history, and the clues that the viewer has to them.

A choice is one parameter of a hidden move, or its first two or last few together, such as a suit and a rank.
Choices that run over the same values share a domain, whatever their actions: a card that was dealt can change places
with one that was drawn.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.games.domains.described.hidden.observations import UNSEEN, Observations
from engine.games.domains.described.rules import GameRules
from engine.rules.checker.actions import Action

MOST_CHANGES_READ = 16  # Of the cells that one move changed in view.

Domain = tuple[Sequence[int], ...]  # The values of each parameter.


@dataclass(frozen=True)
class ChoiceTables:
    """Values of all the domains are numbered together: a domain's `size` values begin at its `base`."""

    choices: NDArray[np.int32]  # Rows as in the struct `Choice`, those of one domain together.
    clues: NDArray[np.int32]  # Rows of a value and one choice of its domain, by ply.
    first_clue: NDArray[np.int32]  # For each ply, and one more.
    numbers: NDArray[np.int32]  # For each value: how the state would hold it. That of several parameters is its place.
    named_at: NDArray[np.int32]  # For each value: the last ply whose move was seen to have it, or -1.


def choice_tables(rules: GameRules, seen: Observations) -> ChoiceTables:
    plies = seen.plies[:-1].tolist()
    fields: dict[int, list[tuple[Domain, int]]] = {}
    members: dict[Domain, list[tuple[int, int, int]]] = {}
    actions = [None if first == rules.pass_move else rules.moves.action_of(first) for first, *_ in plies]
    for index, ((first, count, *_), action) in enumerate(zip(plies, actions, strict=True)):
        if action and action.first not in fields:
            fields[action.first] = list(_fields(action))
        for domain, stride in fields[first] if count > 1 else ():
            members.setdefault(domain, []).append((index, first, stride))

    rows: list[tuple[int, ...]] = []
    places: dict[Domain, tuple[int, int, int]] = {}
    values = 0
    for domain, group in members.items():
        size, start = math.prod(map(len, domain)), len(rows)
        places[domain] = values, size, start
        rows += [(*member, size, values, start, len(group)) for member in group]
        values += size

    named_at = np.full(values, -1, np.int32)
    clues: list[dict[int, int]] = [{} for _ in plies]
    for index, ((move, count, *_), action) in enumerate(zip(plies, actions, strict=True)):
        for domain, stride in fields[action.first] if action and count == 1 else ():
            if action and domain in places:
                base, size, choice = places[domain]
                value = base + (move - action.first) // stride % size
                named_at[value], clues[index][value] = index, choice
    numbers = [domain[0] if len(domain) == 1 else range(size) for domain, (_, size, _) in places.items()]
    for index, number in _revealed(rules, seen, [index for index, found in enumerate(clues) if not found]):
        clues[index] |= {
            base + each.index(number): choice
            for each, (base, _, choice) in zip(numbers, places.values(), strict=True)
            if number in each
        }
    return ChoiceTables(
        np.array(rows, np.int32),
        np.array([clue for found in clues for clue in found.items()] or [(0, 0)], np.int32),
        np.cumsum([0, *map(len, clues)], dtype=np.int32),
        np.array([number for each in numbers for number in each]).astype(np.int32),
        named_at,
    )


def _fields(action: Action) -> Iterator[tuple[Domain, int]]:
    """Yield the domain and the stride of each choice that one of an action's moves makes."""
    domains = [each.values if isinstance(each.values, range) else tuple(each.values) for each in action.parameters]
    for order, (values, stride) in enumerate(zip(domains, action.strides, strict=True)):
        if len(values) > 1:
            yield (values,), stride
            if order < len(domains) - 1:
                yield tuple(domains[order:]), 1
    if len(domains) > 2 and domains[:2] != domains[-2:] and math.prod(map(len, domains[:2])) > 1:
        yield tuple(domains[:2]), action.strides[1]


def _revealed(rules: GameRules, seen: Observations, plies: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the new values and the indexes of the cells that some plies changed in view. Any may be a hidden choice."""
    arrays = [(where.start, each.shape) for each, where in rules.state.variables.values()]
    before, after = seen.views[:-1][plies], seen.views[1:][plies]
    changed = (before != after) & (after != UNSEEN)
    rows, cells = np.nonzero(changed & (changed.cumsum(axis=1) <= MOST_CHANGES_READ))
    owners = np.searchsorted([start for start, _ in arrays], cells, side="right") - 1
    for row, cell, owner, value in zip(
        *(each.tolist() for each in (rows, cells, owners, after[rows, cells])), strict=True
    ):
        yield plies[row], value
        offset = cell - arrays[owner][0]
        for length in reversed(arrays[owner][1]):
            offset, index = divmod(offset, length)
            yield plies[row], index
