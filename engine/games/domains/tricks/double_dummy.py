"""The `double_dummy` algorithm: the exact result of trick play with every hand in view."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.answer import Candidate, answer, proof_of
from engine.games.fallback import guess
from engine.games.live.move_search import move_search
from engine.result import Result

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.domains.tricks.game import Tricks
    from engine.games.domains.tricks.ordering import margin_after_play, rank_cards
    from engine.games.domains.tricks.solver import DoubleDummySolver
    from engine.games.domains.tricks.table import play_card
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.domains.tricks.game import Tricks
    from cython.cimports.engine.games.domains.tricks.ordering import margin_after_play, rank_cards
    from cython.cimports.engine.games.domains.tricks.solver import DoubleDummySolver
    from cython.cimports.engine.games.domains.tricks.table import play_card
    from cython.cimports.engine.rng import Random

UNSOLVED = "The budget ended before the deal was solved, so this move is a guess. Allow more time or nodes."


@move_search
def search(problem: Any, budget: Budget, rng: Random, *, top: int) -> Result:
    solver = DealSolver(problem.game.copy(), budget, budget.bytes_left())
    moves = problem.root_moves
    ranking = solver.best_moves(moves, top)
    if not ranking:
        result = answer(problem.notation, guess(problem, budget, solver.in_order(moves), top), top)
        result.warnings.append(UNSOLVED)
        return result
    ranking = [solver.with_line(candidate) for candidate in ranking]
    result = answer(problem.notation, ranking, top, solved=True, proof=ranking[0].proof)
    if len(ranking) < min(top, len(moves)):
        result.warnings.append(f"The budget ended when only the best {len(ranking)} of the moves had been solved.")
    return result


@cython.final
@cython.cclass
class DealSolver:
    """Solves the position that its game is in when asked. Scores are the mover's final lead in tricks."""

    game: Tricks
    solver: DoubleDummySolver

    def __init__(self, game: Tricks, budget: Budget, size: int) -> None:
        self.game, self.solver = game, DoubleDummySolver(budget, size, game.now.left)

    def values(self, moves: list[int]) -> list[float] | None:
        """Return the mover's payoff after each move, or None if the budget ends first."""
        found = {candidate.move: candidate.value for candidate in self.best_moves(moves, len(moves))}
        return [found[move] for move in moves] if len(found) == len(moves) else None

    def best_moves(self, moves: list[int], top: int) -> list[Candidate]:
        """Solve the best `top` of some moves, or as many as the budget allows."""
        play = self.game.now
        side: cython.int = play.seat & 1
        margin: cython.int = -play.margin if side else play.margin
        with cython.nogil:
            expected: cython.int = (margin_after_play(play, None) - play.margin) * (1 - 2 * side)
            tricks = self.solver.tricks_of(play, side, (play.left + expected) // 2)
        ranking: list[Candidate] = []
        pending = self.in_order(moves)
        while pending and len(ranking) < top and not self.solver.halted:
            score = margin + 2 * tricks - play.left
            for move in list(pending):
                if len(ranking) < top and self.takes_with(move, tricks):
                    ranking.append(Candidate(move, self.game.payoff_of(score), score=float(score)))
                    pending.remove(move)
            tricks -= 1
        return ranking

    def with_line(self, candidate: Candidate) -> Candidate:
        """Add the best play that follows a move, to the end of the deal or of the budget."""
        line = [candidate.move]
        margin: cython.int = round(candidate.score or 0) * (1 - 2 * (self.game.now.seat & 1))  # For seats 0 and 2.
        self.game.play(candidate.move)
        while self.game.now.left and not self.solver.halted:
            to_come: cython.int = (margin - self.game.now.margin) * (1 - 2 * (self.game.now.seat & 1))
            for move in self.in_order(self.game.legal_moves()):
                if self.takes_with(move, (self.game.now.left + to_come) // 2):
                    line.append(move)
                    self.game.play(move)
                    break
        for _ in line:
            self.game.undo()
        proof = proof_of(self.game, candidate.value, None)
        return Candidate(candidate.move, candidate.value, line[1:], score=candidate.score, proof=proof)

    def takes_with(self, card: cython.int, tricks: cython.int) -> bool:
        """Say whether the mover's side is proven to take so many of the tricks that are left by playing a card."""
        after = self.game.now[0]
        side: cython.int = after.seat & 1
        with cython.nogil:
            play_card(cython.address(after), card)
            won: cython.bint = after.placed == 0 and after.winner & 1 == side
            takes = self.solver.takes(cython.address(after), side, tricks - won)
        return bool(takes and not self.solver.halted)

    def in_order(self, moves: list[int]) -> list[int]:
        """Put the likeliest cards first, and last those that are equivalent to a lower one."""
        cards = cython.declare(cython.int[13])
        ranks = cython.declare(cython.int[13])
        listed = {cards[index]: ranks[index] for index in range(rank_cards(self.game.now, cards, ranks))}
        return sorted(moves, key=lambda move: (move not in listed, -listed.get(move, 0)))
