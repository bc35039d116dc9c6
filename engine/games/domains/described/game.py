"""A described game behind the Game interface.

A position is one frame of memory. A move logs each cell that it writes with the value that was there, which gives both
the undo and the change to the hash.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Fault, Invalid
from engine.games.domains.described.rules import GameRules
from engine.rules.code import Code

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.move_cache import MoveCache
    from engine.games.game import CHANCE, HORIZON, NEVER, OVER, Game
    from engine.memory import Block
    from engine.native import memcpy, memset, scramble
    from engine.rng import Random
    from engine.rules.machine import HALTED, Machine

    EVERY_MOVE: cython.int
    POSITION_BUCKETS: cython.int
    CellWrite: Any
    Entry: Any
    Occurrence: Any
    GameFrame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.move_cache import MoveCache
    from cython.cimports.engine.games.game import CHANCE, HORIZON, NEVER, OVER, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, memset, scramble
    from cython.cimports.engine.rng import Random
    from cython.cimports.engine.rules.machine import HALTED, Machine


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_hash(cell: cython.int, value: cython.int) -> cython.ulonglong:
    """Zobrist hashing, with a function in place of the table: a cell may hold any value. The header's have cell < 0."""
    return scramble(cython.cast(cython.ulonglong, cell + 3) << 32 | cython.cast(cython.uint, value))


