"""The worlds of a described game, behind the InformationSet interface."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.errors import Invalid
from engine.games.domains.described.hidden.enumeration import Enumeration
from engine.games.domains.described.hidden.observations import MOST_CELLS_REMEMBERED, UNSEEN, Observations
from engine.games.domains.described.hidden.program import HiddenCode

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.domains.described.hidden.guess import Guesser
    from engine.games.domains.described.hidden.observer import Observer
    from engine.games.domains.described.hidden.replay import Replay
    from engine.games.domains.described.hidden.sampler import HistorySampler
    from engine.games.game import OVER
    from engine.games.information import InformationSet
    from engine.native import memcpy
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.domains.described.hidden.guess import Guesser
    from cython.cimports.engine.games.domains.described.hidden.observer import Observer
    from cython.cimports.engine.games.domains.described.hidden.replay import Replay
    from cython.cimports.engine.games.domains.described.hidden.sampler import HistorySampler
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.rng import Random

# How many moves may be played in trying to list the worlds: so many for each millisecond or node of the budget.
LISTING_STEPS_PER_MS, FEWEST_LISTING_STEPS, MOST_LISTING_STEPS = 100, 5_000, 500_000
PLIES_PER_SIMULATION = 8  # Drawing a world replays its history a few times, so a long one serves several simulations.


@cython.final
@cython.cclass
class DescribedInformationSet(InformationSet):
    """Worlds come from the rules' `guess` if there is one; else from a list of all that fit; else from a sampler."""

    described: DescribedGame
    code: Any
    observer: Observer
    guesser: Guesser
    sampler: HistorySampler
    replay: Replay
    histories: cython.int[:, ::1]
    cumulative: cython.double[::1]  # Of the listed histories' probabilities.
    weights: Any
    entered: cython.longlong

    def __init__(self, game: DescribedGame, code: HiddenCode) -> None:
        super().__init__(game)
        self.described, self.code, self.observer = game, code, Observer(game, code.compiled)
        self.entered = -1

    @property
    def is_hidden(self) -> bool:
        return True

    def concealed(self) -> DescribedGame:
        """Return a new game that is made from the mover's observations, and so cannot hold anything else."""
        real = self.described
        if real.is_chance() or isinstance(real.knowledge, Observations):
            return real  # With chance to move there is nobody to search for.
        viewer, plies = real.player(), real.frame.plies
        if real.knowledge is not None:
            seen = self.observer.record([], viewer, from_opening=False)
        elif (plies + 1) * self.observer.cell_count > MOST_CELLS_REMEMBERED:
            most = MOST_CELLS_REMEMBERED // self.observer.cell_count - 1
            raise Invalid(f"With a state of this size, at most {most:,} moves can be remembered. Use a guess.", "moves")
        else:
            opening = Observer(self.code.opening(), self.code.compiled)
            seen = opening.record([real.history[ply] for ply in range(plies)], viewer, from_opening=True)
        return _game_of(self.code.opening(), seen, real.legal_moves(), plies)

    def key(self) -> int | None:
        knowledge = self.described.knowledge
        return knowledge.key if isinstance(knowledge, Observations) else None

    def start_observing(self) -> None:
        self.observer.begin(self.seen)

    def count_worlds(self) -> float:
        if self.replay is None:
            self.prepare(self.described.knowledge)
        return math.inf if self.weights is None else len(self.weights)

    def prepare(self, seen: Observations) -> None:
        budget = self.described.budget
        assert budget is not None
        self.observer.machine.attach(budget)
        if self.code.seed_offset is not None:
            self.replay = Replay(self.described, self.code.compiled, seen)
            self.guesser = Guesser(self.observer, self.code.seed_offset)
            return
        trial: DescribedGame = self.code.opening()
        trial.attach(budget)
        trial.quiet = True  # A history that does not fit may break the rules' assumptions, and that is no fault.
        self.replay = Replay(trial, self.code.compiled, seen)
        self.simulations_per_world = 1 + self.replay.length // PLIES_PER_SIMULATION
        steps = budget.limits.nodes or LISTING_STEPS_PER_MS * budget.limits.time_ms
        if listed := Enumeration(self.replay).run(max(FEWEST_LISTING_STEPS, min(steps, MOST_LISTING_STEPS))):
            self.histories, self.weights = listed
            self.cumulative = np.cumsum(self.weights)
        else:
            self.sampler = HistorySampler(self.replay)

    def weight_of(self, number: int) -> float:
        return float(self.weights[number])

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_random_world(self, rng: Random) -> cython.void:
        if self.guesser is not None:
            if self.guesser.enter(self.replay, rng):
                self.observer.begin(self.seen)
            else:
                self.described.frame.mover = OVER
        elif self.sampler is None:
            self.enter_world(self.draw_number(rng.uniform()))
        elif self.sampler.advance(rng):
            self.enter_history(self.sampler.history)
        elif not self.sampler.found:
            self.described.frame.mover = OVER

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_world(self, number: cython.longlong) -> cython.void:
        if number != self.entered:
            self.entered = number
            self.enter_history(cython.address(self.histories[number, 0]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_number(self, uniform: cython.double) -> cython.longlong:
        low: cython.longlong = 0
        high: cython.longlong = self.cumulative.shape[0] - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if uniform < self.cumulative[middle] else (middle + 1, high)
        return low

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_history(self, history: cython.p_int) -> cython.void:
        """Replay it, to learn what each of the others has seen in this world."""
        self.described.rewind()
        self.observer.begin(self.seen)
        index: cython.int
        for index in range(self.replay.length):
            self.observer.note_move(history[index], self.seen)
            if self.described.step(history[index]):
                self.described.resolve(1)
            self.observer.note_position(self.seen)
        self.described.resolve_root()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play_observed(self, move: cython.int, seen: cython.p_ulonglong) -> cython.void:
        self.observer.note_move(move, seen)
        self.described.play(move)
        if self.described.frame.mover != OVER:
            self.observer.note_position(seen)


def _game_of(game: DescribedGame, seen: Observations, legal: list[int], plies: int) -> DescribedGame:
    """Until it enters a world, such a game can tell who is to move and the legal moves, but cannot play them."""
    view = seen.present_view
    cells: bytes = np.where(view == UNSEEN, 0, view).astype(np.int32).tobytes()
    memcpy(game.cells(), cython.cast(cython.p_char, cells), len(cells))
    game.frame.player = game.frame.mover = seen.viewer
    game.frame.plies, game.root_count, game.knowledge = plies, len(legal), seen
    index: cython.int
    for index in range(len(legal)):
        game.root_moves[index] = legal[index]
    return game
