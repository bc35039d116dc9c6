"""Quick games of chess self-play, from which the evaluation is learnt."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.budget import Budget
from engine.games.alphabeta.principal_variation import PrincipalVariationSearch
from engine.games.alphabeta.transpositions import TranspositionTable
from engine.games.catalog import CATALOG
from engine.games.domains.chess.evaluation.network import ListedPosition, TermNetwork
from engine.games.domains.chess.evaluation.terms import RESIGNATION, SCORE_SCALE, TERM_COUNT, Values
from engine.games.game import random_move
from engine.games.state import GameState
from engine.learning.mlp.encoding import Floats
from engine.limits import Limits
from engine.rng import Random

RANDOM_PLIES = (6, 7, 8, 9)
LONGEST_GAME = 260


@dataclass(frozen=True)
class PlayedGame:
    opening: list[int]
    moves: list[int]
    values: list[float]  # White's expected payoff before each move, by the search.
    result: float

    def quiet_positions(self, trace_decay: float) -> Iterator[tuple[ListedPosition, float]]:
        """Replay the game. Where the best move was quiet, yield the terms, and White's λ-return."""
        returns = [self.result]
        for value in reversed(self.values):
            returns.append(trace_decay * returns[-1] + (1 - trace_decay) * value)
        state = new_game()
        game: Any = state.game
        evaluation: Any = state.evaluation
        for move in self.opening:
            game.advance(move)
        for move, label in zip(self.moves, reversed(returns), strict=False):
            if game.is_quiet(move) and (position := evaluation.list_terms()):
                yield position, label
            game.advance(move)


@dataclass(frozen=True)
class Batch:
    """Positions as their movers see them. The terms are sparse rows: the mover's and the other's, for each position."""

    terms: NDArray[np.int16]
    counts: NDArray[np.int8]
    starts: NDArray[np.int32]
    phases: Floats  # The shares of the middlegame and of the endgame.
    labels: Floats

    @classmethod
    def of(cls, samples: list[tuple[ListedPosition, float]]) -> "Batch":
        lists = [side for each, _ in samples for side in (each.own, each.other)]
        pairs = np.frombuffer(b"".join(lists), np.int16).reshape(-1, 2)
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int32) // 4
        phases = np.array([(each.phase, 1 - each.phase) for each, _ in samples], np.float32)
        labels = np.array([-label if each.mover else label for each, label in samples], np.float32)
        return cls(pairs[:, 0].copy(), pairs[:, 1].astype(np.int8), starts, phases, labels)

    def inputs(self) -> Any:
        rows = self.counts.astype(np.float32), self.terms.astype(np.int32), self.starts
        return sparse.csr_array(rows, shape=(len(self.starts) - 1, TERM_COUNT))


def new_game() -> GameState:
    spec = CATALOG["chess"].spec()
    return GameState(spec.start(None), spec)


def play(term_values: Values, network: TermNetwork | None, depth: int, rng: Random) -> PlayedGame:
    state, budget = new_game(), Budget(Limits(time_ms=10**9))
    game = state.game
    state.evaluation.set_values(term_values, network)  # type: ignore[attr-defined]
    search = PrincipalVariationSearch(state, budget, TranspositionTable(budget, 1 << 19), True, True)
    opening, moves, values, score = list[int](), list[int](), list[float](), 0.0
    for _ in range(RANDOM_PLIES[rng.draw_seed() % len(RANDOM_PLIES)]):
        if not game.is_over():
            opening.append(random_move(game, rng))
            game.advance(opening[-1])
    while not game.is_over() and len(moves) < LONGEST_GAME and abs(score) < RESIGNATION:
        move, score = search.search_position(depth)
        score *= -1 if game.player() else 1
        moves.append(move)
        values.append(math.tanh(score / SCORE_SCALE))
        game.advance(move)
    if game.is_over():
        return PlayedGame(opening, moves, values, game.payoff(0))
    return PlayedGame(opening, moves, values, math.copysign(1, score) if abs(score) >= RESIGNATION else values[-1])
