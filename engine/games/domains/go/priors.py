"""How likely a search is to choose each move: a softmax over the sums of its features' weights.

The features follow Coulom (2007), "Computing Elo Ratings of Move Patterns in the Game of Go". The weights are fitted to
the search's own choices in self-play, by tools/go_priors.py.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.games.domains.go.patterns import WEIGHTS_FILE, shape_classes

if TYPE_CHECKING:
    from engine.games.domains.go.board import BLACK, PASS, WHITE
    from engine.games.domains.go.game import Go
    from engine.games.domains.go.policy import GoPolicy
    from engine.native import INFINITY, fabs, memset

    POINTS: cython.int
    PASSING: cython.int
    SELF_ATARI: cython.int
    TACTIC: cython.int
    NEAR_LAST: cython.int
    NEAR_BEFORE_LAST: cython.int
    LAST_FIGHT: cython.int
    LINE: cython.int
    OPEN_GROUND: cython.int
    JUMPS: cython.int
    OWNER: cython.int
    SHAPE: cython.int
    MOST_FEATURES: cython.int
    CAPTURES: cython.int
    CAPTURES_THE_DOOMED: cython.int
    RESCUES_BY_CAPTURE: cython.int
    ESCAPES: cython.int
    RUNS_IN_VAIN: cython.int
    CATCHES: cython.int
    GIVES_ATARI: cython.int
    DEFENDS: cython.int
else:
    from cython.cimports.engine.games.domains.go.board import BLACK, PASS, WHITE
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.domains.go.policy import GoPolicy
    from cython.cimports.engine.native import INFINITY, fabs, memset

SHAPE_CLASSES, SHAPE_COUNT = shape_classes()
WEIGHTS = np.load(WEIGHTS_FILE).astype(np.float32)
GROUP_STARTS = {
    "passing": PASSING,
    "self_atari": SELF_ATARI,
    "tactic": TACTIC,
    "near_last": NEAR_LAST,
    "near_before_last": NEAR_BEFORE_LAST,
    "last_fight": LAST_FIGHT,
    "line": LINE,
    "open_ground": OPEN_GROUND,
    "jumps": JUMPS,
    "owner": OWNER,
    "shape": SHAPE,
}
OWNERSHIP_MEMORY = cython.declare(cython.const[cython.int], 256)  # Playouts.
SETTLED = cython.declare(cython.const[cython.float], 0.6)  # The least ownership of a point that is not in dispute.
LOGITS_PER_PAYOFF = cython.declare(cython.const[cython.float], 4)


@cython.final
@cython.cclass
class GoPriors:
    if TYPE_CHECKING:
        ownership: Any
        tactics: Any
        last_fight: Any

    def __init__(self, game: Go) -> None:
        self.go, self.board, self.policy = game, game.board, GoPolicy(game.board)
        self.weights, self.shapes = WEIGHTS, SHAPE_CLASSES
        self.playouts = 0

    def add_playout(self, owners: cython.p_schar) -> cython.void:
        self.playouts = min(self.playouts + 1, OWNERSHIP_MEMORY)
        share: cython.float = 1.0 / self.playouts
        point: cython.int
        for point in range(self.board.extent):
            self.ownership[point] += (owners[point] - self.ownership[point]) * share

    def rate(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        """Rate legal moves from 1, for the likeliest, down to -1."""
        self.read_tactics()
        found = cython.declare(cython.int[MOST_FEATURES])
        highest: cython.float = -INFINITY
        index: cython.int
        feature: cython.int
        for index in range(count):
            out[index] = 0
            for feature in range(self.features(moves[index], found)):
                out[index] += self.weights[found[feature]]
            highest = max(highest, out[index])
        for index in range(count):
            out[index] = max(-1, 1 + (out[index] - highest) / LOGITS_PER_PAYOFF)

    def list_features(self, moves: list[int]) -> list[list[int]]:
        self.read_tactics()
        found = cython.declare(cython.int[MOST_FEATURES])
        rows = []
        for move in moves:
            count = self.features(move, found)
            rows.append([found[index] for index in range(count)])
        return rows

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
            count = self.board.liberties(stone, liberties, 3)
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

    def features(self, point: cython.int, out: cython.p_int) -> cython.int:
        """List the features of a legal move, and return how many."""
        if point == PASS:
            out[0] = PASSING + 2 * self.is_settled() + (self.go.now.passes > 0)
            return 1
        colour: cython.int = self.go.turn
        ours: cython.float = self.ownership[point] if colour == BLACK else -self.ownership[point]
        out[0] = SHAPE + self.shapes[colour, self.policy.shape_at(point)]
        out[1] = OWNER + min(7, cython.cast(cython.int, 4 * (ours + 1)))
        out[2] = NEAR_LAST + self.distance(point, self.go.now.move)
        out[3] = NEAR_BEFORE_LAST + self.distance(point, self.go.move_before_last())
        count: cython.int = 4 + self.surroundings(point, out + 4)
        stones = self.policy.stones_put_in_atari(point, colour)
        if stones or self.policy.is_eye(point, colour):
            out[count] = SELF_ATARI + (min(stones, 2) - 1 if stones else 2)
            count += 1
        if self.last_fight[point]:
            out[count] = LAST_FIGHT + self.last_fight[point] - 1
            count += 1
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

    def surroundings(self, point: cython.int, out: cython.p_int) -> cython.int:
        """List the features of the lines that a point is on, and of the stones two steps from it."""
        stride: cython.int = self.board.stride
        row: cython.int = point // stride
        column: cython.int = point % stride
        stones = cython.declare(cython.int[8])  # Of each colour: a jump away, then a knight's move.
        memset(stones, 0, cython.sizeof(stones))
        down: cython.int
        across: cython.int
        for down in range(max(-2, 1 - row), min(2, self.board.size - row) + 1):
            for across in range(max(-2, 1 - column), min(2, self.board.size - column) + 1):
                if (abs(down) == 2) != (abs(across) == 2):
                    stones[self.board.colour[point + down * stride + across] + 4 * (down * across != 0)] += 1
        lines: cython.int = min(row, stride - row, 5) - 1
        other_lines: cython.int = min(column, stride - column, 5) - 1
        shape = self.policy.shape_at(point)
        alone: cython.bint = shape & 0xAAAA == 0xAAAA  # The higher bit is clear only for a stone.
        out[0] = LINE + min(lines, other_lines)
        if alone and stones[BLACK] + stones[WHITE] == 0:
            out[0] = OPEN_GROUND + 5 * min(lines, other_lines) + max(lines, other_lines)
        if shape & 0xAA00 != 0xAA00:
            return 1
        turn: cython.int = self.go.turn
        out[1] = JUMPS + 3 * min(2, stones[turn]) + min(2, stones[1 - turn])
        out[2] = JUMPS + 9 + 3 * min(2, stones[4 + turn]) + min(2, stones[5 - turn])
        return 3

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
