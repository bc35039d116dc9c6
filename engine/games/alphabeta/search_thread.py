"""What the depth-first searches share: how they score a position, and the state of one search thread.

A score is for one player, and in the game's own unit. Unless the game is won on points, a win that ends n plies from
the root scores `WIN - n`, so that the best score is the fastest win or the slowest loss.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

from engine.games.alphabeta.move_picker import CLAIM_BYTES
from engine.games.answer import Candidate, Proof
from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.games.alphabeta.move_picker import MAX_PLY, MovePicker
    from engine.games.alphabeta.transpositions import NO_BOUND, TranspositionTable
    from engine.games.evaluation import DECISIVE, WIN, Evaluation
    from engine.games.game import CHANCE, OVER, Game
    from engine.games.hints import TO_SEARCH
    from engine.memory import Block
    from engine.native import INFINITY, atomic_write, fabs

    Entry: Any
    Frame: Any
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.games.alphabeta.move_picker import MAX_PLY, MovePicker
    from cython.cimports.engine.games.alphabeta.transpositions import NO_BOUND, TranspositionTable
    from cython.cimports.engine.games.evaluation import DECISIVE, WIN, Evaluation
    from cython.cimports.engine.games.game import CHANCE, OVER, Game
    from cython.cimports.engine.games.hints import TO_SEARCH
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, atomic_write, fabs

NO_LIMIT = 2**62
FASTEST_WIN = WIN - 1


def terminal_score(evaluation: Evaluation, player: cython.int, ply: cython.int) -> cython.double:
    """Score a finished game."""
    if evaluation.game.won_on_points:
        return -evaluation.final_score() if player else evaluation.final_score()
    payoff = evaluation.game.payoff(player)
    return WIN - ply if payoff > 0 else ply - WIN if payoff < 0 else 0


def static_score(evaluation: Evaluation, player: cython.int) -> cython.double:
    """Score an unfinished game. No choice of weights can make that look like a win."""
    score = -evaluation.evaluate() if player else evaluation.evaluate()
    return score if evaluation.game.won_on_points else max(-DECISIVE / 2.0, min(score, DECISIVE / 2.0))


def is_decisive(game: Game, score: float) -> bool:
    return not game.won_on_points and abs(score) >= DECISIVE


def candidate(evaluation: Evaluation, move: int, score: float, line: list[int], *, exact: bool) -> Candidate:
    """Put a move's score in a caller's terms. `exact` says that it comes from the game's end."""
    if is_decisive(evaluation.game, score):
        return Candidate(move, 1.0 if score > 0 else -1.0, line, proof=proof(evaluation, score))
    value = evaluation.final_payoff(score) if exact else evaluation.expected_payoff(score)
    shown = int(score) if score == int(score) else round(score, 2)
    proven = proof(evaluation, score) if exact else None
    return Candidate(move, value, line, score=shown if evaluation.unit else None, proof=proven)


def proof(evaluation: Evaluation, score: float) -> Proof:
    """Say what a decisive or exact score proves."""
    if is_decisive(evaluation.game, score):
        return Proof("win" if score > 0 else "loss", WIN - int(abs(score)))
    payoff = evaluation.final_payoff(score)
    return Proof("win" if payoff > 0 else "loss" if payoff < 0 else "draw")


