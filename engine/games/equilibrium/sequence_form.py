"""Discounted CFR over a whole game tree (Brown and Sandholm, 2019), which is held in sequence form.

With perfect recall, a leaf's probability is chance's part times one number for each player: how likely that player is
to make their last move on the way to it. So the tree is walked once, and only its leaves are kept. An iteration is then
one pass over the leaves and two over the information sets, for each player in turn (von Stengel, 1996).
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.equilibrium import regrets
from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.equilibrium.regrets import EMPTY_SEQUENCE, NO_ROOM, RegretTable, match_regrets
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from engine.games.information import InformationSet
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, memset, sqrt
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.equilibrium.regrets import EMPTY_SEQUENCE, NO_ROOM, RegretTable, match_regrets
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, memset, sqrt

NODES_PER_CLOCK_READ = cython.declare(cython.const[cython.int], 256)


@cython.final
@cython.cclass
class SequenceForm:
    """A sequence is a slot of the table. Each leaf has a row of `sequences`, one for each player, and a row of
    `weights`: the players' payoffs and then 1, all times chance's probability.
    """

    game: Game
    observer: InformationSet
    budget: Budget
    table: RegretTable
    players: cython.int
    nodes: cython.longlong
    most_nodes: cython.longlong
    leaves: cython.longlong
    sequences: Block
    weights: Block
    move_stack: Block
    work: Block
    policy: cython.p_double  # The current strategy.
    reach: cython.p_double  # The product of a player's own probabilities up to and including each move.
    average_policy: cython.p_double
    average_reach: cython.p_double
    utility: cython.p_double  # The counterfactual value of each move.

    def __init__(self, opening: GameState, budget: Budget, table: RegretTable) -> None:
        self.game, self.observer, self.budget, self.table = opening.game, opening.information_set, budget, table
        self.players, self.nodes, self.leaves = self.game.players, 0, 0
        self.sequences, self.weights, self.move_stack, self.work = (Block(budget) for _ in range(4))

    def build(self, most_nodes: int) -> bool:
        """Walk the tree. Return false if it has more nodes than that, or if the memory or the budget ends first."""
        self.most_nodes = most_nodes
        last = cython.declare(cython.int[MAX_PLAYERS])
        memset(last, 0, cython.sizeof(last))
        with cython.nogil:
            whole = self.walk(self.observer.seen, last, 1, 0, 0)
        count: cython.size_t = self.table.slot_count
        if not whole or self.budget.ended() or not self.work.grow(5 * count * cython.sizeof(cython.double)):
            return False
        if self.budget.bytes_left() < count * regrets.COPY_BYTES_PER_SLOT:
            return False
        self.policy = cython.cast(cython.p_double, self.work.data)
        self.reach, self.average_reach = self.policy + count, self.policy + 2 * count
        self.average_policy, self.utility = self.policy + 3 * count, self.policy + 4 * count
        self.reach[EMPTY_SEQUENCE] = self.average_reach[EMPTY_SEQUENCE] = 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def walk(
        self, seen: cython.p_ulonglong, last: cython.p_int, chance: cython.double, depth: cython.int, top: cython.int
    ) -> cython.bint:
        """`seen` and `last` are each player's observations and latest sequence. The moves go on the stack at `top`."""
        self.nodes += 1
        if self.nodes > self.most_nodes or (self.nodes % NODES_PER_CLOCK_READ == 0 and not self.budget.alive()):
            return False
        player = self.game.player()
        if player == OVER:
            return self.add_leaf(last, chance)
        room: cython.size_t = (top + self.game.max_moves) * cython.sizeof(cython.int)
        if depth + 1 >= self.game.horizon or not self.move_stack.make_room(room):
            return False
        count = self.game.moves(cython.cast(cython.p_int, self.move_stack.data) + top)
        own_last = cython.declare(cython.int[MAX_PLAYERS])
        own_seen = cython.declare(cython.ulonglong[MAX_PLAYERS])
        memcpy(own_last, last, cython.sizeof(own_last))
        first: cython.int = 0 if player == CHANCE else self.table.find(seen[player], count, player, last[player])
        going: cython.bint = first != NO_ROOM
        index: cython.int = 0
        while going and index < count:
            move: cython.int = cython.cast(cython.p_int, self.move_stack.data)[top + index]
            probability: cython.double = self.game.probability(move) if player == CHANCE else 1
            if player != CHANCE:
                own_last[player] = first + index
            memcpy(own_seen, seen, cython.sizeof(own_seen))
            self.observer.play_observed(move, own_seen)
            going = self.walk(own_seen, own_last, chance * probability, depth + 1, top + count)
            self.game.undo()
            index += 1
        return going

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_leaf(self, last: cython.p_int, chance: cython.double) -> cython.bint:
        row: cython.size_t = self.players * cython.sizeof(cython.int)
        if not (
            self.sequences.make_room((self.leaves + 1) * row)
            and self.weights.make_room((self.leaves + 1) * (self.players + 1) * cython.sizeof(cython.double))
        ):
            return False
        memcpy(cython.cast(cython.p_char, self.sequences.data) + self.leaves * row, last, row)
        weights = cython.cast(cython.p_double, self.weights.data) + self.leaves * (self.players + 1)
        player: cython.int
        for player in range(self.players):
            weights[player] = chance * self.game.payoff(player)
        weights[self.players] = chance
        self.leaves += 1
        return True

    # Iterating

    def run(self, until: cython.longlong) -> None:
        """Iterate until the budget's count of nodes, which here are iterations, reaches `until`."""
        player: cython.int
        with cython.nogil:
            for player in range(self.players):
                self.update_strategy(player, self.budget.nodes == 0)  # So that the average comes to every move.
            while self.budget.nodes < until and self.budget.spend():
                iteration: cython.double = self.budget.nodes
                growth: cython.double = iteration * sqrt(iteration)
                for player in range(self.players):
                    self.gather(player, player, self.reach)
                    self.update_regrets(player, growth / (growth + 1))
                    self.update_strategy(player, iteration * iteration)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gather(self, player: cython.int, column: cython.int, reach: cython.p_double) -> cython.void:
        """Set the utility of each of a player's sequences to the sum over its leaves of one column of `weights`."""
        memset(self.utility, 0, self.table.slot_count * cython.sizeof(cython.double))
        sequences = cython.cast(cython.p_int, self.sequences.data)
        weights = cython.cast(cython.p_double, self.weights.data) + column
        utility, players = self.utility, self.players
        leaf: cython.longlong
        other: cython.int
        if players == 2:
            for leaf in range(self.leaves):
                utility[sequences[2 * leaf + player]] += weights[3 * leaf] * reach[sequences[2 * leaf + 1 - player]]
            return
        for leaf in range(self.leaves):
            weight = weights[leaf * (players + 1)]
            for other in range(players):
                weight *= 1.0 if other == player else reach[sequences[leaf * players + other]]
            utility[sequences[leaf * players + player]] += weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update_regrets(self, player: cython.int, positive_discount: cython.double) -> cython.void:
        """The discounts are the paper's: exponent 1.5 for positive regrets, 0 for negative ones, 2 for the average."""
        number: cython.int
        slot: cython.int
        for number in range(self.table.decision_count - 1, -1, -1):
            decision = self.table.decisions + number
            if decision.player != player:
                continue
            value: cython.double = 0
            for slot in range(decision.first, decision.first + decision.count):
                value += self.policy[slot] * self.utility[slot]
            self.utility[decision.parent] += value
            for slot in range(decision.first, decision.first + decision.count):
                regret: cython.double = self.table.slots[slot].regret + self.utility[slot] - value
                # Halving for ever would reach the subnormal numbers, which are very slow.
                self.table.slots[slot].regret = regret * (positive_discount if regret > 0 else 0.5 * (regret < -1e-200))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update_strategy(self, player: cython.int, weight: cython.double) -> cython.void:
        slots = self.table.slots
        number: cython.int
        slot: cython.int
        for number in range(self.table.decision_count):
            decision = self.table.decisions + number
            if decision.player == player:
                match_regrets(slots + decision.first, decision.count, self.policy + decision.first)
                for slot in range(decision.first, decision.first + decision.count):
                    self.reach[slot] = self.reach[decision.parent] * self.policy[slot]
                    slots[slot].average += weight * self.reach[slot]

    # Judging the average strategy

    def assess(self) -> tuple[float, float]:
        """Return player 0's expected payoff and the exploitability, and set the value of every move."""
        self.follow_average()
        values = [self.value_moves(player) for player in range(self.players)]
        gains = [self.best_response(player) - value for player, value in enumerate(values)]
        return values[0], max(0.0, sum(gains) / self.players)

    @cython.cfunc
    def follow_average(self) -> cython.void:
        number: cython.int
        slot: cython.int
        for number in range(self.table.decision_count):
            decision = self.table.decisions + number
            total: cython.double = 0
            for slot in range(decision.first, decision.first + decision.count):
                total += self.table.slots[slot].average
            for slot in range(decision.first, decision.first + decision.count):
                self.average_policy[slot] = self.table.slots[slot].average / total if total else 1.0 / decision.count
                self.average_reach[slot] = self.average_reach[decision.parent] * self.average_policy[slot]

    @cython.cfunc
    def back_up(self, player: cython.int, best: cython.bint) -> cython.double:
        """Add to each utility what follows it, under the average strategy or the `best` moves. Return the root's."""
        number: cython.int
        slot: cython.int
        for number in range(self.table.decision_count - 1, -1, -1):
            decision = self.table.decisions + number
            if decision.player == player:
                value: cython.double = -INFINITY if best else 0
                for slot in range(decision.first, decision.first + decision.count):
                    utility = self.utility[slot]
                    value = max(value, utility) if best else value + self.average_policy[slot] * utility
                self.utility[decision.parent] += value
        return self.utility[EMPTY_SEQUENCE]

    @cython.cfunc
    def best_response(self, player: cython.int) -> cython.double:
        self.gather(player, player, self.average_reach)
        return self.back_up(player, True)

    @cython.cfunc
    def value_moves(self, player: cython.int) -> cython.double:
        """A move's value is its counterfactual value over the probability that the others and chance lead to it."""
        number: cython.int
        slot: cython.int
        column: cython.int
        for column in self.players, player:
            self.gather(player, column, self.average_reach)
            self.back_up(player, False)
            for number in range(self.table.decision_count):
                decision = self.table.decisions + number
                for slot in range(decision.first, decision.first + decision.count * (decision.player == player)):
                    own = self.table.slots + slot
                    own.value = self.utility[slot] / (1.0 if column != player or own.value == 0 else own.value)
        return self.utility[EMPTY_SEQUENCE]
