"""A described game behind the Game interface.

A position is one frame of memory. Playing copies it, since a `do` may change any cell, and undoing drops the copy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Fault, Invalid, suggest
from engine.games.domains.described.rules import GameRules
from engine.rules.code import Code

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import CHANCE, HORIZON, MAX_PLAYERS, OVER, Game
    from engine.memory import Block
    from engine.native import fold_multiply, memcpy, memmove, memset, scramble
    from engine.rng import Random
    from engine.rules.machine import HALTED, Machine

    Entry: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import CHANCE, HORIZON, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import fold_multiply, memcpy, memmove, memset, scramble
    from cython.cimports.engine.rng import Random
    from cython.cimports.engine.rules.machine import HALTED, Entry, Machine

# The head of a frame, which the state's cells follow. Compiled rules find the first three by the offsets in rules.py.
Frame: Any = cython.struct(
    player=cython.int,
    next_player=cython.int,
    plies=cython.int,
    mover=cython.int,  # `player`, CHANCE or OVER.
    first_move=cython.int,
    total_weight=cython.double,
)

EVERY_MOVE = cython.declare(cython.const[cython.int], 1 << 30)
SPARSE = cython.declare(cython.const[cython.int], 24)  # With fewer than one move in so many legal, guessing is slow.

SALTS = cython.declare(cython.ulonglong[2056])  # One for each word of the largest frame.
for _word in range(2056):
    SALTS[_word] = scramble(_word + 1)


@cython.final
@cython.cclass
class DescribedGame(Game):
    rules: GameRules
    content_hash: str
    machine: Machine
    list_moves: Entry
    list_chances: Entry
    weigh: Entry
    apply: Entry
    judge: Entry
    stalemate: Entry
    rush: Entry
    guess_payoff: Entry
    player_moves: cython.int
    pass_move: cython.int
    max_plies: cython.int
    may_pass: cython.bint

    blocks: list[Block]
    frame_size: cython.int
    root: cython.pointer[Frame]
    frame: cython.pointer[Frame]
    trail: cython.p_int  # The moves since `position`, to reproduce a fault.
    root_moves: cython.p_int  # Kept, so that a legal move can be given however slow the rules and short the budget.
    root_count: cython.int
    found: cython.p_int  # What `settle` and `outcomes` listed last.
    weights: cython.p_double
    final_payoffs: cython.double[MAX_PLAYERS]
    fault: Any

    def __init__(self, rules: GameRules, code: Code, content_hash: str, depth: int = 0) -> None:
        """Make a game that has no position yet, with room for `depth` moves of history: see `start` and `copy`."""
        super().__init__(
            max_moves=max(1, rules.player_moves, rules.moves.count - rules.player_moves),
            players=rules.players,
            has_chance=bool(rules.chance),
            zero_sum=rules.zero_sum,
            won_on_points=rules.won_on_points,
            slot_count=rules.slot_count,
            cell_count=len(rules.state.opening),
        )
        self.rules, self.content_hash = rules, content_hash
        self.player_moves, self.pass_move, self.max_plies = rules.player_moves, rules.pass_move, rules.max_plies
        self.may_pass = rules.no_moves == "pass"

        self.machine = Machine(code)
        self.list_moves, self.list_chances = self.machine.entry("list_moves"), self.machine.entry("list_chances")
        self.weigh, self.apply = self.machine.entry("weigh"), self.machine.entry("apply")
        self.judge, self.rush = self.machine.entry("judge"), self.machine.entry("rush")
        self.stalemate, self.guess_payoff = self.machine.entry("stalemate"), self.machine.entry("evaluate")

        self.blocks = []
        self.frame_size = (rules.layout.size + 15) // 16 * 16
        frames = depth + HORIZON + 2  # With the root, and one to play out in.
        self.root = self.frame = cython.cast(cython.pointer[Frame], self.allocate(frames * self.frame_size))
        self.trail = cython.cast(cython.p_int, self.allocate(4 * self.max_plies))
        self.root_moves = cython.cast(cython.p_int, self.allocate(4 * self.max_moves))
        self.found = cython.cast(cython.p_int, self.allocate(4 * self.max_moves))
        self.weights = cython.cast(cython.p_double, self.allocate(8 * self.max_moves))
        self.machine.context.workspace = self.trail

    @cython.cfunc
    def allocate(self, size: cython.size_t) -> cython.p_void:
        block: Block = Block()
        self.blocks.append(block)
        return block.require(size)

    def start(self, cells: bytes, player: int) -> DescribedGame:
        """Set up a position, given the bytes of its state."""
        memcpy(self.root + 1, cython.cast(cython.p_char, cells), len(cells))
        self.root.player = player
        self.settle_root()
        self.raise_fault()
        return self

    def copy(self) -> Game:
        depth = (cython.cast(cython.p_char, self.frame) - cython.cast(cython.p_char, self.root)) // self.frame_size
        twin: DescribedGame = DescribedGame(self.rules, self.machine.code, self.content_hash, depth)
        memcpy(twin.root, self.root, (depth + 1) * self.frame_size)
        twin.frame = twin.above(twin.root, depth)
        memcpy(twin.trail, self.trail, 4 * self.frame.plies)
        memcpy(twin.root_moves, self.root_moves, 4 * self.root_count)
        memcpy(twin.final_payoffs, self.final_payoffs, cython.sizeof(self.final_payoffs))
        twin.root_count = self.root_count
        return twin

    def advance(self, move: int) -> None:
        memmove(self.root, self.frame, self.frame_size)
        self.frame = self.root
        if self.step(move):
            self.settle_root()
        self.raise_fault()

    def attach(self, budget: Budget) -> None:
        self.budget = budget
        self.machine.attach(budget)

    # The rules

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.duplicate()
        if self.step(move):
            self.settle(1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.frame = self.above(self.frame, -1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return self.final_payoffs[player]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def probability(self, move: cython.int) -> cython.double:
        weight: cython.double = 0
        self.run(self.weigh, cython.address(weight), move)
        return weight / self.frame.total_weight if self.frame.mover == CHANCE else 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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
    def evaluate(self) -> cython.double:
        guess: cython.double = 0
        self.run(self.guess_payoff, cython.address(guess), 0)
        return max(-1.0, min(1.0, guess))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        """Play in one spare frame, as far as `max_plies` allows. Compiled code does most of it at a rush."""
        self.duplicate()
        dense: cython.bint = self.root.mover == CHANCE or self.root_count * SPARSE >= self.player_moves
        going: cython.bint = self.frame.mover != OVER
        while going and not (dense and self.run(self.rush, self.final_payoffs, rng.bits())):
            count = self.settle(EVERY_MOVE)
            if self.frame.mover == OVER:
                break
            if self.budget is not None and self.budget.ended():
                self.call_it_a_draw()
                break
            if self.frame.mover == CHANCE:
                going = self.step(self.draw_outcome(rng, count))
            else:
                dense = count * SPARSE >= self.player_moves
                going = self.step(self.found[rng.below(count)])
        memcpy(payoffs, self.final_payoffs, self.players * cython.sizeof(cython.double))
        self.undo()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_move(self, rng: Random) -> cython.int:
        if self.frame.mover != CHANCE:
            return Game.random_move(self, rng)
        count = self.outcomes(self.found)
        return self.draw_outcome(rng, count) if count > 0 else self.frame.first_move

    # Working out a position

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def above(self, frame: cython.pointer[Frame], count: cython.int) -> cython.pointer[Frame]:
        return cython.cast(cython.pointer[Frame], cython.cast(cython.p_char, frame) + count * self.frame_size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def duplicate(self) -> cython.void:
        memcpy(self.above(self.frame, 1), self.frame, self.frame_size)
        self.frame = self.above(self.frame, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, move: cython.int) -> cython.bint:
        """Change the frame by a move, leaving it to be settled. Return false, with the game over, after a halt."""
        if self.frame.mover == OVER:  # A line that was cut short earlier is being played on.
            return False
        self.trail[self.frame.plies] = move
        self.frame.plies += 1
        if move == self.pass_move:
            self.frame.player = (self.frame.player + 1) % self.players
        elif self.run(self.apply, cython.NULL, move) == HALTED:
            self.frame.mover = OVER
            return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def settle(self, wanted: cython.int) -> cython.int:
        """Find who is to move, or the payoffs. Put at least `wanted` of the moves in `found`, and return how many."""
        frame = self.frame
        frame.next_player, frame.mover, frame.first_move, frame.total_weight = 0, OVER, 0, 0
        if self.run(self.judge, self.final_payoffs, 0):
            return 0
        if frame.plies >= self.max_plies:
            self.call_it_a_draw()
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def settle_root(self) -> cython.void:
        self.root_count = self.settle(EVERY_MOVE)
        memcpy(self.root_moves, self.found, 4 * self.root_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def call_it_a_draw(self) -> cython.void:
        memset(self.final_payoffs, 0, cython.sizeof(self.final_payoffs))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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
            self.call_it_a_draw()
            with cython.gil:
                self.report(Fault("Chance is to move, but all its moves weigh 0.", "chance"))
            return HALTED
        self.frame.total_weight = total
        return HALTED if listed == HALTED else count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_outcome(self, rng: Random, count: cython.int) -> cython.int:
        left = rng.uniform() * self.frame.total_weight
        index: cython.int
        for index in range(count - 1):
            left -= self.weights[index]
            if left < 0:
                return self.found[index]
        return self.found[count - 1]

    # Halts

    @cython.inline
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, entry: Entry, out: cython.p_void, argument: cython.longlong) -> cython.int:
        answer = self.machine.run(entry, self.frame, out, argument)
        if answer == HALTED:
            self.halt()
        return answer

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def halt(self) -> cython.void:
        self.call_it_a_draw()
        if self.machine.faulted():
            with cython.gil:
                self.report(self.machine.fault())

    def report(self, fault: Fault) -> None:
        fault.move_below("rules")
        fault.reproduction["moves"] = [self.name(self.trail[ply]) for ply in range(self.frame.plies)]
        if self.budget is None:
            self.fault = fault
        else:
            self.budget.fail(fault)

    def raise_fault(self) -> None:
        """Outside a search there is no budget to fail, so a fault waits here for a caller that can raise it."""
        fault, self.fault = self.fault, None
        if fault is not None:
            raise fault

    # Hooks for learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return min(move, self.slot_count - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """The state as it is: nothing tells how the other side would see it."""
        memcpy(out, self.frame + 1, 4 * self.cell_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def viewpoint(self) -> cython.int:
        return self.frame.player

    def symmetries(self) -> list[tuple[list[int], list[int]]]:
        return self.rules.symmetries

    def identity(self) -> str:
        return f"rules {self.content_hash}"

    # Notation

    def name(self, move: int) -> str:
        return self.rules.spell(move)

    def name_line(self, line: list[int]) -> list[str]:
        """A move's name is the same anywhere, so slow rules need not be run again."""
        return [self.name(move) for move in line]

    def parse(self, text: str) -> int:
        move, legal = self.rules.read(text), self.legal_moves()
        if move not in legal:
            whose = ", where chance is to move" if self.is_chance() else ""
            raise Invalid(f"{self.name(move)} is not legal here{whose}. {suggest('', map(self.name, legal))}")
        return move

    def position(self) -> Any:
        cells = cython.cast(cython.p_char, self.frame + 1)[: 4 * self.cell_count]
        return {"state": self.rules.state.describe(cells), "player": self.frame.player}
