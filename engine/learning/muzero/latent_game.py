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
    from engine.native import INFINITY, memcpy, scramble, tanh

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
    from cython.cimports.engine.native import INFINITY, memcpy, scramble, tanh

HORIZON = cython.declare(cython.const[cython.int], 64)  # The dynamics are trained on far shorter lines.
CACHED_STATES = cython.declare(cython.const[cython.int], 1024)


@cython.final
@cython.cclass
class LatentGame(Game):
    """The root has the real game's moves. Below it a move is a slot, and the rules are asked nothing."""

    if TYPE_CHECKING:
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
        self.block = Block()
        self.block.require((HORIZON + 1 + CACHED_STATES) * cython.sizeof(LatentState))
        self.root = cython.cast(cython.pointer[LatentState], self.block.data)
        self.cache = self.root + HORIZON + 1
        self.observe()

    def observe(self) -> cython.void:
        """The representation: make the real game's position the root."""
        self.now = self.root
        self.network.evaluate(self.features, self.root.payoffs)
        memcpy(self.root.units, self.network.second_units, cython.sizeof(self.root.units))
        self.root.key, self.root.seat = scramble(self.root.key + 1), self.features.viewpoint()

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
        """The dynamics, and then the prediction."""
        self.layer(
            before.units,
            STATE,
            cython.address(self.dynamics[0, 0]),
            cython.address(self.action[slot, 0]),
            self.hidden,
            DYNAMICS,
        )
        self.layer(
            self.hidden,
            DYNAMICS,
            cython.address(self.next[0, 0]),
            cython.address(self.next_bias[0]),
            after.units,
            STATE,
        )
        zero: cython.float = 0
        index: cython.int
        for index in range(STATE):
            after.units[index] = min(max(zero, after.units[index]), self.largest_unit)

        passed: cython.int = 0
        highest: cython.float = -INFINITY
        for index in range(self.players + 1):
            logit: cython.float = dot(after.units, cython.address(self.turn[index, 0]), STATE) + self.turn_bias[index]
            if logit > highest:
                passed, highest = index, logit
        after.is_over = passed == self.players
        after.seat = (before.seat + (1 if after.is_over else passed)) % self.players
        for index in range(self.network.value_count):
            total = (
                dot(after.units, cython.address(self.network.value[index, 0]), STATE) + self.network.value_bias[index]
            )
            after.payoffs[(after.seat + index) % self.players] = tanh(total)
        if self.network.value_count < self.players:
            after.payoffs[1 - after.seat] = -after.payoffs[after.seat]
        self.list_likeliest(after)

    def layer(
        self,
        inputs: cython.p_float,
        count: cython.int,
        table: cython.p_const_float,
        bias: cython.p_const_float,
        out: cython.p_float,
        width: cython.int,
    ) -> cython.void:
        """Sum the rows of the inputs that are above 0."""
        active: cython.int = 0
        unit: cython.int
        for unit in range(count):
            self.rows[active], self.scales[active] = unit, inputs[unit]
            active += inputs[unit] > 0
        sum_rows(out, bias, table, self.rows, self.scales, active, width)

    def list_likeliest(self, state: cython.pointer[LatentState]) -> cython.void:
        """Nothing says which slots are legal, but the policy has learnt to give the others no weight."""
        state.count = 0
        slot: cython.int
        for slot in range(self.network.policy.shape[0]):
            logit: cython.float = (
                dot(state.units, cython.address(self.network.policy[slot, 0]), STATE) + self.network.policy_bias[slot]
            )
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
        for index in range(count):
            if self.latent.now == self.latent.root:
                out[index] = self.latent.network.logit(self.latent.features.slot(moves[index]))
            else:
                out[index] = self.latent.now.logits[index]
        softmax(out, count)
