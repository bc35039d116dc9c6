"""Draws histories that fit a player's observations, where they are too many to list.

Rejection cannot find a deal of 52 cards that fits 30 plays. So the first history comes from min-conflicts repair, and
the later ones from a Metropolis chain over those that fit, which in the long run draws each by its probability.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.domains.described.hidden.choices import choice_tables

if TYPE_CHECKING:
    from engine.games.domains.described.hidden.proposals import Proposals
    from engine.games.domains.described.hidden.replay import CONFLICTS_PER_PLY, SUSPECTS, UNDECIDED, Replay
    from engine.memory import Block
    from engine.native import log, memcmp, memcpy, memset
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.described.hidden.proposals import Proposals
    from cython.cimports.engine.games.domains.described.hidden.replay import (
        CONFLICTS_PER_PLY,
        SUSPECTS,
        UNDECIDED,
        Replay,
    )
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import log, memcmp, memcpy, memset
    from cython.cimports.engine.rng import Random

STEPS_PER_WORLD = cython.declare(cython.const[cython.int], 4)
TEMPERATURE = cython.declare(cython.const[cython.double], 0.25)  # Repair accepts one more conflict once in 55 times.
# Replays without progress for each choice, before a new start.
PATIENCE = cython.declare(cython.const[cython.int], 100)
MIXING_PER_REPAIR = cython.declare(cython.const[cython.int], 8)
NO_LIMIT = cython.declare(cython.const[cython.int], 1 << 30)


@cython.final
@cython.cclass
class HistorySampler:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.budget, self.length = replay, replay.budget, replay.length
        self.proposals = Proposals(choice_tables(replay.game.rules, replay.observations))
        self.block = Block(self.budget)
        self.history = cython.cast(
            cython.p_int, self.block.require(4 * (4 + CONFLICTS_PER_PLY + SUSPECTS) * (self.length + 1))
        )
        self.draft, self.trial = self.history + self.length, self.history + 2 * self.length
        self.conflicts = self.history + 3 * self.length
        self.suspects = self.conflicts + CONFLICTS_PER_PLY * (self.length + 1)
        self.in_conflict = cython.cast(cython.p_uchar, self.suspects + SUSPECTS * self.length)
        self.found, self.log_weight = False, 0.0
        self.replays = self.repair_cost = self.restart_at = 0

    def advance(self, rng: Random) -> cython.bint:
        """Move on to the next history, and say whether it is a new one. If the budget ends first, none is `found`.

        Small changes may not join all the histories that fit, so now and then the chain starts afresh.
        """
        if self.found and self.replays < self.restart_at:
            return self.mix(STEPS_PER_WORLD, rng)
        before: cython.longlong = self.replays
        repaired = self.repair(4 * self.repair_cost + 100 if self.found else NO_LIMIT, rng)
        if not self.found:
            self.repair_cost, self.found = self.replays - before, repaired
        if repaired:
            self.mix(self.proposals.count, rng)  # Repair does not draw by probability.
        self.restart_at = self.replays + MIXING_PER_REPAIR * (self.replays - before) + 16 * self.proposals.count
        return repaired

    def mix(self, steps: cython.int, rng: Random) -> cython.bint:
        moved: cython.bint = False
        for _ in range(steps):
            memcpy(self.trial, self.history, 4 * self.length)
            self.proposals.change_blindly(self.trial, rng)
            self.replays += 1
            if memcmp(self.trial, self.history, 4 * self.length) == 0 or not self.budget.alive():
                continue
            if self.replay.count_conflicts(self.trial, 0, False, rng) or self.replay.count_conflicts(
                self.trial, 0, True, rng
            ):
                continue
            if self.log_weight + log(1 - rng.uniform()) <= self.replay.log_weight and self.budget.alive():
                memcpy(self.history, self.trial, 4 * self.length)
                self.log_weight, moved = self.replay.log_weight, True
        return moved

    def repair(self, most_replays: cython.longlong, rng: Random) -> cython.bint:
        """Look for a history that fits, from random hidden moves. Replays are quick until that proves not enough."""
        last: cython.longlong = self.replays + most_replays
        thorough: cython.bint = False
        count: cython.int = 0
        fewest: cython.int = 0
        give_up_at: cython.longlong = 0
        index: cython.int
        while self.replays < last and self.budget.alive():
            if self.replays >= give_up_at:
                for index in range(self.length):
                    self.trial[index] = (
                        UNDECIDED if self.replay.plies[index].count > 1 else self.replay.plies[index].first
                    )
                allowed: cython.int = NO_LIMIT
                fewest = NO_LIMIT
            else:
                memcpy(self.trial, self.draft, 4 * self.length)
                ply = self.conflicts[rng.below(count)]
                kind = rng.below(4)
                if kind == 0 and self.replay.plies[ply].count > 1:
                    self.trial[ply] = UNDECIDED
                elif kind == 1 and self.replay.plies[ply].count > 1:
                    self.proposals.swap_at(self.trial, ply, rng)
                elif kind == 3 or not self.proposals.follow_clue(
                    self.trial, ply, self.suspects + SUSPECTS * ply, self.in_conflict, rng
                ):
                    self.proposals.change_blindly(self.trial, rng)
                allowed = count + cython.cast(cython.int, -TEMPERATURE * log(1 - rng.uniform()))
            found = self.try_trial(allowed, thorough, rng)
            if found == 0 and not thorough:
                thorough, allowed, fewest = True, NO_LIMIT, NO_LIMIT
                found = self.try_trial(allowed, thorough, rng)
            if found == 0 and self.budget.alive():
                memcpy(self.history, self.trial, 4 * self.length)
                self.log_weight = self.replay.log_weight
                return True
            if found <= allowed:
                count = found
                self.keep_trial(count)
                if count < fewest:
                    fewest, give_up_at = count, self.replays + PATIENCE * self.proposals.count
        return False

    def try_trial(self, most: cython.int, thorough: cython.bint, rng: Random) -> cython.int:
        self.replays += 1
        count = self.replay.count_conflicts(self.trial, most, thorough, rng)
        index: cython.int
        for index in range(self.length):  # A replay that stopped early has not drawn them all.
            self.trial[index] = self.replay.plies[index].first if self.trial[index] == UNDECIDED else self.trial[index]
        return count

    def keep_trial(self, count: cython.int) -> cython.void:
        memcpy(self.draft, self.trial, 4 * self.length)
        memcpy(self.conflicts, self.replay.conflicts, 4 * count)
        memcpy(self.suspects, self.replay.suspects, 4 * SUSPECTS * self.length)
        memset(self.in_conflict, 0, self.length)
        index: cython.int
        for index in range(count):
            self.in_conflict[self.conflicts[index]] = True
