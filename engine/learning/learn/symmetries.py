"""Finds a game's symmetries from its rules, and what each does to the network's inputs.

A candidate reverses or exchanges the parameters of each action, and perhaps exchanges the players. It is kept if every
surveyed game, replayed through it, has the same legal moves, chances and payoffs. That is evidence and not proof, so
symmetries only ever shape training: no search relies on one.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.budget import Budget
from engine.games.features import CellArray, cells_of
from engine.games.state import GameState
from engine.learning.learn.survey import Survey, SurveyedGame, SurveyedPly
from engine.learning.nnue.inputs import InputLayout, Ints

MOST_SYMMETRIES = 15
FEWEST_FINISHED_GAMES = 8
MOST_CANDIDATES = 4096  # For one action.
REPLAYS_ALLOWED = 20  # The search may replay this many times the plies of the survey.


@dataclass(frozen=True)
class RuleSymmetry:
    moves: Ints  # Where each of the players' moves goes.
    swaps_players: bool
    cells: Ints  # The survey's positions, as its replay found them.


def find_symmetries(start: GameState, survey: Survey, budget: Budget) -> list[RuleSymmetry]:
    """Return one symmetry that exchanges the players if there is any, and those that do not, bar the identity."""
    if not start.features.move_arrays() or sum(bool(game.payoffs) for game in survey.games) < FEWEST_FINISHED_GAMES:
        return []
    found = list(itertools.islice(_Replayer(start.copy(), False, survey, budget).search(), MOST_SYMMETRIES))
    if start.game.players == 2 and (other := start.features.with_other_mover()):
        found += itertools.islice(_Replayer(GameState(other, start.spec), True, survey, budget).search(), 1)
    return found


class _Replayer:
    """A depth-first search that settles each action's candidate where a replay first meets that action."""

    def __init__(self, state: GameState, swaps: bool, survey: Survey, budget: Budget) -> None:
        self.game, self.features, self.swaps, self.survey, self.budget = (
            state.game,
            state.features,
            swaps,
            survey,
            budget,
        )
        self.game.attach(budget)
        self.actions = self.features.move_arrays()
        self.plies_left = REPLAYS_ALLOWED * len(survey.cells)

    def search(self) -> Iterator[RuleSymmetry]:
        moves = np.arange(self.features.slot_count, dtype=np.int32)
        for first, shape in self.actions:
            moves[first : first + math.prod(shape)] = -1
        return self._extend(moves)

    def _extend(self, moves: Ints) -> Iterator[RuleSymmetry]:
        identity = np.arange(len(moves), dtype=np.int32)
        if not self.swaps and (moves == identity).all():
            return
        cells: list[Ints] = []
        for game in self.survey.games:
            if (candidates := self._replay(game, moves, cells)) is not None:
                for candidate in candidates:
                    if self.plies_left > 0:
                        yield from self._extend(candidate)
                return
        moves = np.where(moves < 0, identity, moves)
        if self.swaps or (moves != identity).any():
            yield RuleSymmetry(moves, self.swaps, np.array([*cells, cells_of(self.features)], np.int32))

    def _replay(self, game: SurveyedGame, moves: Ints, cells: list[Ints]) -> Iterator[Ints] | None:
        """Return None if the game replays; else the ways to settle the action that it met, or none if it went wrong."""
        played = 0
        try:
            for ply in game.plies:
                self.plies_left -= 1
                if not self.budget.alive() or self.game.player() != (ply.mover ^ self.swaps if ply.mover >= 0 else -1):
                    return iter(())
                legal = np.array(sorted(self.game.legal_moves()), np.int32)
                images = self._images(ply.legal, moves)
                if images.min() < 0:
                    return self._settle(moves, ply.legal, legal, int(ply.legal[images.argmin()]))
                if not np.array_equal(np.sort(images), legal) or not self._has_same_chance(ply):
                    return iter(())
                cells.append(np.array(cells_of(self.features), np.int32))
                self.game.play(int(moves[ply.move]) if ply.mover >= 0 and ply.move < len(moves) else ply.move)
                played += 1
            players = range(self.game.players)
            payoffs = [self.game.payoff(player ^ self.swaps) for player in players] if self.game.is_over() else None
            return None if payoffs == game.payoffs else iter(())
        finally:
            for _ in range(played):
                self.game.undo()

    def _images(self, legal: Ints, moves: Ints) -> Ints:
        """Chance's moves and a forced pass stay as they are."""
        return legal if self.game.is_chance() or legal[-1] >= len(moves) else moves[legal]

    def _has_same_chance(self, ply: SurveyedPly) -> bool:
        return ply.mover >= 0 or math.isclose(self.game.probability(ply.move), ply.probability)

    def _settle(self, moves: Ints, legal: Ints, images: Ints, unsettled: int) -> Iterator[Ints]:
        first, shape = max(action for action in self.actions if action[0] <= unsettled)
        size = math.prod(shape)
        sources, targets = (each[(each >= first) & (each < first + size)] - first for each in (legal, images))
        for permutation in _permutations(shape or (1,), sources, targets):
            settled = moves.copy()
            settled[first : first + size] = first + permutation
            yield settled


