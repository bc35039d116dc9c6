"""The rules of backgammon without the cube."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.backgammon.text import OPENING_ID, read_position, write_id

if TYPE_CHECKING:
    from engine.games.domains.backgammon.board import (
        BAR,
        LOW_DIE_FIRST,
        MOST_PLAYS,
        apply_play,
        list_plays,
        points_lost,
        set_count,
    )
    from engine.games.game import CHANCE, OVER, Game
    from engine.native import scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.backgammon.board import (
        BAR,
        LOW_DIE_FIRST,
        MOST_PLAYS,
        apply_play,
        list_plays,
        points_lost,
        set_count,
    )
    from cython.cimports.engine.games.game import CHANCE, OVER, Game
    from cython.cimports.engine.native import scramble
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class Backgammon(Game):
    """Chance's move is eight times the high die plus the low. A player's is a play, as the board spells it."""

    if TYPE_CHECKING:  # Declared in the .pxd.
        history: Any

    def __init__(self, gammons: bool) -> None:
        super().__init__(max_moves=MOST_PLAYS, has_chance=True, won_on_points=gammons)
        self.gammons = gammons
        self.now, self.opening = self.history, False

    def copy(self) -> Game:
        copied: Backgammon = Backgammon(self.gammons)
        copied.now[0], copied.opening = self.now[0], self.is_first_roll()
        return copied

    def advance(self, move: int) -> None:
        self.play(move)
        self.history[0] = self.now[0]
        self.now, self.opening = self.history, False

    def is_first_roll(self) -> cython.bint:
        return self.opening and self.now == self.history

    def player(self) -> cython.int:
        return OVER if self.now.sides[1 - self.now.turn].occupied == 0 else self.now.turn if self.now.high else CHANCE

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

    def probability(self, move: cython.int) -> cython.double:
        return 1 / 15.0 if self.is_first_roll() else 1 / 36.0 if move >> 3 == move & 7 else 1 / 18.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_outcome(self, rng: Random) -> cython.int:
        while True:
            first, second = 1 + rng.below(6), 1 + rng.below(6)
            if first != second or not self.is_first_roll():
                return 8 * max(first, second) + min(first, second)

    def play(self, move: cython.int) -> cython.void:
        self.now[1] = self.now[0]
        self.now += 1
        if self.now.high:
            apply_play(self.now, move)
        else:
            self.now.high, self.now.low = move >> 3, move & 7

    def undo(self) -> cython.void:
        self.now -= 1

    def payoff(self, player: cython.int) -> cython.double:
        stake: cython.double = points_lost(self.now.sides + self.now.turn) / 3.0 if self.gammons else 1
        return -stake if player == self.now.turn else stake

    def key(self) -> cython.ulonglong:
        return scramble(self.checkers_key() + 8 * self.now.high + self.now.low + self.is_first_roll())

    def checkers_key(self) -> cython.ulonglong:
        first = cython.cast(cython.p_ulonglong, self.now.sides[0].count)
        second = cython.cast(cython.p_ulonglong, self.now.sides[1].count)
        key: cython.ulonglong = 1 + self.now.turn
        word: cython.int
        for word in range(4):
            key = scramble(scramble(key) ^ first[word] ^ second[word] << 4)  # A count fits in four bits.
        return key

    def steps_of(self, play: int) -> list[tuple[int, int]]:
        dice = [self.now.low, self.now.high] if play & LOW_DIE_FIRST else [self.now.high, self.now.low]
        sources = [play >> 5 * index & 31 for index in range(4)]
        return [(source, max(source - die, 0)) for source, die in zip(sources, 2 * dice, strict=True) if source]

    def side(self, player: int) -> list[int]:
        return [self.now.sides[player].count[point] for point in range(BAR + 1)]

    def on_roll(self) -> int:
        return int(self.now.turn)

    def dice(self) -> tuple[int, int] | None:
        """Return the high die and the low, once they are rolled."""
        return (self.now.high, self.now.low) if self.now.high else None


def create(position: Any, gammons: bool) -> Game:
    mover, other, player, dice = read_position({"id": OPENING_ID} if position is None else position)
    game: Backgammon = Backgammon(gammons)
    game.now.turn = player
    game.now.high, game.now.low = dice
    for point in range(BAR + 1):
        set_count(game.now.sides + game.now.turn, point, mover[point])
        set_count(game.now.sides + 1 - game.now.turn, point, other[point])
    game.opening = (write_id(mover, other), player, dice) == (OPENING_ID, 0, (0, 0))
    return game
