"""The trial: one challenger after another plays the best search so far, at equal counted effort.

Effort is counted in moves drawn, tested or played, never by the clock, so the same rules always get the same winner.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from engine.algorithm import Algorithm, resolve
from engine.budget import Budget
from engine.games.game import random_move
from engine.games.mcts.mast import MastEvaluator
from engine.games.mcts.selection.uct import Uct
from engine.games.mcts.tree_search import TreeSearch
from engine.games.problem import GameProblem
from engine.games.trial.choice import SearchChoice, depth_first, first_choice, sampling
from engine.limits import Limits
from engine.rng import Random

TOTAL_EFFORT = 200_000_000
LONGEST_S = 300  # Of the processor, which only very slow rules need. The best search so far then stands.
GAMES_PLANNED = 90
MOST_GAMES = 16  # Of one match.
DECISIVE_LEAD = 4  # Games. A search that would score a third gets so far ahead once in sixteen matches.
SMALLEST_LEAD = 3  # When a match runs its full length.
LONGEST_GAME = 240  # Plies, after which a game is drawn.
RANDOM_OPENING_PLIES = 2
SIMULATIONS_PER_MOVE = 3  # At least, for each legal move.
SURVEYED_GAMES, SURVEYED_SIMULATIONS = 3, 40
POSITION_EFFORT = 3  # Of a depth-first search, which lists, orders and hashes.
TREE_EFFORT, TREE_EFFORT_PER_MOVE, PROOF_EFFORT_PER_MOVE = 10, 0.3, 1  # Of a simulation, beside its playout.
MEMORY_MB = 64
LOW_EXPLORATION = 0.7
MOBILITY_WEIGHT = 0.5


@dataclass(frozen=True)
class MatchRecord:
    challenger: SearchChoice
    games: int
    lead: int  # The challenger's wins less its losses.


class Tournament:
    def __init__(self, problem: GameProblem, algorithms: Iterable[Algorithm], total_effort: int = TOTAL_EFFORT) -> None:
        self.problem, self.rng = problem, Random(0)
        self.entries = {entry.name: entry for entry in algorithms}
        self.champion = first_choice(problem)
        self.effort_left, self.ends_at = float(total_effort), time.process_time() + LONGEST_S

        games = [list(self._random_game()) for _ in range(SURVEYED_GAMES)]
        self.samples = [game[len(game) * quarter // 4] for game in games if game for quarter in (0, 2)]
        counts = [len(position.game.legal_moves()) for position in self.samples] or [1]
        self.branching = sum(counts) / len(counts)
        fair_share = total_effort / GAMES_PLANNED / max(1, sum(map(len, games)) / SURVEYED_GAMES)
        least = SIMULATIONS_PER_MOVE * self.branching * self._node_effort(sampling(problem.game))
        self.move_effort = max(fair_share, least)

    def run(self, report: Callable[[MatchRecord], object] = lambda record: None) -> SearchChoice:
        tried = [self.champion]
        for challenger in self._challengers() if self.samples and self.problem.game.players > 1 else ():
            if challenger not in tried and self._may_go_on():
                tried.append(challenger)
                report(record := self._match(challenger))
                if record.lead >= SMALLEST_LEAD:
                    self.champion = challenger
        return self.champion

    def _challengers(self) -> Iterator[SearchChoice]:
        """Give the likeliest gains first. The later ones each change one thing in whichever search then leads."""
        game, has_evaluation = self.problem.game, self.problem.spec.strongest != "mcts"
        cutoff = "evaluation" if has_evaluation else "mobility"
        if not has_evaluation:
            yield sampling(game).changed(playout="heavy", mobility_weight=MOBILITY_WEIGHT)
        # Mobility alone would beat the blend in searches as short as these, but gains far less from a longer one.
        if "mobility_weight" not in self.champion.params:
            yield sampling(game).changed(playout="heavy", decisive_moves=not has_evaluation, cutoff=cutoff)
        yield sampling(game)
        if deepening := depth_first(game):
            yield deepening
        if self.champion.algorithm != "mcts":
            return
        yield self.champion.changed(decisive_moves=True)
        if self.champion.params.get("selection") == "grave":
            yield self.champion.changed(selection="uct", exploration=LOW_EXPLORATION)
        else:
            yield self.champion.changed(selection="grave")
        yield self.champion.changed(playout="heavy" if self.champion.params.get("playout") == "mast" else "mast")
        if game.zero_sum:
            yield self.champion.changed(proof_depth=2)

    def _may_go_on(self) -> bool:
        return self.effort_left > 0 and time.process_time() < self.ends_at

    def _match(self, challenger: SearchChoice) -> MatchRecord:
        """In each round the challenger takes every seat once, with the same opening and the same luck."""
        players = self.problem.game.players
        contestants = [(choice, self._node_effort(choice)) for choice in (self.champion, challenger)]
        games = lead = 0
        while games < MOST_GAMES and abs(lead) < DECISIVE_LEAD and self._may_go_on():
            luck = self.rng.draw_seed()
            for seat in range(players):
                payoffs = self._play([contestants[player == seat] for player in range(players)], Random(luck))
                margin = players * payoffs[seat] - sum(payoffs)
                lead += (margin > 0) - (margin < 0)
            games += players
        return MatchRecord(challenger, games, lead)

    def _play(self, seats: list[tuple[SearchChoice, float]], luck: Random) -> list[float]:
        position, decisions = self.problem, 0
        while not position.game.is_over():
            if decisions == LONGEST_GAME or time.process_time() >= self.ends_at:
                return [0] * len(seats)
            if position.game.is_chance() or decisions < RANDOM_OPENING_PLIES:
                decisions += not position.game.is_chance()
                position = position.after(random_move(position.game, luck))
                continue
            mover, decisions = position.game.player(), decisions + 1
            choice, node_effort = seats[mover]
            entry = self.entries[choice.algorithm]
            budget = self._budget(max(1, int(self.move_effort / node_effort)))
            params = {param.name: param.default for param in entry.params} | dict(choice.params)
            answer = resolve(entry.search)(position, budget, self.rng, **params).answer
            budget.watch(None)
            if budget.error:
                raise budget.error
            self.effort_left -= budget.nodes * node_effort
            if answer["proven"] and position.game.zero_sum:
                return [answer["value"] if player == mover else -answer["value"] for player in range(2)]
            position = position.after(position.notation.parse(answer["move"]))
        return list(position.notation.payoffs())

    def _budget(self, nodes: int) -> Budget:
        return Budget(Limits(1000 * LONGEST_S, nodes, memory_mb=MEMORY_MB))

    def _random_game(self) -> Iterator[GameProblem]:
        """Yield each position in which a player is to move."""
        position = self.problem
        for _ in range(LONGEST_GAME // 2):
            if position.game.is_over():
                return
            if not position.game.is_chance():
                yield position
            position = position.after(random_move(position.game, self.rng))

    def _node_effort(self, choice: SearchChoice) -> float:
        """Return what one of a search's `nodes` costs. For a simulation, that is counted in a few playouts."""
        if choice.algorithm != "mcts":
            return POSITION_EFFORT
        settings, effort = choice.params, 0.0
        for position in self.samples:
            state, budget = position.copy(), self._budget(SURVEYED_SIMULATIONS)
            state.game.attach(budget)
            evaluator = MastEvaluator(
                state,
                self.rng,
                playout=settings.get("playout", "heavy"),
                decisive=settings.get("decisive_moves", False),
                cutoff=settings.get("cutoff", "none"),
                mobility_weight=settings.get("mobility_weight", 0),
            )
            search = TreeSearch(Uct(evaluator, self.rng, 1), budget, budget.bytes_left(), solver=False)
            search.run(SURVEYED_SIMULATIONS)
            effort += evaluator.effort / SURVEYED_SIMULATIONS / len(self.samples)
        per_move = TREE_EFFORT_PER_MOVE + PROOF_EFFORT_PER_MOVE * bool(settings.get("proof_depth"))
        return effort + TREE_EFFORT + per_move * self.branching
