"""A described game behind the Game interface.

A position is one frame of memory. Playing copies it, since a `do` may change any cell, and undoing drops the copy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Fault
from engine.games.domains.described.rules import GameRules
from engine.rules.code import Code

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import CHANCE, HORIZON, OVER, Game
    from engine.memory import Block
    from engine.native import fold_multiply, memcpy, memmove, memset, scramble
    from engine.rng import Random
    from engine.rules.machine import HALTED, Machine

    EVERY_MOVE: cython.int
    Entry: Any
    GameFrame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import CHANCE, HORIZON, OVER, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import fold_multiply, memcpy, memmove, memset, scramble
    from cython.cimports.engine.rng import Random
    from cython.cimports.engine.rules.machine import HALTED, Machine

SALTS = cython.declare(cython.ulonglong[2056])  # One for each word of the largest frame.
for _word in range(2056):
    SALTS[_word] = scramble(_word + 1)


@cython.final
@cython.cclass
class DescribedGame(Game):
    if TYPE_CHECKING:  # Declared in the .pxd.
        final_payoffs: Any
        fault: Any

    def __init__(self, rules: GameRules, code: Code, content_hash: str, depth: int = 0) -> None:
        """Make a game that has no position yet, with room for `depth` moves of history: see `start` and `copy`."""
        super().__init__(
            max_moves=max(1, rules.player_moves, rules.moves.count - rules.player_moves),
            players=rules.players,
            has_chance=bool(rules.chance),
            zero_sum=rules.zero_sum,
            won_on_points=rules.won_on_points,
        )
        self.rules, self.content_hash = rules, content_hash
        self.player_moves, self.pass_move, self.max_plies = rules.player_moves, rules.pass_move, rules.max_plies
        self.may_pass = rules.no_moves == "pass"

        self.machine = Machine(code)
        self.list_moves, self.list_chances = self.machine.entry("list_moves"), self.machine.entry("list_chances")
        self.weigh, self.apply = self.machine.entry("weigh"), self.machine.entry("apply")
        self.test_end, self.playout = self.machine.entry("test_end"), self.machine.entry("playout")
        self.stalemate, self.evaluate = self.machine.entry("stalemate"), self.machine.entry("evaluate")

        self.blocks: list[Block] = []
        self.frame_size = (rules.layout.size + 15) // 16 * 16
        frames = depth + HORIZON + 2  # With the root, and one to play out in.
        self.root = self.frame = cython.cast(cython.pointer[GameFrame], self.allocate(frames * self.frame_size))
        self.history = cython.cast(cython.p_int, self.allocate(4 * self.max_plies))
        self.root_moves = cython.cast(cython.p_int, self.allocate(4 * self.max_moves))
        self.found = cython.cast(cython.p_int, self.allocate(4 * self.max_moves))
        self.weights = cython.cast(cython.p_double, self.allocate(8 * self.max_moves))
        self.root_count = 0
        self.machine.context.workspace = self.history

    def allocate(self, size: cython.size_t) -> cython.p_void:
        block: Block = Block()
        self.blocks.append(block)
        return block.require(size)

    def start(self, cells: bytes, player: int) -> DescribedGame:
        """Set up a position, given the bytes of its state."""
        memcpy(self.root + 1, cython.cast(cython.p_char, cells), len(cells))
        self.root.player = player
        self.resolve_root()
        self.raise_fault()
        return self

    def copy(self) -> Game:
        depth = (cython.cast(cython.p_char, self.frame) - cython.cast(cython.p_char, self.root)) // self.frame_size
        clone: DescribedGame = DescribedGame(self.rules, self.machine.code, self.content_hash, depth)
        memcpy(clone.root, self.root, (depth + 1) * self.frame_size)
        clone.frame = clone.frame_at(clone.root, depth)
        memcpy(clone.history, self.history, 4 * self.frame.plies)
        memcpy(clone.root_moves, self.root_moves, 4 * self.root_count)
        memcpy(clone.final_payoffs, self.final_payoffs, cython.sizeof(self.final_payoffs))
        clone.root_count = self.root_count
        return clone

    def advance(self, move: int) -> None:
        memmove(self.root, self.frame, self.frame_size)
        self.frame = self.root
        if self.step(move):
            self.resolve_root()
        self.raise_fault()

    def attach(self, budget: Budget) -> None:
        self.budget = budget
        self.machine.attach(budget)

    def player(self) -> cython.int:
        return self.frame.mover

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        count: cython.int = 0
        if self.frame.mover == OVER:
            return 0
        if self.frame == self.root:
            memcpy(out, self.root_moves, 4 * self.root_count)
            return self.root_count
        if self.frame.mover == CHANCE:
            count = self.outcomes(out)
        elif self.frame.first_move != self.pass_move:
            count = self.run(self.list_moves, out, EVERY_MOVE)
        out[0] = self.frame.first_move  # The forced pass, or all that is known after a halt.
        return max(1, count)

    def play(self, move: cython.int) -> cython.void:
        self.push_frame()
        if self.step(move):
            self.resolve(1)

    def undo(self) -> cython.void:
        self.frame = self.frame_at(self.frame, -1)

    def payoff(self, player: cython.int) -> cython.double:
        return self.final_payoffs[player]

    def probability(self, move: cython.int) -> cython.double:
        weight: cython.double = 0
        self.run(self.weigh, cython.address(weight), move)
        return weight / self.frame.total_weight if self.frame.mover == CHANCE else 1

    def key(self) -> cython.ulonglong:
        """The products do not wait for one another, as the steps of a chained hash would."""
        words = cython.cast(cython.p_ulonglong, self.frame)
        total: cython.ulonglong = 0
        index: cython.int
        for index in range(0, self.frame_size // 8, 2):
            total += fold_multiply(words[index] ^ SALTS[index], words[index + 1] ^ SALTS[index + 1])
        return scramble(total)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_outcome(self, rng: Random) -> cython.int:
        count = self.outcomes(self.found)
        return self.draw_outcome(rng, count) if count > 0 else self.frame.first_move

    def cells_and_player(self) -> tuple[bytes, int]:
        """Return the position as `start` takes it."""
        return cython.cast(cython.p_char, self.frame + 1)[: 4 * len(self.rules.state.opening)], self.frame.player

    # Resolving a position

    def frame_at(self, frame: cython.pointer[GameFrame], count: cython.int) -> cython.pointer[GameFrame]:
        return cython.cast(cython.pointer[GameFrame], cython.cast(cython.p_char, frame) + count * self.frame_size)

    def push_frame(self) -> cython.void:
        memcpy(self.frame_at(self.frame, 1), self.frame, self.frame_size)
        self.frame = self.frame_at(self.frame, 1)

    def step(self, move: cython.int) -> cython.bint:
        """Change the frame by a move, leaving it to be resolved. Return false, with the game over, after a halt."""
        if self.frame.mover == OVER:  # A line that was cut short earlier is being played on.
            return False
        self.history[self.frame.plies] = move
        self.frame.plies += 1
        if move == self.pass_move:
            self.frame.player = (self.frame.player + 1) % self.players
        elif self.run(self.apply, cython.NULL, move) == HALTED:
            self.frame.mover = OVER
            return False
        return True

    def resolve(self, wanted: cython.int) -> cython.int:
        """Find who is to move, or the payoffs. Put at least `wanted` of the moves in `found`, and return how many."""
        frame = self.frame
        frame.next_player, frame.mover, frame.first_move, frame.total_weight = 0, OVER, 0, 0
        if self.run(self.test_end, self.final_payoffs, 0):
            return 0
        if frame.plies >= self.max_plies:
            self.score_as_draw()
            return 0
        count: cython.int = self.outcomes(self.found) if self.has_chance else 0
        mover: cython.int = CHANCE if count else frame.player
        if count == 0:
            count = self.run(self.list_moves, self.found, wanted)
        if count == 0 and self.may_pass:
            count = self.another_can_move()
            self.found[0] = self.pass_move
        if count == 0:
            self.run(self.stalemate, self.final_payoffs, 0)
        if count > 0:
            frame.mover, frame.first_move = mover, self.found[0]
        return max(0, count)

    def resolve_root(self) -> cython.void:
        self.root_count = self.resolve(EVERY_MOVE)
        memcpy(self.root_moves, self.found, 4 * self.root_count)

    def score_as_draw(self) -> cython.void:
        memset(self.final_payoffs, 0, cython.sizeof(self.final_payoffs))

    def another_can_move(self) -> cython.int:
        """Return 1, 0 or `HALTED`."""
        stuck = self.frame.player
        count: cython.int = 0
        later: cython.int
        for later in range(1, self.players):
            if count == 0:
                self.frame.player = (stuck + later) % self.players
                count = self.run(self.list_moves, self.found, 1)
        self.frame.player = stuck
        return count

    def outcomes(self, out: cython.p_int) -> cython.int:
        """List chance's moves that have weight, and their `weights`. Return how many, or `HALTED`."""
        listed = self.run(self.list_chances, out, EVERY_MOVE)
        count: cython.int = 0
        total: cython.double = 0
        index: cython.int
        for index in range(listed):
            if self.machine.run_on(self.weigh, self.frame, self.weights + count, out[index]) == HALTED:
                self.halt()
                return HALTED
            if self.weights[count] > 0:
                total += self.weights[count]
                out[count] = out[index]
                count += 1
        if listed > 0 and count == 0:
            self.score_as_draw()
            with cython.gil:
                self.report(Fault("Chance is to move, but all its moves weigh 0.", "chance"))
            return HALTED
        self.frame.total_weight = total
        return HALTED if listed == HALTED else count

    def draw_outcome(self, rng: Random, count: cython.int) -> cython.int:
        left = rng.uniform() * self.frame.total_weight
        index: cython.int
        for index in range(count - 1):
            left -= self.weights[index]
            if left < 0:
                return self.found[index]
        return self.found[count - 1]

    # Halts

    def run(self, entry: Entry, out: cython.p_void, argument: cython.longlong) -> cython.int:
        answer = self.machine.run(entry, self.frame, out, argument)
        if answer == HALTED:
            self.halt()
        return answer

    def halt(self) -> cython.void:
        self.score_as_draw()
        if self.machine.faulted():
            with cython.gil:
                self.report(self.machine.fault())

    def report(self, fault: Fault) -> None:
        fault.move_below("rules")
        fault.reproduction["moves"] = [self.rules.spell(self.history[ply]) for ply in range(self.frame.plies)]
        if self.budget is None:
            self.fault = fault
        else:
            self.budget.fail(fault)

    def raise_fault(self) -> None:
        """Outside a search there is no budget to fail, so a fault waits here for a caller that can raise it."""
        fault, self.fault = self.fault, None
        if fault is not None:
            raise fault