@cython.final
@cython.cclass
class DescribedGame(Game):
    if TYPE_CHECKING:  # Declared in the .pxd.
        final_payoffs: Any
        known_moves: Any
        fault: Any
        knowledge: Any
        quiet: bool

    def __init__(self, rules: GameRules, code: Code, depth: int = 0) -> None:
        """Make a game that has no position yet, with room to undo `depth` earlier moves: see `start` and `copy`."""
        super().__init__(
            max_moves=max(1, rules.player_moves, rules.moves.count - rules.player_moves),
            players=rules.players,
            has_chance=bool(rules.chance),
            zero_sum=rules.zero_sum,
            won_on_points=rules.won_on_points,
            largest_payoff=rules.max_payoff,
        )
        self.rules = rules
        self.player_moves, self.pass_move, self.max_plies = rules.player_moves, rules.pass_move, rules.max_plies
        self.may_pass = rules.no_moves == "pass"
        self.cycles_draw, self.hashed_from = rules.history.cycles_draw, rules.history.hashed_from
        self.has_history_rule, self.root_is_ahead = rules.history.has_rule, False

        self.machine = Machine(code)
        self.list_moves, self.list_chances = self.machine.entry("list_moves"), self.machine.entry("list_chances")
        self.test_move, self.weigh = self.machine.entry("test_move"), self.machine.entry("weigh")
        self.apply, self.apply_logged = self.machine.entry("apply"), self.machine.entry("apply_logged")
        self.test_end, self.stalemate = self.machine.entry("test_end"), self.machine.entry("stalemate")

        self.blocks: list[Block] = []
        self.cell_count = len(rules.state.opening)
        # After the cells comes a byte for each, which is set while it is in the log.
        self.frame_size = max(rules.layout.size + self.cell_count, rules.padded_size)
        deepest = depth + HORIZON + 2
        self.frame = self.live = cython.cast(cython.pointer[GameFrame], self.allocate(self.frame_size))
        self.first = cython.cast(cython.pointer[GameFrame], self.allocate(self.frame_size))
        self.heads = cython.cast(cython.pointer[GameFrame], self.allocate(deepest * cython.sizeof(GameFrame)))
        log_size = (deepest * self.cell_count + 1) * cython.sizeof(CellWrite)
        self.writes = self.live.log = cython.cast(cython.pointer[CellWrite], self.allocate(log_size))
        positions_size = (self.max_plies + deepest) * cython.sizeof(Occurrence)
        self.occurrences = cython.cast(cython.pointer[Occurrence], self.allocate(positions_size))
        self.buckets = cython.cast(cython.p_int, self.allocate(4 * POSITION_BUCKETS))
        self.history = cython.cast(cython.p_int, self.allocate(4 * self.max_plies))
        self.root_moves = cython.cast(cython.p_int, self.allocate(4 * self.max_moves))
        self.found = cython.cast(cython.p_int, self.allocate(4 * self.max_moves))
        self.weights = cython.cast(cython.p_double, self.allocate(8 * self.max_moves))
        self.depth = self.noted = self.root_count = 0
        memset(self.known_moves, -1, cython.sizeof(self.known_moves))
        self.machine.context.workspace = self.history

    def allocate(self, size: cython.size_t) -> cython.p_void:
        block: Block = Block()
        self.blocks.append(block)
        return block.require(size)

    def start(self, cells: bytes, player: int, is_opening: bool = False) -> DescribedGame:
        """Set up a position, given the bytes of its state."""
        memcpy(self.cells(), cython.cast(cython.p_char, cells), len(cells))
        self.live.player = player
        if self.rules.invariant and not self.keeps_invariant():
            if is_opening:
                raise Fault("The invariant is false in the opening.", "rules", "invariant", moves=[])
            raise Invalid("The rules' invariant is false in this position.")
        self.rehash()
        self.resolve_root()
        memcpy(self.first, self.live, self.frame_size)
        self.raise_fault()
        return self

    def rewind(self) -> cython.void:
        """Go back to the position that the game started in."""
        memcpy(self.live, self.first, self.frame_size)
        self.live.log, self.live.history_hash, self.depth, self.root_count = self.writes, 0, 0, 0
        self.forget_positions(0)
        self.note_position()

    def copy(self) -> Game:
        clone: DescribedGame = DescribedGame(self.rules, self.machine.code, self.depth)
        logged: cython.longlong = self.live.log - self.writes
        memcpy(clone.live, self.live, self.frame_size)
        memcpy(clone.first, self.first, self.frame_size)
        memcpy(clone.heads, self.heads, self.depth * cython.sizeof(GameFrame))
        memcpy(clone.writes, self.writes, logged * cython.sizeof(CellWrite))
        clone.live.log = clone.writes + logged
        for index in range(self.depth):
            clone.heads[index].log = clone.writes + (self.heads[index].log - self.writes)
        memcpy(clone.occurrences, self.occurrences, self.noted * cython.sizeof(Occurrence))
        memcpy(clone.buckets, self.buckets, 4 * POSITION_BUCKETS)
        memcpy(clone.history, self.history, 4 * self.live.plies)
        memcpy(clone.root_moves, self.root_moves, 4 * self.root_count)
        memcpy(clone.final_payoffs, self.final_payoffs, cython.sizeof(self.final_payoffs))
        clone.depth, clone.noted, clone.root_count = self.depth, self.noted, self.root_count
        clone.knowledge = self.knowledge
        return clone

    def advance(self, move: int) -> None:
        self.live.log, self.depth = self.writes, 0
        if self.step(move):
            self.resolve_root()
        self.raise_fault()

    def attach(self, budget: Budget) -> None:
        self.budget = budget
        self.machine.attach(budget)
        scores = cython.declare(cython.double[8])
        self.root_is_ahead = (
            bool(self.rules.evaluate)
            and (self.zero_sum or self.players == 1)
            and self.machine.run(self.machine.entry("evaluate"), self.frame, scores, 0) != HALTED
            and scores[self.frame.player] > 0
        )

    def player(self) -> cython.int:
        return self.frame.mover

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        count: cython.int = 0
        self.listing_halted = False
        if self.frame.mover == OVER:
            return 0
        if self.depth == 0 and self.frame == self.live and self.root_count:
            memcpy(out, self.root_moves, 4 * self.root_count)
            return self.root_count
        if self.frame.mover == CHANCE:
            count = self.outcomes(out)
        elif self.frame.some_move != self.pass_move:
            count = self.list_legal_moves(out)
        if count <= 0:
            out[0] = self.frame.some_move  # The forced pass, or all that is known after a halt.
            self.listing_halted = count == HALTED
        return max(1, count)

    def list_legal_moves(self, out: cython.p_int) -> cython.int:
        """Write the player's moves, and return how many or `HALTED`."""
        if self.move_cache is None:
            return self.run(self.list_moves, out, EVERY_MOVE)
        key = self.position_key()
        count = self.move_cache.find(key, out)
        if count == 0 and (count := self.run(self.list_moves, out, EVERY_MOVE)) > 0:
            self.move_cache.add(key, out, count)
        return count

    def listed_every_move(self) -> bool:
        return not self.listing_halted

    def cache_moves(self, budget: Budget) -> None:
        if self.rules.has_costly_moves:
            self.move_cache = MoveCache(budget)

    def is_legal(self, move: cython.int) -> cython.bint:
        """Test one of an action's moves, whoever is to move."""
        return self.run(self.test_move, cython.NULL, move) == 1

    def play(self, move: cython.int) -> cython.void:
        write = self.frame.log
        self.heads[self.depth] = self.frame[0]
        self.depth += 1
        goes_on = self.run_move(self.apply_logged, move)
        self.hash_writes(write)
        if goes_on and not self.has_ended():
            self.resolve_by_known_move()

    def undo(self) -> cython.void:
        self.forget_positions(self.noted - 1)
        self.take_back()

    def payoff(self, player: cython.int) -> cython.double:
        return self.final_payoffs[player]

    def probability(self, move: cython.int) -> cython.double:
        weight: cython.double = 0
        self.run(self.weigh, cython.address(weight), move)
        return weight / self.frame.total_weight if self.frame.mover == CHANCE else 1

    def key(self) -> cython.ulonglong:
        """The plies count, since `max_plies` makes the result depend on them."""
        turn: cython.int = self.frame.plies * self.players + self.frame.player
        return self.frame.cells_hash + self.frame.history_hash + cell_hash(-1, turn)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_distance(self, ply: cython.int) -> cython.int:
        """A mover who is ahead must avoid every position that has stood before, or would come back to it for ever."""
        if self.frame.repetitions == 1:
            return NEVER
        if self.frame.mover == OVER:
            return 0 if self.hashed_from == 2 else NEVER  # Otherwise the key tells all.
        if self.root_is_ahead:
            return 0 if self.cycles_draw and ply > 0 else NEVER
        back: cython.int
        for back in range(1, 0 if self.has_history_rule else min(ply, self.noted)):
            if self.occurrences[self.noted - 1 - back].key == self.occurrences[self.noted - 1].key:
                return 0
        return NEVER

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_outcome(self, rng: Random) -> cython.int:
        count = self.outcomes(self.found)
        return self.draw_weighted(rng, count, self.frame.total_weight) if count > 0 else self.frame.some_move

    def cells_and_player(self) -> tuple[bytes, int]:
        """Return the position as `start` takes it."""
        return cython.cast(cython.p_char, self.frame + 1)[: 4 * len(self.rules.state.opening)], self.frame.player

    def cells(self) -> cython.p_int:
        return cython.cast(cython.p_int, self.frame + 1)

    def moves_so_far(self) -> list[str]:
        return [self.rules.spell(self.history[ply]) for ply in range(self.frame.plies)]

    @property
    def code(self) -> Code:
        return self.machine.code

    def keeps_invariant(self) -> bool:
        return bool(self.ask(self.code, "invariant"))

    def why_over(self) -> str:
        """For a game that is over: the sentence that says why."""
        if (number := self.run(self.test_end, self.final_payoffs, 0)) > 0:
            return str(self.rules.ending_remarks[number - 1])
        if self.frame.plies >= self.max_plies:
            return f"The game has reached its limit of {self.max_plies:,} moves."
        return "No move is left to play."

    def ask(self, code: Code, entry: str, argument: int = 0) -> int:
        """Run an entry point on this position, outside a search. A fault is raised."""
        machine: Machine = Machine(code)
        ignored = cython.declare(cython.double[8])
        answer = machine.run(machine.entry(entry), self.frame, ignored, argument)
        if answer == HALTED:
            fault = machine.fault(moves=self.moves_so_far())
            fault.move_below("rules")
            raise fault
        return int(answer)

    # Changing the frame. Each of the first three leaves it to be resolved, or returns false with the game over.

    def step(self, move: cython.int) -> cython.bint:
        """Make a move that will not be undone."""
        write = self.frame.log
        goes_on = self.run_move(self.apply_logged, move)
        self.hash_writes(write)
        self.frame.log = write
        if self.frame == self.live:
            self.root_count = 0
        return goes_on

    def step_unlogged(self, move: cython.int) -> cython.bint:
        """Like `step`, but the key and the repetitions are then wrong."""
        return self.run_move(self.apply, move)

    def try_move(self, move: cython.int) -> cython.bint:
        """Make a move only to look at the cells, until `take_back`."""
        write = self.frame.log
        self.heads[self.depth] = self.frame[0]
        self.depth += 1
        goes_on = self.run_move(self.apply_logged, move)
        is_logged = cython.cast(cython.p_char, self.cells() + self.cell_count)
        while write < self.frame.log:
            is_logged[write.cell] = 0
            write += 1
        self.frame.repetitions = 1
        return goes_on

    def take_back(self) -> cython.void:
        self.depth -= 1
        cells, write = self.cells(), self.heads[self.depth].log
        while write < self.frame.log:
            cells[write.cell] = write.old
            write += 1
        self.frame[0] = self.heads[self.depth]

    def run_move(self, entry: Entry, move: cython.int) -> cython.bint:
        if self.frame.mover == OVER or self.frame.plies >= self.max_plies:  # A line that was cut short is played on.
            self.frame.mover = OVER
            return False
        self.history[self.frame.plies] = move
        self.frame.plies += 1
        if move == self.pass_move:
            self.frame.player = (self.frame.player + 1) % self.players
        elif self.run(entry, cython.NULL, move) == HALTED:
            self.frame.mover = OVER
            return False
        return True

    # The hash, and the positions so far

    def hash_writes(self, write: cython.pointer[CellWrite]) -> cython.void:
        """Account for what has been logged from `write` on, and note the position that it leads to."""
        cells, total = self.cells(), self.frame.cells_hash
        is_logged = cython.cast(cython.p_char, cells + self.cell_count)
        while write < self.frame.log:
            total += cell_hash(write.cell, cells[write.cell]) - cell_hash(write.cell, write.old)
            is_logged[write.cell] = 0
            write += 1
        self.frame.cells_hash = total
        self.note_position()

    def rehash(self) -> cython.void:
        """Call this after writing to the cells directly."""
        self.frame.cells_hash = 0
        cell: cython.int
        for cell in range(self.cell_count):
            self.frame.cells_hash += cell_hash(cell, self.cells()[cell])
        self.forget_positions(max(0, self.noted - 1))
        self.note_position()

    def position_key(self) -> cython.ulonglong:
        """Unlike `key`, this leaves out how the position was reached."""
        return self.frame.cells_hash + cell_hash(-2, self.frame.player)

    def note_position(self) -> cython.void:
        key = self.position_key()
        bucket = self.buckets + key % POSITION_BUCKETS
        earlier = bucket[0]
        while earlier and self.occurrences[earlier - 1].key != key:
            earlier = self.occurrences[earlier - 1].earlier
        self.frame.repetitions = self.occurrences[earlier - 1].count + 1 if earlier else 1
        if self.frame.repetitions >= self.hashed_from:
            self.frame.history_hash += scramble(key)
        noted = self.occurrences + self.noted
        noted.key, noted.earlier, noted.count = key, bucket[0], self.frame.repetitions
        self.noted += 1
        bucket[0] = self.noted

    def forget_positions(self, kept: cython.int) -> cython.void:
        while self.noted > kept:
            self.noted -= 1
            self.buckets[self.occurrences[self.noted].key % POSITION_BUCKETS] = self.occurrences[self.noted].earlier

    # Resolving a position

    def resolve(self, wanted: cython.int) -> cython.int:
        """Find who is to move, or the payoffs. Put at least `wanted` of the moves in `found`, and return how many."""
        return 0 if self.has_ended() else self.resolve_mover(wanted)

    def has_ended(self) -> cython.bint:
        """Try the endings and `max_plies`. Either way, `mover` is left `OVER`."""
        self.frame.mover = OVER
        if self.run(self.test_end, self.final_payoffs, 0):
            return True
        if self.frame.plies >= self.max_plies:
            self.score_as_draw()
            return True
        return False

    def resolve_by_known_move(self) -> cython.void:
        """Any legal move shows that the game goes on, and testing a likely one is cheaper than finding the first."""
        frame = self.frame
        known = self.known_moves + frame.player
        if known[0] >= 0 and (answer := self.run(self.test_move, cython.NULL, known[0])):
            if answer != HALTED:
                frame.mover, frame.some_move = frame.player, known[0]
        elif self.resolve_mover(1) and not self.has_chance and frame.some_move != self.pass_move:
            known[0] = frame.some_move

    def resolve_mover(self, wanted: cython.int) -> cython.int:
        frame = self.frame
        frame.mover = OVER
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
            frame.mover, frame.some_move = mover, self.found[0]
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

    def draw_weighted(self, rng: Random, count: cython.int, total: cython.double) -> cython.int:
        """Draw one of `found` by its `weights`."""
        left = rng.uniform() * total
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
        if self.machine.faulted() and not self.quiet:
            with cython.gil:
                self.report(self.machine.fault())

    def report(self, fault: Fault) -> None:
        fault.move_below("rules")
        fault.reproduction["moves"] = self.moves_so_far()
        if self.budget is None:
            self.fault = fault
        else:
            self.budget.fail(fault)

    def raise_fault(self) -> None:
        """Outside a search there is no budget to fail, so a fault waits here for a caller that can raise it."""
        fault, self.fault = self.fault, None
        if fault is not None:
            raise fault
