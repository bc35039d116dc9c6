"""Plays random games to show an author what the rules do: where they fault, what is never used, and who wins."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Fault, Place
from engine.games.domains.described.game import DescribedGame
from engine.games.domains.described.notation import DescribedNotation
from engine.games.domains.described.program import compile_audit
from engine.games.game import random_move
from engine.rng import Random


@dataclass
class Audit:
    games: int = 0
    faults: dict[Place, Fault] = field(default_factory=dict)  # For each field, the one with the fewest moves.
    lengths: list[int] = field(default_factory=list)
    wins: Counter[int | None] = field(default_factory=Counter)  # None stands for no single best payoff.
    totals: Counter[int] = field(default_factory=Counter)  # Of each player's payoffs.
    endings: Counter[str] = field(default_factory=Counter)  # By their fields: `end/0`, `max_plies`, `no_moves`.
    never_legal: list[str] = field(default_factory=list)
    never_reached: list[str] = field(default_factory=list)


class Auditor:
    """It also tries what a request could ask of each position: the invariant, evaluation, weights and spellings."""

    def __init__(self, start: DescribedGame, seed: int) -> None:
        self.start, self.rules, self.rng = start, start.rules, Random(seed)
        self.code = compile_audit(self.rules)
        self.audit = Audit()
        self.unseen: dict[str, Any] = {action.name: action for action in self.rules.actions + self.rules.chance}

    def run(self, games: int, seconds: float) -> Audit:
        """Play so many games, or fewer if the time runs out."""
        audit, deadline = self.audit, time.monotonic() + seconds
        while audit.games < games and (not audit.games or time.monotonic() < deadline):
            audit.games += 1
            try:
                self._play_one(deadline + seconds)
            except Fault as fault:
                known = audit.faults.setdefault(place := fault.findings[0][0], fault)
                if len(fault.reproduction["moves"]) < len(known.reproduction["moves"]):
                    audit.faults[place] = fault
        audit.never_legal = list(self.unseen)
        endings = [f"end/{index}" for index in range(len(self.rules.endings))]
        audit.never_reached = [name for name in endings if not audit.endings[name]]
        return audit

    def _play_one(self, deadline: float) -> None:
        game: Any = self.start.copy()
        notation, plies = DescribedNotation(game), len(game.moves_so_far())
        while not game.is_over():
            if time.monotonic() > deadline:
                self.audit.endings["unfinished"] += 1
                return
            self._examine(game, notation)
            game.advance(random_move(game, self.rng))
            plies += 1
            if self.rules.invariant and not game.keeps_invariant():
                raise Fault("These moves make the invariant false.", "rules", "invariant", moves=game.moves_so_far())

        ending, payoffs = game.ask(self.code, "ending"), notation.payoffs()
        stuck = "max_plies" if plies >= self.rules.max_plies else "no_moves"
        self.audit.endings[f"end/{ending}" if ending < len(self.rules.endings) else stuck] += 1
        self.audit.lengths.append(plies)
        self.audit.totals.update(dict(enumerate(payoffs)))
        is_won = payoffs.count(max(payoffs)) == 1 and (len(payoffs) > 1 or payoffs[0] > 0)
        self.audit.wins[payoffs.index(max(payoffs)) if is_won else None] += 1

    def _examine(self, game: Any, notation: DescribedNotation) -> None:
        moves = [move for move in game.legal_moves() if move != self.rules.pass_move]
        for name, action in list(self.unseen.items()):
            if any(action.first <= move < action.first + action.count for move in moves):
                del self.unseen[name]
        game.ask(game.code, "evaluate")
        if moves:
            move = moves[self.audit.games % len(moves)]
            if self.rules.has_playout_weights and not game.is_chance():
                for each in moves:
                    game.ask(game.code, "weigh", each)
            notation.name(move)
            try:
                notation.clicks(move)
            except Fault as fault:
                fault.reproduction["moves"] = game.moves_so_far()
                raise
