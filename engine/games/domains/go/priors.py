"""How likely a search is to choose each move, by a network that sees the move's tactics and its surroundings.

The features follow Coulom (2007), "Computing Elo Ratings of Move Patterns in the Game of Go". The weights are fitted to
the search's own choices in self-play, by tools/train_go.py.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.go.shapes import SHAPE_CLASSES, SHAPE_COUNT
from engine.games.domains.move_network import load_weights

if TYPE_CHECKING:
    from engine.games.domains.go.board import BLACK, PASS, VACANT, WHITE
    from engine.games.domains.go.game import Go
    from engine.games.domains.go.policy import GoPolicy
    from engine.games.domains.move_network import MoveNetwork
    from engine.native import INFINITY, fabs, memset

    POINTS: cython.int
    MARGIN: cython.int
    PADDED: cython.int
    AROUND_COUNT: cython.int
    VACANT_CELL: cython.int
    STONE_CELL: cython.int
    CELL_KINDS: cython.int
    EMPTINESS: cython.int
    OWNER: cython.int
    NEAR_LAST: cython.int
    NEAR_BEFORE_LAST: cython.int
    LINES: cython.int
    SELF_ATARI: cython.int
    LAST_FIGHT: cython.int
    TACTIC: cython.int
    OWN_FEATURES: cython.int
    SHAPE: cython.int
    CAPTURES: cython.int
    CAPTURES_THE_DOOMED: cython.int
    RESCUES_BY_CAPTURE: cython.int
    ESCAPES: cython.int
    RUNS_IN_VAIN: cython.int
    CATCHES: cython.int
    GIVES_ATARI: cython.int
    DEFENDS: cython.int
else:
    from cython.cimports.engine.games.domains.go.board import BLACK, PASS, VACANT, WHITE
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.domains.go.policy import GoPolicy
    from cython.cimports.engine.games.domains.move_network import MoveNetwork
    from cython.cimports.engine.native import INFINITY, fabs, memset

STARTS = {"near_last": NEAR_LAST, "tactic": TACTIC, "cells": OWN_FEATURES, "shape": SHAPE, "end": SHAPE + SHAPE_COUNT}
WEIGHTS = load_weights(__package__, "priors.npz", STARTS["end"], STARTS["cells"])
AROUND = [(down, across) for down in range(-3, 4) for across in range(-3, 4) if 0 < down**2 + across**2 <= 9]
OFFSETS = cython.declare(cython.int[AROUND_COUNT], [PADDED * down + across for down, across in AROUND])

OWNERSHIP_MEMORY = cython.declare(cython.const[cython.int], 256)  # Playouts.
SETTLED = cython.declare(cython.const[cython.float], 0.6)  # The least ownership of a point that is not in dispute.
LOGITS_PER_PAYOFF = cython.declare(cython.const[cython.float], 2.3)


@cython.final
@cython.cclass
class GoPriors:
    if TYPE_CHECKING:
        ownership: Any
        tactics: Any
        liberties: Any
        last_fight: Any
        cells: Any

    def __init__(self, game: Go) -> None:
        self.go, self.board, self.policy = game, game.board, GoPolicy(game.board)
        self.network, self.shapes = MoveNetwork(WEIGHTS), SHAPE_CLASSES
        self.playouts = 0

    def add_playout(self, owners: cython.p_schar) -> cython.void:
        self.playouts = min(self.playouts + 1, OWNERSHIP_MEMORY)
        share: cython.float = 1.0 / self.playouts
        point: cython.int
        for point in range(self.board.extent):
            self.ownership[point] += (owners[point] - self.ownership[point]) * share

    def rate(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        """Rate legal moves from 1, for the likeliest, down to -1. A pass is unlikely until the board is settled."""
        self.read_tactics()
        self.describe_cells()
        highest: cython.float = -INFINITY
        index: cython.int
        for index in range(count):
            if moves[index] != PASS:
                out[index] = self.logit(moves[index])
                highest = max(highest, out[index])
        settled = self.is_settled()
        best: cython.float = 0 if settled and self.go.now.passes else 1
        for index in range(count):
            if moves[index] == PASS:
                out[index] = 1 if settled else -1
            else:
                out[index] = max(-1, best + (out[index] - highest) / LOGITS_PER_PAYOFF)

    def logits(self, moves: list[int]) -> list[float]:
        """Ask the network about legal moves, none of them a pass."""
        self.read_tactics()
        self.describe_cells()
        return [self.logit(move) for move in moves]

    def read_tactics(self) -> cython.void:
        """Read each chain that is short of liberties once, and mark the moves that matter to it."""
        memset(self.tactics, 0, cython.sizeof(self.tactics))
        memset(self.last_fight, 0, POINTS)
        liberties = cython.declare(cython.int[4])
        stone: cython.int
        index: cython.int
        for stone in range(self.board.extent):
            if self.board.colour[stone] > WHITE or self.board.points[stone].head != stone:
                continue
            count = self.liberties[stone] = self.board.liberties(stone, liberties, 4)
            ours: cython.bint = self.board.colour[stone] == self.go.turn
            if count == 1:
                escapes = self.policy.ladders.escapes(stone)
                if ours:
                    rescue = self.board.capture_beside(stone)
                    self.mark(rescue, RESCUES_BY_CAPTURE, stone)
                    if rescue == PASS:
                        self.mark(liberties[0], ESCAPES if escapes else RUNS_IN_VAIN, stone)
                else:
                    self.mark(liberties[0], CAPTURES if escapes else CAPTURES_THE_DOOMED, stone)
            for index in range(2 if count == 2 else 0):
                caught = self.policy.ladders.catches(stone, liberties[index])
                if not ours:
                    self.mark(liberties[index], CATCHES if caught else GIVES_ATARI, stone)
                elif caught:
                    self.mark(liberties[index], DEFENDS, stone)
                    self.mark(self.board.capture_beside(stone), DEFENDS, stone)
        way: cython.int
        for way in range(5 if self.go.now.move != PASS else 0):
            stone = self.go.now.move + (self.board.steps[way] if way < 4 else 0)
            count = self.board.liberties(stone, liberties, 4) if self.board.colour[stone] <= WHITE else 0
            for index in range(count if count < 4 else 0):
                self.last_fight[liberties[index]] = max(self.last_fight[liberties[index]], 4 - count)

    def mark(self, point: cython.int, kind: cython.int, stone: cython.int) -> cython.void:
        size: cython.int = min(self.board.chain_size(stone) // 2 + 1, 3)
        known: cython.int = self.tactics[point] >> 2 * kind & 3
        self.tactics[point] += max(0, size - known) << 2 * kind

    def describe_cells(self) -> cython.void:
        row: cython.int
        column: cython.int
        for row in range(self.board.size):
            for column in range(self.board.size):
                point: cython.int = (row + 1) * self.board.stride + column + 1
                ours: cython.float = self.ownership[point] if self.go.turn == BLACK else -self.ownership[point]
                cell: cython.int = VACANT_CELL + (ours > -0.6) + (ours > -0.2) + (ours > 0.2) + (ours > 0.6)
                if self.board.colour[point] != VACANT:
                    enemy: cython.int = self.board.colour[point] != self.go.turn
                    life: cython.float = -ours if enemy else ours
                    cell = 4 * enemy + self.liberties[self.board.points[point].head] - 1
                    cell = STONE_CELL + 3 * cell + (life > -0.3) + (life > 0.6)
                self.cells[(row + MARGIN) * PADDED + column + MARGIN] = cell

    def logit(self, point: cython.int) -> cython.float:
        features = cython.declare(cython.short[64])
        own = self.own_features(point, features)
        centre: cython.int = (point // self.board.stride - 1 + MARGIN) * PADDED + point % self.board.stride - 1 + MARGIN
        index: cython.int
        for index in range(AROUND_COUNT):
            features[own + index] = OWN_FEATURES + index * CELL_KINDS + self.cells[centre + OFFSETS[index]]
        features[own + AROUND_COUNT] = SHAPE + self.shapes[self.go.turn, self.board.shape[point]]
        self.network.set_context(features, own + AROUND_COUNT + 1)
        return self.network.logit(features, own)

    def own_features(self, point: cython.int, out: cython.p_short) -> cython.int:
        """List the features of a move that are not of its surroundings, and return how many."""
        stride: cython.int = self.board.stride
        ours: cython.float = self.ownership[point] if self.go.turn == BLACK else -self.ownership[point]
        lines: cython.int = min(point // stride, stride - point // stride, 5) - 1
        other_lines: cython.int = min(point % stride, stride - point % stride, 5) - 1
        stones = self.policy.stones_put_in_atari(point, self.go.turn)
        out[0] = EMPTINESS + min(3, 4 * self.board.vacant_count // (self.board.size * self.board.size))
        out[1] = OWNER + min(7, cython.cast(cython.int, 4 * (ours + 1)))
        out[2] = NEAR_LAST + self.distance(point, self.go.now.move)
        out[3] = NEAR_BEFORE_LAST + self.distance(point, self.go.move_before_last())
        out[4] = LINES + 5 * min(lines, other_lines) + max(lines, other_lines)
        out[5] = SELF_ATARI + min(stones, 3) + (stones > 5)
        out[6] = LAST_FIGHT + self.last_fight[point]
        count: cython.int = 7
        kind: cython.int
        for kind in range(DEFENDS + 1 if self.tactics[point] else 0):
            size: cython.int = self.tactics[point] >> 2 * kind & 3
            out[count] = TACTIC + 3 * kind + size - 1
            count += size > 0
        return count

    def distance(self, point: cython.int, other: cython.int) -> cython.int:
        """Count 2 for a neighbour, 3 for a diagonal one, 4 for a jump, 5 for a knight's move; 13 at most."""
        rows: cython.int = abs(point // self.board.stride - other // self.board.stride)
        columns: cython.int = abs(point % self.board.stride - other % self.board.stride)
        return 13 if other == PASS else min(13, rows + columns + max(rows, columns))

    def is_settled(self) -> cython.bint:
        """Say whether the mover has nothing left to gain: no point is in dispute, and no dead stone waits to be taken.

        Scoring counts every stone as alive, so the mover's area must already count as the playouts expect it to.
        """
        owners = cython.declare(cython.schar[POINTS])
        self.board.find_owners(owners)
        sign: cython.int = 1 if self.go.turn == BLACK else -1
        index: cython.int
        for index in range(self.board.size * self.board.size):
            point = self.board.point_at(index)
            if sign * self.ownership[point] > -SETTLED and (
                sign * owners[point] != 1 or fabs(self.ownership[point]) < SETTLED
            ):
                return False
        return True