@cython.cclass
class SearchThread:
    """One thread's game, moves and table. Once it has `halted`, the scores that it returns mean nothing."""

    if TYPE_CHECKING:
        visit: Callable[[], cython.bint]  # Counts a position, or halts and is false. Inlined from the .pxd.

    def __init__(self, state: GameState, budget: Budget, table: TranspositionTable, learns: bool) -> None:
        self.game, self.evaluation, self.hints = state.game, state.evaluation, state.hints
        self.table = table
        self.picker = MovePicker(self.hints, budget, learns)
        self.game.cache_moves(budget)
        self.decisive = INFINITY if self.game.won_on_points else DECISIVE
        self.margin = 0.0  # The game's, if this search passes over unlikely moves.
        self.static_evaluations = 0  # How often a score has rested on the evaluation.
        self.deepest = min(self.game.horizon, MAX_PLY)
        self.begin(budget)

    def begin(self, budget: Budget, nodes: float = NO_LIMIT, shared: Block | None = None) -> None:
        """Get ready for up to `nodes` positions, alone or with the threads that share a `shared_state`."""
        self.budget = budget
        self.game.attach(budget)
        self.last_node = budget.nodes + int(min(nodes, NO_LIMIT))
        self.halted = False
        self.shared = shared or Block()
        self.abort_flag = cython.cast(cython.p_int, self.shared.require(64))
        self.picker.claims = cython.cast(cython.p_ulonglong, self.abort_flag + 16) if shared else cython.NULL

    def is_spent(self) -> bool:
        """Say whether the positions that `begin` allowed have all been visited."""
        return bool(self.budget.nodes >= self.last_node)

    def abort_others(self) -> None:
        """Halt the other threads."""
        atomic_write(self.abort_flag, 1)

    def score_bounds(
        self, target: cython.double, ply: cython.int, lower: cython.p_double, upper: cython.p_double
    ) -> cython.void:
        """Write the bounds that the rules put on the mover's score."""
        upper[0] = INFINITY if self.game.won_on_points else WIN - 1
        lower[0] = -upper[0]
        if self.evaluation.is_native:
            self.hints.bounds(shifted(target, ply, self.decisive), lower, upper)
        lower[0] = shifted(lower[0], -ply, self.decisive)
        upper[0] = shifted(upper[0], -ply, self.decisive)

    def probe(self, key: cython.ulonglong, ply: cython.int, entry: cython.pointer[Entry]) -> cython.void:
        """Read the table. It counts plies from the position itself, which may be met at any ply."""
        if self.table.probe(key, entry) and fabs(entry.score) >= self.decisive:
            if WIN - fabs(entry.score) > self.game.draw_distance(ply):
                entry.bound = NO_BOUND  # By this path, the game may be drawn first.
            entry.score = shifted(entry.score, -ply, self.decisive)

    def store(self, key: cython.ulonglong, ply: cython.int, entry: cython.pointer[Entry]) -> cython.void:
        entry.score = shifted(entry.score, ply, self.decisive)
        self.table.store(key, entry)

    def list_moves(
        self,
        frame: cython.pointer[Frame],
        purpose: cython.int,
        mover: cython.int,
        ply: cython.int,
        hash_move: cython.int,
    ) -> cython.bint:
        """Open a frame, or halt and return false."""
        if not self.picker.open(frame, purpose, mover, ply, hash_move):
            self.budget.end(OUT_OF_MEMORY)
            self.halted = True
            return False
        return True

    def root_moves(self) -> list[int]:
        """List every legal move, the promising ones first."""
        frame = cython.declare(Frame)
        if not self.list_moves(cython.address(frame), TO_SEARCH, self.game.player(), 0, -1):
            raise MemoryError
        ranked = []
        while frame.tried < 64 and self.picker.next(cython.address(frame)):
            ranked.append(frame.move)
        self.picker.close(cython.address(frame))
        chosen = set(ranked)
        return ranked + [move for move in self.game.legal_moves() if move not in chosen]

    def root_reduction(self, depth: int, tried: int) -> int:
        """Return how many plies less a late move of the root is searched at first."""
        return 0

    def expected_line(self, move: int, plies: int) -> list[int]:
        """Return what follows a root move: the players' best moves from the table, and the likeliest of chance's."""
        line: list[int] = []
        self.game.play(move)
        while len(line) < min(plies, self.deepest - 1) and self.game.player() != OVER:
            if self.game.draw_distance(len(line) + 1) == 0 or (expected := self.expected_move()) is None:
                break
            line.append(expected)
            self.game.play(expected)
        for _ in range(len(line) + 1):
            self.game.undo()
        return line

    def expected_move(self) -> int | None:
        if self.game.player() == CHANCE:
            return max(self.game.legal_moves(), key=lambda move: self.game.probability(move), default=None)
        entry = cython.declare(Entry)
        frame = cython.declare(Frame)
        self.table.probe(self.game.key(), cython.address(entry))
        if not self.picker.open(cython.address(frame), TO_SEARCH, self.game.player(), 0, entry.best):
            return None
        is_known = (entry.best >= 0 or frame.count == 1) and self.game.listed_every_move()
        found = self.picker.next(cython.address(frame)) and is_known
        self.picker.close(cython.address(frame))
        return frame.move if found else None


def shared_state() -> Block:
    """Return what threads on one task share: a flag that aborts the task, and their claims to moves."""
    block: Block = Block()
    block.require(64 + CLAIM_BYTES)
    return block


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def shifted(score: cython.double, plies: cython.int, decisive: cython.double) -> cython.double:
    """Bring a win or a loss `plies` nearer."""
    return score + plies if score >= decisive else score - plies if score <= -decisive else score
