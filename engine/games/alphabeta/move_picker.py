"""The moves of each position on a depth-first search's path, handed out best first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.game import OVER
    from engine.games.hints import HOPELESS, NOISY, SearchHints
    from engine.memory import Block
    from engine.native import atomic_read, atomic_write

    AS_GIVEN: cython.int
    MAX_PLY: cython.int
    Frame: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.hints import HOPELESS, NOISY, SearchHints
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import atomic_read, atomic_write

CLAIM_BYTES = 8 << 12  # Of the block in which threads say which moves they are searching.

# An item of `order` is a rank, then the move's place in the game's list, inverted so that ties keep that order.
PLACE_MASK = cython.declare(cython.const[cython.longlong], 0xFFFFFFF)
RANK_SHIFT = cython.declare(cython.const[cython.int], 28)
HASH_MOVE_MARK = cython.declare(cython.const[cython.longlong], 1 << 60)
DEFERRED = cython.declare(cython.const[cython.longlong], 1 << 62)
WIDEST_CHOICE = cython.declare(cython.const[cython.int], 512)  # Keeps the cost of a huge list of moves linear.

RANK_PER_MARGIN = cython.declare(cython.const[cython.int], 600)
KILLER_BONUS = cython.declare(cython.const[cython.int], 600)
MAX_HISTORY = cython.declare(cython.const[cython.int], 8192)
HISTORY_SHIFT = cython.declare(cython.const[cython.int], 5)


@cython.final
@cython.cclass
class MovePicker:
    """`open` a frame, take its moves with `next`, and `close` it. Moves listed `AS_GIVEN` are read from `moves`.

    The order is the hash move first, then by the game's ranks. If it `learns`, moves that have refuted others move up:
    at the same ply (killers), after the same moves (continuation history) or anywhere (history; Schaeffer, 1989).

    Where threads share `claims`, each puts off the moves that another is busy with: ABDADA (Weill, 1996).
    """

    if TYPE_CHECKING:  # Arrays, declared in the .pxd.
        line: Any  # The move that led to each ply.
        killers: Any
        evaluation: Any  # Set by a search that asks for `ranks_by_evaluation`.
        history: Any
        continuations: Any

    def __init__(self, hints: SearchHints, budget: Budget, learns: bool) -> None:
        self.game, self.hints = hints.game, hints
        self.learns = learns
        self.move_block, self.order_block, self.rank_block = Block(budget), Block(budget), Block(budget)
        self.ranks = cython.cast(cython.p_int, self.rank_block.require(self.game.max_moves * cython.sizeof(cython.int)))
        self.top = self.capacity = 0
        self.claims = cython.NULL

    def open(
        self,
        frame: cython.pointer[Frame],
        purpose: cython.int,
        mover: cython.int,
        ply: cython.int,
        hash_move: cython.int,
    ) -> cython.bint:
        """List the moves, or return false if memory has run out. `hash_move` is a place in the game's list, or -1."""
        if self.top + self.game.max_moves > self.capacity and not self.make_room():
            return False
        moves, order = self.moves + self.top, self.order + self.top
        count = self.game.moves(moves) if purpose == AS_GIVEN else self.hints.ranked_moves(purpose, moves, self.ranks)
        frame.first, frame.count, frame.tried = self.top, count, 0
        frame.mover, frame.ply = mover, ply
        frame.shared_key = frame.claim = 0
        frame.lacks_history, frame.ranks_by_evaluation = self.learns and count > 1, False
        self.top += count
        if purpose == AS_GIVEN:
            return True
        if not self.learns:  # Otherwise these ranks wait for the histories.
            self.hints.rank_quiet_moves(moves, count, self.ranks)
        place: cython.int
        for place in range(count):
            order[place] = (cython.cast(cython.longlong, self.ranks[place]) << RANK_SHIFT) + PLACE_MASK - place
        if 0 <= hash_move < count:
            order[0], order[hash_move] = order[hash_move], order[0]
            order[0] += HASH_MOVE_MARK
        return True

    def next(self, frame: cython.pointer[Frame]) -> cython.bint:
        """Set the frame's `move`, with its `rank` and `place`, or return false if all have been tried."""
        release(self.claims, frame)
        if frame.tried == frame.count:
            return False
        rest = self.order + frame.first + frame.tried
        while True:
            if rest[0] < HASH_MOVE_MARK // 2:
                select_best(rest, min(frame.count - frame.tried, WIDEST_CHOICE))
                if frame.lacks_history and rank_of(rest[0]) < NOISY:
                    self.rank_quiet_moves(frame)
                    continue
            frame.place = PLACE_MASK - (rest[0] & PLACE_MASK)
            frame.move = self.moves[frame.first + frame.place]
            if not frame.shared_key or not frame.tried or claim(self.claims, frame) or rest[0] < -HASH_MOVE_MARK:
                break
            rest[0] -= DEFERRED
        frame.rank = rank_of(rest[0])
        frame.tried += 1
        self.line[frame.ply + 1] = frame.move
        return True

    def rank_quiet_moves(self, frame: cython.pointer[Frame]) -> cython.void:
        """Add the game's costly ranks and what the search has learnt. Most nodes fail high before they need that."""
        frame.lacks_history = False
        last, before_last = self.line[frame.ply], self.line[max(0, frame.ply - 1)]
        index: cython.int
        for index in range(frame.first, frame.first + frame.count):
            self.ranks[PLACE_MASK - (self.order[index] & PLACE_MASK)] = rank_of(self.order[index])
        self.hints.rank_quiet_moves(self.moves + frame.first, frame.count, self.ranks)
        for index in range(frame.first + frame.tried, frame.first + frame.count):
            given = rank_of(self.order[index])
            if not HOPELESS < given < NOISY:
                continue
            place: cython.int = PLACE_MASK - (self.order[index] & PLACE_MASK)
            move = self.moves[frame.first + place]
            history: cython.int = self.history[history_slot(move, frame.mover)]
            history += self.continuations[continuation_slot(move, last)]
            history += self.continuations[continuation_slot(move, ~before_last)]
            rank: cython.int = self.ranks[place] + (history >> HISTORY_SHIFT)
            rank += KILLER_BONUS * (move == self.killers[frame.ply])
            if frame.ranks_by_evaluation:
                self.game.play(move)
                score: cython.double = (
                    self.evaluation.final_score() if self.game.player() == OVER else self.evaluation.evaluate()
                )
                self.game.undo()
                gain: cython.double = (-score if frame.mover else score) / self.evaluation.margin - frame.baseline
                rank = (rank >> 2) + cython.cast(cython.int, max(-100.0, min(gain, 100.0)) * RANK_PER_MARGIN)
            self.order[index] += (
                cython.cast(cython.longlong, max(HOPELESS + 1, min(rank, NOISY - 1)) - given) << RANK_SHIFT
            )

    def close(self, frame: cython.pointer[Frame]) -> cython.void:
        release(self.claims, frame)
        self.top = frame.first

    def update_histories(self, frame: cython.pointer[Frame], depth: cython.int) -> cython.void:
        """Record that the frame's move caused a cutoff, and that those tried before it did not."""
        if not self.learns or frame.rank >= NOISY:
            return
        self.killers[frame.ply] = frame.move
        bonus: cython.int = min(160 * depth, MAX_HISTORY // 6)
        last, before_last = self.line[frame.ply], self.line[max(0, frame.ply - 1)]
        index: cython.int
        for index in range(frame.tried):
            move = self.moves[frame.first + PLACE_MASK - (self.order[frame.first + index] & PLACE_MASK)]
            change = bonus if move == frame.move else -bonus
            apply_bonus(cython.address(self.history[history_slot(move, frame.mover)]), change)
            apply_bonus(cython.address(self.continuations[continuation_slot(move, last)]), change)
            apply_bonus(cython.address(self.continuations[continuation_slot(move, ~before_last)]), change)

    def make_room(self) -> cython.bint:
        wanted: cython.size_t = self.top + self.game.max_moves
        roomy: cython.bint = self.move_block.make_room(4 * wanted) and self.order_block.make_room(8 * wanted)
        self.moves = cython.cast(cython.p_int, self.move_block.data)
        self.order = cython.cast(cython.p_longlong, self.order_block.data)
        self.capacity = min(self.move_block.size // 4, self.order_block.size // 8)
        return roomy


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rank_of(item: cython.longlong) -> cython.int:
    return item >> RANK_SHIFT  # The marks lie beyond these 32 bits.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def select_best(items: cython.p_longlong, count: cython.int) -> cython.void:
    """One pass of a bubble sort, which has no branch to mispredict. Most positions need only their first move."""
    best = items[count - 1]
    index: cython.int
    for index in range(count - 2, -1, -1):
        item = items[index]
        larger = max(item, best)
        items[index + 1] = item ^ best ^ larger
        best = larger
    items[0] = best


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def history_slot(move: cython.uint, mover: cython.uint) -> cython.uint:
    return cython.cast(cython.uint, move * 0x61C88647) >> 20 ^ mover


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def continuation_slot(move: cython.uint, previous: cython.uint) -> cython.uint:
    return cython.cast(cython.uint, move * 0x61C88647 + previous * 0x2545F491) >> 17


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def apply_bonus(history: cython.p_short, change: cython.int) -> cython.void:
    """Move a history score towards `MAX_HISTORY` or its negative, so that old evidence fades."""
    history[0] += change - history[0] * abs(change) // MAX_HISTORY


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def claim(claims: cython.p_ulonglong, frame: cython.pointer[Frame]) -> cython.bint:
    """Claim the frame's move for this thread, or return false if another has. A lost race only repeats some work."""
    mark: cython.ulonglong = frame.shared_key + frame.place
    if cython.cast(cython.ulonglong, atomic_read(claims + (mark & 4095))) == mark:
        return False
    atomic_write(claims + (mark & 4095), mark)
    frame.claim = mark
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def release(claims: cython.p_ulonglong, frame: cython.pointer[Frame]) -> cython.void:
    if frame.claim:
        atomic_write(claims + (frame.claim & 4095), 0)
        frame.claim = 0