def _permutations(shape: tuple[int, ...], sources: Ints, targets: Ints) -> Iterator[Ints]:
    """Yield the rearrangements of an action's parameters that take the moves `sources` to `targets`."""
    grid = np.indices(shape).reshape(len(shape), -1)
    choices = []
    for axis, size in enumerate(shape):
        # A short parameter unlike the others may be a direction, whose values are in no particular order.
        is_direction = size <= 4 and shape.count(size) == 1
        orders = itertools.permutations(range(size)) if is_direction else (range(size), range(size)[::-1])
        pairs = itertools.product([np.array(order) for order in orders], np.flatnonzero(np.array(shape) == size))
        wanted = np.sort(grid[axis, targets])
        choices.append([(to, old) for to, old in pairs if np.array_equal(np.sort(to[grid[old, sources]]), wanted)])
    for choice in itertools.islice(itertools.product(*choices), MOST_CANDIDATES):
        if len({old for _, old in choice}) == len(shape):
            permutation = np.ravel_multi_index([to[grid[old]] for to, old in choice], shape)
            if np.array_equal(np.sort(permutation[sources]), targets):
                yield permutation.astype(np.int32)


def match_inputs(layout: InputLayout, arrays: list[CellArray], cells: Ints, images: Ints) -> Ints | None:
    """Return where each input goes under the symmetry that turned `cells` into `images`; or None if no field fits.

    A field goes to one that changes at the same moments. Levels that it never showed go as they do in its array.
    """
    before, after = layout.levels_of(cells).T, layout.levels_of(images).T
    array_of = np.searchsorted([first for first, _ in arrays], layout.cell, side="right")
    unclaimed = defaultdict(list)
    for field, levels in enumerate(after):
        unclaimed[layout.levels[field], _pattern(levels)].append(field)
    matches, usual = [], defaultdict[int, dict[int, int]](dict)
    for field, levels in enumerate(before):
        if not (alike := unclaimed[layout.levels[field], _pattern(levels)]):
            return None
        image = min(alike, key=lambda other: abs(other - field))
        alike.remove(image)
        seen, when = np.unique(levels, return_index=True)
        pairs = dict(zip(seen.tolist(), after[image, when].tolist(), strict=True))
        matches.append((image, pairs))
        if len(pairs) > 1:
            usual[array_of[field]] |= pairs
    goes_to = [
        layout.first_input[image] + _completed(pairs, usual[array_of[field]], layout.levels[field])
        for field, (image, pairs) in enumerate(matches)
    ]
    return np.concatenate(goes_to).astype(np.int32)


def _pattern(levels: Ints) -> bytes:
    """For each position, the first one in which the field was at that level: the same however levels are numbered."""
    _, first_seen, which = np.unique(levels, return_index=True, return_inverse=True)
    return first_seen[which].astype(np.int32).tobytes()


def _completed(pairs: dict[int, int], usual: dict[int, int], levels: int) -> Ints:
    pairs, free = dict(pairs), set(range(levels)) - set(pairs.values())
    sums = {level + image for level, image in pairs.items()}
    reflected = {level: max(sums) - level for level in range(levels)} if len(sums) == 1 < len(pairs) else {}
    for guesses in usual, reflected, {level: level for level in range(levels)}:
        for level, image in guesses.items():
            if level < levels and level not in pairs and image in free:
                pairs[level] = image
                free.remove(image)
    return np.array([pairs[level] if level in pairs else free.pop() for level in range(levels)], np.int32)


def permute_inputs(layout: InputLayout, cells: list[int]) -> Ints | None:
    """Return where each input goes when each cell goes to `cells[cell]`; or None if their levels differ."""
    order = np.argsort(np.array(cells)[layout.cell], kind="stable")  # The field that each field comes from.
    if not all(np.array_equal(column[order], column) for column in (layout.bit, layout.low, layout.levels)):
        return None
    shift = (layout.first_input[np.argsort(order)] - layout.first_input)[layout.field_of_input]
    return (np.arange(layout.input_count) + shift).astype(np.int32)
