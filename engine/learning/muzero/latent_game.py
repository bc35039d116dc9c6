"""The game as a model imagines it, behind the Game interface, so that the one Monte Carlo tree can plan in it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.learning.muzero.model import LARGEST_UNIT, MuZeroModel

if TYPE_CHECKING:
    from engine.games.features import Features
    from engine.games.game import OVER, Game
    from engine.games.mcts.leaf_evaluator import LeafEvaluator, softmax
    from engine.learning.mlp.network import Network
    from engine.learning.mlp.vectors import dot, sum_rows
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, scramble

    STATE: cython.int
    DYNAMICS: cython.int
    MOST_SLOTS_LISTED: cython.int
    LatentState: Any
else:
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator, softmax
    from cython.cimports.engine.learning.mlp.network import Network
    from cython.cimports.engine.learning.mlp.vectors import dot, sum_rows
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, scramble

HORIZON = cython.declare(cython.const[cython.int], 64)  # The dynamics are trained on far shorter lines.
CACHED_STATES = cython.declare(cython.const[cython.int], 1024)


@cython.final
@cython.cclass
class LatentGame(Game):
    """The root has the real game's moves. Below it a move is a slot, and the rules are asked nothing."""

    if TYPE_CHECKING:
        every_unit: Any
        zeros: Any
        rows: Any
        scales: Any
        hidden: Any

    def __init__(self, features: Features, model: MuZeroModel) -> None:
        real: Game = features.game
        super().__init__(
            max_moves=max(real.max_moves, MOST_SLOTS_LISTED),
            players=real.players,
            horizon=HORIZON,
            zero_sum=real.zero_sum,
        )
        self.features, self.network, self.largest_unit = features, Network(model), LARGEST_UNIT
        self.dynamics, self.action = model.weights["dynamics"], model.weights["action"]
        self.next, self.next_bias = model.weights["next"], model.weights["next_bias"]
        self.turn, self.turn_bias = model.weights["turn"], model.weights["turn_bias"]
        self.representation, self.first, self.skip = model.state_table, model.weights["first"], model.weights["skip"]
        self.every_unit = list(range(STATE))
        self.block = Block()
        self.block.require((HORIZON + 1 + CACHED_STATES) * cython.sizeof(LatentState))
        self.root = cython.cast(cython.pointer[LatentState], self.block.data)
        self.cache = self.root + HORIZON + 1
        self.observe()

    def observe(self) -> cython.void:
        """The representation: make the real game's position the root."""
        self.now = self.root
        table = cython.address(self.representation[0, 0])
        self.network.sum_inputs(self.features, table, self.zeros, self.root.units, STATE)
        self.root.key, self.root.seat = scramble(self.root.key + 1), self.features.viewpoint()
        self.network.evaluate(self.features, self.root.payoffs)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return OVER if self.now.is_over else self.now.seat

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        if self.now == self.root:
            return self.features.game.moves(out)
        memcpy(out, self.now.slots, self.now.count * cython.sizeof(cython.int))
        return self.now.count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        """Every descent goes down the same few lines, so states are kept by the moves that led to them."""
        slot: cython.int = self.features.slot(move) if self.now == self.root else move
        key: cython.ulonglong = scramble(scramble(self.now.key) + slot)
        cached = self.cache + key % CACHED_STATES
        if cached.key != key:
            self.imagine(self.now, slot, cached)
            cached.key = key
        self.now += 1
        self.now[0] = cached[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.now -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return self.now.payoffs[player]

    def imagine(
        self, before: cython.pointer[LatentState], slot: cython.int, after: cython.pointer[LatentState]
    ) -> cython.void:
        """The dynamics: a linear map of the state, plus what a hidden layer makes of the state and the move."""
        action = cython.address(self.action[slot, 0])
        self.dense(before.units, cython.address(self.dynamics[0, 0]), action, self.hidden, DYNAMICS)
        self.dense(before.units, cython.address(self.skip[0, 0]), cython.address(self.next_bias[0]), after.units, STATE)
        active: cython.int = 0
        unit: cython.int
        for unit in range(DYNAMICS):
            self.rows[active], self.scales[active] = unit, self.hidden[unit]
            active += self.hidden[unit] > 0
        sum_rows(after.units, after.units, cython.address(self.next[0, 0]), self.rows, self.scales, active, STATE)
        for unit in range(STATE):
            after.units[unit] = min(max(-self.largest_unit, after.units[unit]), self.largest_unit)
        self.predict(before, after)

    def predict(self, before: cython.pointer[LatentState], state: cython.pointer[LatentState]) -> cython.void:
        """The prediction: how the turn passed, the payoffs and the policy."""
        bias, width = cython.address(self.network.first_bias[0]), self.network.first_width
        self.dense(state.units, cython.address(self.first[0, 0]), bias, self.network.first_units, width)
        self.network.upper_layers()
        passed: cython.int = 0
        highest: cython.float = -INFINITY
        index: cython.int
        for index in range(self.players + 1):
            logit = dot(self.network.second_units, cython.address(self.turn[index, 0]), self.network.second_width)
            if logit + self.turn_bias[index] > highest:
                passed, highest = index, logit + self.turn_bias[index]
        state.is_over = passed == self.players
        state.seat = (before.seat + (1 if state.is_over else passed)) % self.players
        self.network.write_payoffs(state.seat, self.players, state.payoffs)
        self.list_likeliest(state)

    def dense(
        self,
        state: cython.p_float,
        table: cython.p_const_float,
        bias: cython.p_const_float,
        out: cython.p_float,
        width: cython.int,
    ) -> cython.void:
        sum_rows(out, bias, table, self.every_unit, state, STATE, width)

    def list_likeliest(self, state: cython.pointer[LatentState]) -> cython.void:
        """Nothing says which slots are legal, but the policy has learnt to give the others no weight."""
        state.count = 0
        slot: cython.int
        for slot in range(self.network.policy.shape[0]):
            logit: cython.float = self.network.logit(slot)
            if state.count == MOST_SLOTS_LISTED and logit <= state.logits[state.count - 1]:
                continue
            state.count = min(state.count + 1, MOST_SLOTS_LISTED)
            place: cython.int = state.count - 1
            while place and state.logits[place - 1] < logit:
                state.slots[place], state.logits[place] = state.slots[place - 1], state.logits[place - 1]
                place -= 1
            state.slots[place], state.logits[place] = slot, logit


@cython.final
@cython.cclass
class LatentEvaluator(LeafEvaluator):
    """Its `game` is the imagined one, so that is what a tree policy plays on."""

    latent: LatentGame

    def __init__(self, features: Features, model: MuZeroModel) -> None:
        self.latent = LatentGame(features, model)
        super().__init__(self.latent)

    def imagines_game(self) -> bool:
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        memcpy(payoffs, self.latent.now.payoffs, cython.sizeof(self.latent.now.payoffs))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        index: cython.int
        if self.latent.now == self.latent.root:
            self.latent.network.evaluate(self.latent.features, self.latent.root.payoffs)  # It may have imagined since.
        for index in range(count):
            if self.latent.now == self.latent.root:
                out[index] = self.latent.network.logit(self.latent.features.slot(moves[index]))
            else:
                out[index] = self.latent.now.logits[index]
        softmax(out, count)
