"""Playouts of a described game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.described import sampler

if TYPE_CHECKING:
    from engine.games.domains.described.game import EVERY_MOVE, DescribedGame
    from engine.games.game import CHANCE, OVER
    from engine.games.mcts.stepped_playout import SteppedPlayout
    from engine.memory import Block
    from engine.native import memcpy
    from engine.rng import Random
    from engine.rules.machine import HALTED

    Entry: Any
    GameFrame: Any
else:
    from cython.cimports.engine.games.domains.described.game import EVERY_MOVE, DescribedGame, GameFrame
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.games.mcts.stepped_playout import SteppedPlayout
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.rng import Random
    from cython.cimports.engine.rules.machine import HALTED, Entry

DRAWN = cython.declare(cython.int, sampler.DRAWN)
NOT_DRAWN = cython.declare(cython.const[cython.int], -1)


@cython.final
@cython.cclass
class DescribedPlayout(SteppedPlayout):
    """Plays in a copy of the frame, as far as `max_plies` allows. If `heavy`, moves go by their `playout_weight`."""

    described: DescribedGame
    block: Block
    spare: cython.pointer[GameFrame]
    play_on: Entry
    draw_move: Entry
    counts_repetitions: cython.bint  # Then moves are logged, for the sake of the hash.
    is_weighted: cython.bint
    weighs_each_move: cython.bint  # The weights are not constant, so the compiled sampler cannot follow them.
    rng: Random  # For the move that is drawn ahead: finding one shows that the game goes on.
    has_seed: cython.bint
    # Outside a search, the work left for replaying moves. A playout gives back what it uses.
    allowance: cython.longlong
    noted: cython.int  # The positions that the game had seen before.
    drawn_ahead: cython.int

    def __init__(self, game: DescribedGame, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.described, self.block, self.rng = game, Block(), Random(0)
        self.spare = cython.cast(cython.pointer[GameFrame], self.block.require(game.frame_size))
        self.play_on, self.draw_move = game.machine.entry("playout"), game.machine.entry("draw_move")
        self.counts_repetitions = game.rules.history.reads_repetitions
        self.is_weighted = heavy and game.rules.has_playout_weights
        self.weighs_each_move = self.is_weighted and sampler.constant_weights(game.rules.actions) is None

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        """Compiled code plays on until it meets what it cannot draw. That one move is made here."""
        self.begin()
        self.rng.state, self.has_seed = rng.bits(), True
        compiled: cython.bint = not self.counts_repetitions and not self.weighs_each_move
        while self.spare.mover != OVER:
            if not compiled:
                self.play(self.draw(rng))
            elif self.described.run(self.play_on, self.described.final_payoffs, self.seed(rng)):
                self.spare.mover = OVER
            elif count := self.described.resolve(EVERY_MOVE):
                self.described.step_unlogged(self.draw_listed(rng, count))
                self.stop_if_out_of_budget()
        self.finish()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self) -> cython.void:
        memcpy(self.spare, self.described.live, self.described.frame_size)
        self.described.frame, self.noted = self.spare, self.described.noted
        self.has_seed, self.drawn_ahead, self.allowance = False, NOT_DRAWN, self.described.machine.allowance

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return self.spare.mover

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw(self, rng: Random) -> cython.int:
        if not self.has_seed:
            self.rng.state, self.has_seed = rng.bits(), True
        move = self.drawn_ahead
        self.drawn_ahead = NOT_DRAWN
        if move == NOT_DRAWN and self.spare.mover >= 0:
            move = self.sample(rng)
        if move == NOT_DRAWN and self.spare.mover != OVER:
            move = self.draw_listed(rng, self.described.moves(self.described.found))
        return self.spare.some_move if move == NOT_DRAWN else move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.drawn_ahead = NOT_DRAWN
        if self.spare.mover == OVER:
            return
        if self.counts_repetitions:
            self.described.step(move)
        else:
            self.described.step_unlogged(move)
        self.stop_if_out_of_budget()
        if self.spare.mover == OVER or self.described.has_ended():
            return
        if self.has_seed and not self.described.has_chance:
            self.spare.mover = self.spare.player
            self.drawn_ahead = self.spare.some_move = self.sample(self.rng)
        if self.drawn_ahead == NOT_DRAWN:
            self.described.resolve_mover(1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self) -> cython.void:
        if self.spare.mover != OVER:
            self.described.score_as_draw()
        memcpy(self.payoffs, self.described.final_payoffs, self.described.players * cython.sizeof(cython.double))
        if self.counts_repetitions:
            self.described.forget_positions(self.noted)
        self.described.frame, self.described.machine.allowance = self.described.live, self.allowance

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def seed(self, rng: Random) -> cython.longlong:
        return rng.bits() << 1 | self.is_weighted

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sample(self, rng: Random) -> cython.int:
        """Return one of the player's moves without listing them, or `NOT_DRAWN`."""
        move: cython.int = NOT_DRAWN
        if self.weighs_each_move:
            return NOT_DRAWN
        answer = self.described.run(self.draw_move, cython.address(move), self.seed(rng))
        return move if answer == DRAWN else NOT_DRAWN

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_listed(self, rng: Random, count: cython.int) -> cython.int:
        """Draw one of the moves in `found`. If all weigh 0, they weigh alike."""
        if self.spare.mover == CHANCE:
            return self.described.draw_weighted(rng, count, self.spare.total_weight)
        total: cython.double = 0
        index: cython.int
        for index in range(count if self.is_weighted and count > 1 else 0):
            if (
                self.described.run(self.described.weigh, self.described.weights + index, self.described.found[index])
                == HALTED
            ):
                self.spare.mover = OVER
                return self.described.found[0]
            total += self.described.weights[index]
        return self.described.draw_weighted(rng, count, total) if total else self.described.found[rng.below(count)]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def stop_if_out_of_budget(self) -> cython.void:
        if self.described.budget is not None and self.described.budget.ended():
            self.described.score_as_draw()
            self.spare.mover = OVER
