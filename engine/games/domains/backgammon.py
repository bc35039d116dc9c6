"""Backgammon without the cube: any win pays 1."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote
from engine.games.domains import backgammon_notation as notation
from engine.games.domains.backgammon_features import FEATURES

if TYPE_CHECKING:
    from engine.games.domains.backgammon_board import (
        BAR,
        LOW_DIE_FIRST,
        MOST_PLAYS,
        Board,
        apply_play,
        list_plays,
        playout_winner,
        set_count,
    )
    from engine.games.domains.backgammon_features import judge
    from engine.games.game import CHANCE, OVER, Game
    from engine.native import scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.backgammon_board import (
        BAR,
        LOW_DIE_FIRST,
        MOST_PLAYS,
        Board,
        apply_play,
        list_plays,
        playout_winner,
        set_count,
    )
    from cython.cimports.engine.games.domains.backgammon_features import judge
    from cython.cimports.engine.games.game import CHANCE, OVER, Game
    from cython.cimports.engine.native import scramble
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class Backgammon(Game):
    """Chance's move is eight times the high die plus the low. A player's is a play, as the board spells it."""

    history: Board[1025]
    now: cython.pointer[Board]
    opening: cython.bint  # The history begins with the game's first roll, which is no double.
    weights: cython.double[16]
    judged_key: cython.ulonglong  # The evaluation ignores the dice, so one serves all 21 rolls.
    judged_score: cython.double

    def __init__(self) -> None:
        super().__init__(max_moves=MOST_PLAYS, has_chance=True, cell_count=2 * (BAR + 1), score_scale=2)
        self.now = self.history
        self.set_weights({})

    def copy(self) -> Game:
        twin: Backgammon = Backgammon()
        twin.now[0], twin.opening, twin.weights = self.now[0], self.is_first_roll(), self.weights
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.history[0] = self.now[0]
        self.now, self.opening = self.history, False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_first_roll(self) -> cython.bint:
        return self.opening and self.now == self.history

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return OVER if self.now.sides[1 - self.now.turn].held == 0 else self.now.turn if self.now.high else CHANCE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        if self.now.high:
            return list_plays(self.now, out)
        count: cython.int = 0
        high: cython.int
        low: cython.int
        for high in range(1, 7):
            for low in range(1, high + 1 - self.is_first_roll()):
                out[count] = 8 * high + low
                count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def probability(self, move: cython.int) -> cython.double:
        return 1 / 15.0 if self.is_first_roll() else 1 / 36.0 if move >> 3 == move & 7 else 1 / 18.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.now[1] = self.now[0]
        self.now += 1
        if self.now.high:
            apply_play(self.now, move)
        else:
            self.now.high, self.now.low = move >> 3, move & 7

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.now -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return -1 if player == self.now.turn else 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return scramble(self.checkers_key() + 8 * self.now.high + self.now.low + self.is_first_roll())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def checkers_key(self) -> cython.ulonglong:
        first = cython.cast(cython.p_ulonglong, self.now.sides[0].count)
        second = cython.cast(cython.p_ulonglong, self.now.sides[1].count)
        key: cython.ulonglong = 1 + self.now.turn
        word: cython.int
        for word in range(4):
            key = scramble(scramble(key) ^ first[word] ^ second[word] << 4)  # A count fits in four bits.
        return key

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((FEATURES | weights).values()):
            self.weights[index] = weight
        self.judged_key = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        key, turn = self.checkers_key(), self.now.turn
        if key != self.judged_key:
            score = judge(self.now.sides + turn, self.now.sides + 1 - turn, self.weights)
            self.judged_key, self.judged_score = key, -score if turn else score
        return self.judged_score

    def solving_cost(self) -> float | None:
        return math.inf

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_move(self, rng: Random) -> cython.int:
        if self.now.high:
            return self.scratch_moves[rng.below(list_plays(self.now, self.scratch_moves))]
        while True:
            first, second = 1 + rng.below(6), 1 + rng.below(6)
            if first != second or not self.is_first_roll():
                return 8 * max(first, second) + min(first, second)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        winner = 1 - self.now.turn if self.player() == OVER else playout_winner(self.now, rng, heavy)
        payoffs[winner], payoffs[1 - winner] = 1, -1

    # Learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def viewpoint(self) -> cython.int:
        return self.now.turn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the checkers of the player on roll, from those borne off to the bar, and then the other's."""
        point: cython.int
        for point in range(BAR + 1):
            out[point] = self.now.sides[self.now.turn].count[point]
            out[BAR + 1 + point] = self.now.sides[1 - self.now.turn].count[point]

    def identity(self) -> str:
        return "backgammon"

    # Notation

    def name(self, move: int) -> str:
        return notation.write_play(self.steps_of(move)) if self.now.high else f"{move >> 3}-{move & 7}"

    def steps_of(self, play: int) -> list[tuple[int, int]]:
        dice = [self.now.low, self.now.high] if play & LOW_DIE_FIRST else [self.now.high, self.now.low]
        sources = [play >> 5 * index & 31 for index in range(4)]
        return [(source, max(source - die, 0)) for source, die in zip(sources, 2 * dice, strict=True) if source]

    def parse(self, text: str) -> int:
        if self.now.high:
            plays = {play: self.steps_of(play) for play in self.legal_moves()}
            return notation.find_play(text, plays, self.side(1 - self.now.turn), self.now.high, self.now.low)
        high, low = notation.read_dice(text)
        if high == low and self.is_first_roll():
            raise Invalid("The first roll of a game is no double.")
        return 8 * high + low

    def replay(self, text: str) -> None:
        dice, play = notation.split_turn(text)
        if dice and self.player() >= 0 and not self.steps_of(only := self.legal_moves()[0]):
            self.advance(only)  # The last roll could not be played, and the record leaves that out.
        if dice and self.player() >= 0:
            raise Invalid(f"The roll {self.now.high}-{self.now.low} has to be played before {quote(text)} is rolled.")
        super().replay(dice or text)
        if play is not None:
            super().replay(play)

    def side(self, player: int) -> list[int]:
        return [self.now.sides[player].count[point] for point in range(BAR + 1)]

    def position(self) -> Any:
        turn = self.now.turn
        dice = f"{self.now.high}-{self.now.low}" if self.now.high else None
        return {"id": notation.write_id(self.side(turn), self.side(1 - turn)), "player": turn, "dice": dice}


def create(position: Any) -> Game:
    mover, other, player, dice = notation.read_position({"id": notation.OPENING_ID} if position is None else position)
    game: Backgammon = Backgammon()
    game.now.turn = player
    game.now.high, game.now.low = dice
    for point in range(BAR + 1):
        set_count(game.now.sides + game.now.turn, point, mover[point])
        set_count(game.now.sides + 1 - game.now.turn, point, other[point])
    game.opening = game.position() == {"id": notation.OPENING_ID, "player": 0, "dice": None}
    return game
