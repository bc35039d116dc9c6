"""The root of an exact search: it proves the best move, then the next best, and can be paused and resumed."""

import functools
import math

from engine.budget import Budget
from engine.games.alphabeta.root_search import Scored
from engine.games.alphabeta.search_thread import FASTEST_WIN, is_decisive
from engine.games.alphabeta.solver import Solver, next_target
from engine.games.alphabeta.thread_pool import ThreadPool
from engine.games.alphabeta.transpositions import TranspositionTable
from engine.games.answer import LINES_LISTED
from engine.games.state import GameState

FEWEST_NODES_FOR_LINE = 5_000
SHARE_OF_NODES_FOR_LINE = 0.02


class SolverRoot:
    """`ranking` holds the moves whose exact scores are known, best first.

    The best score of the other moves lies between `lower`, which `best_move` reaches, and `upper`.
    """

    def __init__(self, state: GameState, budget: Budget, table: TranspositionTable, moves: list[int]) -> None:
        def make_thread() -> Solver:
            solver = Solver(state.copy(), budget, table)
            solver.limit_depth(budget.max_depth)
            return solver

        self.game = state.game
        self.pool = ThreadPool(budget, make_thread)
        self.ranking: list[Scored] = []
        self.lines: dict[int, list[int]] = {}  # What follows each of them.
        self.open_moves = list(moves)
        self.upper_bounds: dict[int, float] = {}  # Of single moves.
        self.best_move = moves[0]
        self.lower, self.upper = -math.inf, math.inf
        self._guess = self._latest = 0.0
        self._tests = 0

    @property
    def too_deep(self) -> bool:
        return any(solver.too_deep for solver in self.pool.threads)

    def start_from(self, expected: Scored) -> None:
        """Start from what a search to some depth found to be the best of the open moves."""
        if expected.score > self.lower and is_decisive(self.game, expected.score) and expected.score > 0:
            self._promote(expected)
        elif is_decisive(self.game, expected.score) and expected.score < 0:
            self.upper = min(self.upper, expected.score)
        if self._tests == 0:
            self._put_first(expected.move)
            self._guess = self._latest = expected.score if self.game.won_on_points else float(expected.score > 0)

    def prove_next(self, nodes: float, *, quick_wins_only: bool = False) -> bool:
        """Add one more move to `ranking`, or return false if `nodes` positions were not enough.

        Where the end of the game is out of reach, `quick_wins_only` looks for a win in one ply, then two, and so on.
        """
        last_node = self.pool.nodes + nodes
        while self.lower < self.upper:
            latest = FASTEST_WIN if quick_wins_only else self._latest
            target = next_target(self.lower, self.upper, self._guess, latest, self._tests, self.game.won_on_points)
            found = self.pool.run(functools.partial(self._test, target), last_node - self.pool.nodes)
            if found is None:
                return False
            if found.score >= target:
                self._promote(found)
            else:
                self.upper = found.score
            self._latest = found.score
            self._tests += 1
        self.ranking.append(Scored(self.best_move, self.lower))
        self.open_moves.remove(self.best_move)
        self._guess = self._latest = self.upper = self.lower
        self.lower, self._tests = -math.inf, 0
        if len(self.ranking) <= LINES_LISTED:
            self._find_line()
        return True

    def _test(self, target: float, solver: Solver) -> Scored | None:
        """Return a move that reaches `target`, or else the one with the highest upper bound."""
        highest = Scored(self.best_move, -math.inf)
        for move in self.open_moves:
            score = self.upper_bounds.get(move, math.inf)
            if score >= target:
                if (tested := solver.test_move(move, target)) is None:
                    return None
                if tested >= target:
                    return Scored(move, tested)
                score = self.upper_bounds[move] = tested
            if score > highest.score:
                highest = Scored(move, score)
        return highest

    def _promote(self, scored: Scored) -> None:
        self.best_move, self.lower = scored
        self._put_first(scored.move)

    def _put_first(self, move: int) -> None:
        self.open_moves.remove(move)
        self.open_moves.insert(0, move)

    def _find_line(self) -> None:
        """Follow moves that keep the score. The table knows most of them; the line ends where more is too costly."""
        solver, (move, score) = self.pool.main_thread, self.ranking[-1]
        solver.begin(self.pool.budget, max(FEWEST_NODES_FOR_LINE, SHARE_OF_NODES_FOR_LINE * self.pool.nodes))
        game, viewer = solver.game, self.game.player()
        line = [move]
        game.play(move)
        while not game.is_over() and len(line) < min(game.horizon, self.pool.budget.max_depth) - 1:
            target = score if game.player() == viewer else -score
            tested = None
            for move in solver.moves_worth_solving():
                if (tested := solver.test_move(move, target, len(line))) is None or tested >= target:
                    break
            if tested is None or tested < target:
                break
            line.append(move)
            game.play(move)
        for _ in line:
            game.undo()
        self.lines[line[0]] = line[1:]
