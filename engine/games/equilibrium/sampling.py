"""Monte Carlo CFR, for a tree too large to walk (Lanctot, Waugh, Zinkevich and Bowling, 2009), with linear weights.

Chance and the other players are sampled. External sampling tries all the traverser's own moves; where those multiply
too fast, outcome sampling tries one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.games.equilibrium.regrets import EMPTY_SEQUENCE, NO_ROOM, RegretTable, match_regrets
    from engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from engine.games.information import InformationSet
    from engine.memory import Block
    from engine.native import memcpy
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.games.equilibrium.regrets import EMPTY_SEQUENCE, NO_ROOM, RegretTable, match_regrets
    from cython.cimports.engine.games.game import CHANCE, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.rng import Random

EXPLORATION = cython.declare(cython.const[cython.double], 0.6)  # The share of uniform moves in outcome sampling.
LEAST_PROBABILITY = cython.declare(cython.const[cython.double], 1e-100)  # Keeps the importance weights finite.
NODES_PER_CLOCK_READ = cython.declare(cython.const[cython.int], 256)

# One move of a node on the path.
Branch: Any = cython.struct(move=cython.int, probability=cython.double, value=cython.double)


@cython.final
@cython.cclass
class MonteCarloCfr:
    """An information set for which the table has no room is played uniformly, and learns nothing."""

    game: Game
    observer: InformationSet
    budget: Budget
    rng: Random
    table: RegretTable
    external: cython.bint
    traverser: cython.int
    weight: cython.double  # Of this iteration.
    nodes: cython.longlong
    stack: Block
    scratch: Block

    def __init__(self, opening: GameState, budget: Budget, rng: Random, table: RegretTable, external: bool) -> None:
        self.game, self.observer, self.budget, self.table = opening.game, opening.information_set, budget, table
        self.rng, self.external, self.stack, self.scratch = rng, external, Block(budget), Block(budget)
        self.scratch.require(self.game.max_moves * cython.sizeof(cython.double))

    def run(self, until: cython.longlong) -> None:
        """Iterate until the budget's count of nodes, which here are iterations, reaches `until`."""
        player: cython.int
        with cython.nogil:
            while self.budget.nodes < until and self.budget.spend():
                self.weight = self.budget.nodes
                for player in range(self.game.players):
                    self.traverser = player
                    self.traverse(self.observer.seen, 1, 1, 0, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def traverse(
        self, seen: cython.p_ulonglong, reach: cython.double, sampled: cython.double, depth: cython.int, top: cython.int
    ) -> cython.double:
        """Estimate the traverser's payoff, who comes here with probability `reach`, and was made to with `sampled`."""
        player = self.game.player()
        if player == OVER:
            return self.game.payoff(self.traverser)
        self.nodes += 1
        if depth + 1 >= self.game.horizon or (self.nodes % NODES_PER_CLOCK_READ == 0 and not self.budget.alive()):
            return 0
        if player == CHANCE:
            return self.after(self.game.random_outcome(self.rng), seen, reach, sampled, depth, top)
        count = self.game.moves(self.game.scratch_moves)
        if not self.stack.make_room((top + count) * cython.sizeof(Branch)):
            self.budget.end(OUT_OF_MEMORY)
            return 0
        first = self.table.find(seen[player], count, player, EMPTY_SEQUENCE)
        self.push_branches(first, count, top)
        index: cython.int
        if first != NO_ROOM and (player != self.traverser or self.game.players == 1):
            # Others' moves are sampled as they are played, so a visit stands for the player's own reach.
            weight: cython.double = self.weight / sampled * (reach if player == self.traverser else 1.0)
            for index in range(count):
                slot = self.table.slots + first + index
                slot.average += weight * self.branch(top + index).probability
        if player != self.traverser:
            return self.after(self.branch(top + self.draw(count, top, 0)).move, seen, reach, sampled, depth, top)

        chosen: cython.int = -1 if self.external else self.draw(count, top, EXPLORATION)
        expected: cython.double = 0
        for index in range(count):
            if (self.external or index == chosen) and not self.budget.ended():
                move, probability = self.branch(top + index).move, self.branch(top + index).probability
                odds: cython.double = 1.0 if self.external else EXPLORATION / count + (1 - EXPLORATION) * probability
                later: cython.double = max(sampled * odds, LEAST_PROBABILITY)
                value = self.after(move, seen, reach * probability, later, depth, top + count)
                self.branch(top + index).value = value / odds
                expected += probability * value / odds
                if first != NO_ROOM and not self.budget.ended():
                    slot = self.table.slots + first + index
                    slot.samples += self.weight
                    slot.value += (value - slot.value) * self.weight / slot.samples
        if first != NO_ROOM and not self.budget.ended():
            for index in range(count):
                regret: cython.double = self.branch(top + index).value - expected
                slot = self.table.slots + first + index
                slot.regret += self.weight * regret / sampled
        return expected

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def after(
        self,
        move: cython.int,
        seen: cython.p_ulonglong,
        reach: cython.double,
        sampled: cython.double,
        depth: cython.int,
        top: cython.int,
    ) -> cython.double:
        own_seen = cython.declare(cython.ulonglong[MAX_PLAYERS])
        memcpy(own_seen, seen, cython.sizeof(own_seen))
        self.observer.play_observed(move, own_seen)
        value = self.traverse(own_seen, reach, sampled, depth + 1, top)
        self.game.undo()
        return value

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def branch(self, place: cython.int) -> cython.pointer[Branch]:
        """The stack moves when it grows, so no pointer into it is kept across a move."""
        return cython.cast(cython.pointer[Branch], self.stack.data) + place

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def push_branches(self, first: cython.int, count: cython.int, top: cython.int) -> cython.void:
        policy = cython.cast(cython.p_double, self.scratch.data)
        if first != NO_ROOM:
            match_regrets(self.table.slots + first, count, policy)
        index: cython.int
        for index in range(count):
            branch = self.branch(top + index)
            branch.move, branch.value = self.game.scratch_moves[index], 0
            branch.probability = 1.0 / count if first == NO_ROOM else policy[index]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw(self, count: cython.int, top: cython.int, exploration: cython.double) -> cython.int:
        left = self.rng.uniform()
        index: cython.int
        for index in range(count - 1):
            left -= exploration / count + (1 - exploration) * self.branch(top + index).probability
            if left < 0:
                return index
        return count - 1

    # Judging the average strategy

    def estimate_value(self, games: cython.int, rng: Random) -> float:
        """Return player 0's mean payoff in some games under the average strategy."""
        seen = cython.declare(cython.ulonglong[MAX_PLAYERS])
        total: cython.double = 0
        for _ in range(games):
            memcpy(seen, self.observer.seen, cython.sizeof(seen))
            plies: cython.int = 0
            while self.game.player() != OVER and plies + 1 < self.game.horizon:
                self.observer.play_observed(self.average_move(seen, rng), seen)
                plies += 1
            total += self.game.payoff(0) if self.game.player() == OVER else 0
            for _ in range(plies):
                self.game.undo()
        return float(total / games)

    @cython.cfunc
    def average_move(self, seen: cython.p_ulonglong, rng: Random) -> cython.int:
        if self.game.player() == CHANCE:
            return self.game.random_outcome(rng)
        count = self.game.moves(self.game.scratch_moves)
        number: cython.int = self.table.place_of(seen[self.game.player()])[0]
        chosen: cython.int = rng.below(count)
        total: cython.double = 0
        index: cython.int
        for index in range(min(count, self.table.decisions[number - 1].count) if number else 0):
            weight = self.table.slots[self.table.decisions[number - 1].first + index].average
            total += weight
            chosen = index if rng.uniform() * total < weight else chosen
        return self.game.scratch_moves[chosen]
