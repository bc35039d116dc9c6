"""Plays the games of a match. It knows no rules: it asks deepen for every position."""

import itertools
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from deepen_client import Error
from deepen_client.documents import Json
from service.cli.backends.interface import JobBackend
from service.cli.match.players import Contestant, Forfeit, Turn
from service.cli.terminal import CommandError

MOST_PLIES = 2_000
OPENING_TRIES = 200


@dataclass
class PlayedGame:
    opening: Json  # Its `position` and `moves`, where it has them.
    seat: int  # The first player's.
    moves: list[str] = field(default_factory=list)  # After the opening.
    payoffs: list[float] | None = None  # None if the rules did not end it.
    points: float = 0.5  # The first player's.
    reason: str | None = None  # Why it ended, if not by the rules.


@dataclass
class Referee:
    """In a round the first player takes each seat once, from the same opening and with the same luck."""

    backend: JobBackend
    problem: Json
    first: Contestant
    second: Contestant
    seed: int = 0
    opening_plies: int = 0
    book: Sequence[Json] = ()  # Openings to take in turn, before any random plies.
    most_plies: int = MOST_PLIES

    def rounds(self) -> Iterator[list[PlayedGame]]:
        rng, used = random.Random(self.seed), set[str]()
        for start in itertools.cycle(self.book or [{}]):
            used.add(str(opening := self._opening(start, used, rng)))
            yield self._round(opening, luck=rng.getrandbits(64))

    def _opening(self, start: Json, used: set[str], rng: random.Random) -> Json:
        """Return one that leaves the game undecided, and is new if that can be."""
        found, given = None, self._respelt(start)
        for _ in range(OPENING_TRIES if self.opening_plies else 1):
            moves, plies = list(given), 0
            while (now := self._position(start | {"moves": moves}))["payoffs"] is None and plies < self.opening_plies:
                moves += rng.choices(now["moves"], now["probabilities"])
                plies += now["player"] != "chance"
            if now["payoffs"] is None and str(found := start | {"moves": moves}) not in used:
                break
        if found is None:
            raise CommandError(f"The game is over after its opening and {self.opening_plies} random plies.")
        return found

    def _respelt(self, start: Json) -> list[str]:
        """Write an opening's moves as deepen does, since an outside engine reads no other way, such as SAN."""
        moves: list[str] = []
        for text in (self.problem | start).get("moves", ()):
            legal = self._position(start | {"moves": moves})["moves"]
            if text not in legal:
                after = self._position(start | {"moves": [*moves, text]})
                text = next(
                    (move for move in legal if self._position(start | {"moves": [*moves, move]}) == after), text
                )
            moves.append(text)
        return moves

    def _round(self, opening: Json, luck: int) -> list[PlayedGame]:
        games = [self._play(opening, 0, luck)]
        seats = len(games[0].payoffs or self._seats(opening))
        if seats > 1:
            return games + [self._play(opening, seat, luck) for seat in range(1, seats)]
        # With one seat, each plays alone and the higher payoff wins.
        ours, theirs = games[0], self._play(opening, 1, luck)
        if ours.payoffs and theirs.payoffs:
            ours.points = _points(ours.payoffs + theirs.payoffs, 0)
        else:
            ours.points = _points([ours.points + theirs.points, 1], 0)
        return games

    def _seats(self, opening: Json) -> range:
        """Count the seats when the first game had no payoffs to count, by playing one at random."""
        rng, moves = random.Random(self.seed), list(opening["moves"])
        for _ in range(MOST_PLIES):
            if payoffs := (now := self._position(opening | {"moves": moves}))["payoffs"]:
                return range(len(payoffs))
            moves += rng.choices(now["moves"], now["probabilities"])
        return range(2)

    def _play(self, opening: Json, seat: int, luck: int) -> PlayedGame:
        game = PlayedGame(opening, seat)
        dice, seeds = random.Random(luck), random.Random(luck + 1 + seat)
        clocks: dict[int, float] = {}
        now = self._position(opening)
        while now["payoffs"] is None and len(game.moves) < self.most_plies:
            problem = self.problem | opening | {"moves": opening["moves"] + game.moves}
            if now["player"] == "chance":
                game.moves += dice.choices(now["moves"], now["probabilities"])
                now = self._position(opening | {"moves": opening["moves"] + game.moves})
                continue
            mover = self.first if now["player"] == seat else self.second
            try:
                move = self._ask(mover, Turn(problem, now, seeds.getrandbits(31), f"{luck:x}/{seat}"), clocks)
                now = self._after(problem, move)
            except Forfeit as forfeit:
                game.points = float(mover is self.second)
                game.reason = f"The {'first' if mover is self.first else 'second'} player {forfeit}"
                return game
            game.moves.append(move)
        if (payoffs := now["payoffs"]) is None:
            game.reason = f"Drawn after {self.most_plies:,} plies."
        game.payoffs = payoffs
        if payoffs and len(payoffs) > 1:
            game.points = _points(payoffs, seat)
        return game

    def _ask(self, mover: Contestant, turn: Turn, clocks: dict[int, float]) -> str:
        if not mover.clock_ms:
            return mover.choose(turn)
        seat = turn.position["player"]
        turn.clock_ms = max(1, int(clocks.setdefault(seat, mover.clock_ms)))
        began = time.perf_counter()
        move = mover.choose(turn)
        clocks[seat] -= (time.perf_counter() - began) * 1000
        if clocks[seat] < 0:
            raise Forfeit("lost on time.")
        clocks[seat] += mover.increment_ms
        return move

    def _after(self, problem: Json, move: str) -> Json:
        try:
            return self.backend.position(problem | {"moves": [*problem["moves"], move]})
        except Error as error:
            if error.status != 422 or "/moves/" not in error.errors[0]["pointer"]:
                raise
            raise Forfeit(f"made an illegal move. {error.errors[0]['detail']}") from None

    def _position(self, opening: Json) -> Json:
        return self.backend.position(self.problem | opening)


def _points(payoffs: list[float], seat: int) -> float:
    """Score a seat against each of the others: 1 for a higher payoff, a half for an equal one."""
    own, others = payoffs[seat], payoffs[:seat] + payoffs[seat + 1 :]
    return sum(1 if own > other else 0.5 if own == other else 0 for other in others) / len(others)
