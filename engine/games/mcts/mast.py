"""Playouts that learn, in any game, which moves tend to do well.

Finnsson and Björnsson (2008), "Simulation-Based Approach to General Game Playing", call it the move-average sampling
technique (MAST). Decisive moves are from Teytaud and Teytaud (2010), "On the Huge Benefit of Decisive Moves in
Monte-Carlo Tree Search Algorithms".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.games.game import CHANCE, OVER
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.games.mcts.stepped_playout import SteppedPlayout
    from engine.memory import Block
    from engine.native import INFINITY, fabs, memcpy, memset
    from engine.rng import Random

    MAX_PLAYERS: cython.int
    Estimate: Any
    MoveRecord: Any
    add_sample: Any
else:
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.games.mcts.stepped_playout import SteppedPlayout
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, memcpy, memset
    from cython.cimports.engine.rng import Random

UNRECORDED = cython.declare(cython.const[cython.int], 0)  # The number of every move for which there is no room.
FEWEST_RECORDS, MOST_RECORDS = 2_048, 16_384
HASH_FACTOR = cython.declare(cython.const[cython.ulonglong], 0x9E3779B97F4A7C15)
UNLIMITED = cython.declare(cython.const[cython.int], 1 << 30)
SAMPLES = cython.declare(cython.const[cython.int], 2)
CUTOFF_PLIES = cython.declare(cython.const[cython.int], 8)  # Of players.
HALF_A_WIN = cython.declare(cython.const[cython.double], 0.07)  # So much more mobility than the mean.
HALF_A_WIN_IN_A_BLEND = cython.declare(cython.const[cython.double], 0.2)
BLEND_PLIES = cython.declare(cython.const[cython.double], 24)  # Beyond `CUTOFF_PLIES`, for mobility's full weight.
LISTING_EFFORT = cython.declare(cython.const[cython.double], 0.15)  # For each move listed.
# A mean forgets playouts older than about so many of its own.
MEMORY = cython.declare(cython.const[cython.float], 2_000)
EPSILON = cython.declare(cython.const[cython.double], 0.1)  # The share of moves that are drawn just once.
PRIOR_WEIGHT = cython.declare(cython.const[cython.float], 2)  # In playouts, of the first guess that a move pays 0.


@cython.final
@cython.cclass
class MastEvaluator(LeafEvaluator):
    """Each move of a playout is the best of a few drawn at random, by its mean payoff in the playouts so far.

    Moves may be any integers, so each is given a small number when it is first seen.
    """

    if TYPE_CHECKING:
        records: Any
        moves_offered: Any
        turns: Any
        evaluation: Any
        effort: cython.double  # Counted work: 1 for a move that is drawn, tested or played.

    def __init__(
        self, state: GameState, rng: Random, *, playout: str, decisive: bool, cutoff: str, mobility_weight: float
    ) -> None:
        """The settings are those of `mcts`. If `decisive`, a move that has won before is played wherever it wins."""
        super().__init__(state.game)
        own = state.playout(heavy=playout != "random")
        self.playout = own if isinstance(own, SteppedPlayout) else SteppedPlayout(state.game, False)
        self.rng, self.samples, self.decisive = rng, SAMPLES if playout == "mast" else 1, decisive
        self.most_plies = UNLIMITED if cutoff == "none" else CUTOFF_PLIES
        self.mobility_weight = mobility_weight
        self.counts_mobility = cutoff == "mobility" or self.mobility_weight > 0
        self.evaluation = state.evaluation if cutoff == "evaluation" else None
        self.most_records = min(max(FEWEST_RECORDS, self.game.players * self.game.max_moves), MOST_RECORDS)
        index_size: cython.int = 2 << int(self.most_records - 1).bit_length()
        integers: cython.int = index_size + self.most_records + self.game.max_moves
        self.block = Block()
        self.block.require(self.most_records * cython.sizeof(MoveRecord) + integers * cython.sizeof(cython.int))
        self.records = cython.cast(cython.pointer[MoveRecord], self.block.data)
        self.index = cython.cast(cython.p_int, self.records + self.most_records)
        self.noted = self.index + index_size
        self.moves = self.noted + self.most_records
        self.record_count, self.index_mask, self.noted_count = UNRECORDED + 1, index_size - 1, 0
        self.records[UNRECORDED].is_noted = True

    def go_on_from(self, earlier: Block) -> None:
        """Take over the records, and so the numbers, from the `block` of an earlier search of this game."""
        memcpy(self.block.data, earlier.data, self.block.size)
        place: cython.int
        for place in range(self.index_mask + 1):
            if self.index[place]:
                self.records[self.index[place]].is_noted = False
                self.record_count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        self.clear_notes()
        self.playout.begin()
        memset(self.moves_offered, 0, cython.sizeof(self.moves_offered))
        memset(self.turns, 0, cython.sizeof(self.turns))
        last: cython.int = UNRECORDED
        plies: cython.int = 0
        player: cython.int = self.playout.player()
        while player != OVER and plies < self.most_plies:
            counts_moves: cython.bint = self.counts_mobility and plies < CUTOFF_PLIES
            move: cython.int = self.playout.draw(self.rng) if player == CHANCE else self.choose(player, counts_moves)
            last = UNRECORDED if player == CHANCE else self.number_of(player, move)
            self.note(last)
            self.playout.play(move)
            plies += player != CHANCE
            player = self.playout.player()
        self.effort += plies
        if player != OVER and self.counts_mobility:
            self.score_mobility(payoffs, HALF_A_WIN)
        elif player != OVER:
            self.evaluation.expected_payoffs(payoffs)
        self.playout.finish()
        record = self.records + last
        if player == OVER:
            memcpy(payoffs, self.playout.payoffs, cython.sizeof(self.playout.payoffs))
            record.has_won |= payoffs[record.player] > 0
        if self.mobility_weight and plies > CUTOFF_PLIES:
            self.blend_with_mobility(payoffs, plies)
        index: cython.int
        for index in range(self.noted_count):
            record = self.records + self.noted[index]
            add_sample(cython.address(record.estimate), payoffs[record.player], MEMORY)

    def score_mobility(self, payoffs: cython.p_double, half_a_win: cython.double) -> cython.void:
        """Favour a player who had more moves to choose from than the mean, as in Clune (2007), "Heuristic Evaluation
        Functions for General Game Playing"."""
        total: cython.double = 0
        movers: cython.int = 0
        player: cython.int
        for player in range(self.game.players):
            payoffs[player] = self.moves_offered[player] / max(1, self.turns[player])
            total += payoffs[player]
            movers += self.turns[player] > 0
        for player in range(self.game.players):
            lead: cython.double = payoffs[player] * movers / total - 1 if self.turns[player] else 0
            payoffs[player] = self.game.largest_payoff * lead / (fabs(lead) + half_a_win)

    def blend_with_mobility(self, payoffs: cython.p_double, plies: cython.int) -> cython.void:
        """The result of a long playout is mostly luck, and mobility is blind to what lies far ahead. Mix the two."""
        by_mobility = cython.declare(cython.double[MAX_PLAYERS])
        self.score_mobility(by_mobility, HALF_A_WIN_IN_A_BLEND)
        share: cython.double = self.mobility_weight * min(1.0, (plies - CUTOFF_PLIES) / BLEND_PLIES)
        player: cython.int
        for player in range(self.game.players):
            payoffs[player] += share * (by_mobility[player] - payoffs[player])

    def choose(self, player: cython.int, counts_moves: cython.bint) -> cython.int:
        count: cython.int = self.playout.moves(self.moves) if self.decisive or counts_moves else 0
        if counts_moves:
            self.moves_offered[player] += count
            self.turns[player] += 1
        self.effort += LISTING_EFFORT * count
        index: cython.int
        for index in range(count if self.decisive else 0):
            if self.records[self.number_of(player, self.moves[index])].has_won:
                self.effort += 1
                if self.playout.wins(self.moves[index]):
                    return self.moves[index]
        best: cython.int = 0
        best_mean: cython.float = -INFINITY
        for _ in range(1 if self.samples == 1 or self.rng.uniform() < EPSILON else self.samples):
            move: cython.int = self.moves[self.rng.below(count)] if count else self.playout.draw(self.rng)
            self.effort += count == 0
            mean: cython.float = self.records[self.number_of(player, move)].estimate.mean if self.samples > 1 else 0
            best = move if mean > best_mean else best
            best_mean = max(mean, best_mean)
        return best

    def number_of(self, player: cython.int, move: cython.int) -> cython.int:
        """Return where a player's move is in `records`."""
        place: cython.int = ((cython.cast(cython.ulonglong, move) << 3 | player) * HASH_FACTOR >> 40) & self.index_mask
        while self.index[place]:
            record = self.records + self.index[place]
            if record.move == move and record.player == player:
                return self.index[place]
            place = (place + 1) & self.index_mask
        if self.record_count == self.most_records:
            return UNRECORDED
        record = self.records + self.record_count
        record.move, record.player, record.estimate.weight = move, player, PRIOR_WEIGHT
        self.index[place] = self.record_count
        self.record_count += 1
        return self.index[place]

    def note(self, number: cython.int) -> cython.void:
        record = self.records + number
        self.noted[self.noted_count] = number
        self.noted_count += not record.is_noted
        record.is_noted = True

    def clear_notes(self) -> cython.void:
        index: cython.int
        for index in range(self.noted_count):
            self.records[self.noted[index]].is_noted = False
        self.noted_count = 0
