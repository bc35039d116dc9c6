"""One game between a person and the engine. It knows no rules: it asks for every position."""

import random
from dataclasses import dataclass, field

from deepen_client.documents import Json
from service.cli.backends.interface import JobBackend
from service.cli.terminal import CommandError, ExitCode

DECK = [rank + suit for suit in "SHDC" for rank in "AKQJT98"]
HAND_SIZE = 7


def deal(rng: random.Random) -> Json:
    """Return a position of `tricks` for two, from a short deck of which half stays unseen."""
    cards = rng.sample(DECK, 2 * HAND_SIZE)
    return {"hands": [sorted(hand, key=DECK.index) for hand in (cards[:HAND_SIZE], cards[HAND_SIZE:])], "player": 0}


@dataclass
class InteractiveGame:
    backend: JobBackend
    opening: Json
    search: Json  # The request's fields beside its problem.
    rng: random.Random
    moves: list[str] = field(default_factory=list)

    def problem(self, *further: str) -> Json:
        return self.opening | {"moves": [*self.opening.get("moves", ()), *self.moves, *further]}

    def position(self, viewer: int | None = None) -> Json:
        return self.backend.position(self.problem(), viewer)

    def play(self, move: str) -> None:
        """Raises `deepen_client.Error` if the move is not legal."""
        self.backend.position(self.problem(move))
        self.moves.append(move)

    def roll(self, position: Json) -> None:
        self.moves += self.rng.choices(position["moves"], position["probabilities"])

    def last_move(self, viewer: int | None) -> str:
        return self.moves[-1] if viewer is None else str(self.position(viewer)["history"][-1])

    def think(self, player: int, search: Json | None = None) -> Json:
        """Return the result of a search by `player`, who sees no cards but their own."""
        problem = self.problem()
        if problem.get("game") == "tricks":
            problem["position"] = _as_seen_by(player, problem["position"])
        request = {"problem": problem, "seed": self.rng.getrandbits(31)} | (search or self.search)
        job = self.backend.solve(request)
        if job["status"] != "succeeded":
            raise CommandError(job["error"]["detail"] if job["error"] else "The search was cancelled.", ExitCode.FAILED)
        return dict(job["result"])

    def hand(self, player: int) -> list[str]:
        played = {move.upper() for move in self.problem()["moves"]}
        return [card for card in self.opening["position"]["hands"][player] if card.upper() not in played]


def _as_seen_by(player: int, position: Json) -> Json:
    hands = position["hands"]
    others = [card for seat, hand in enumerate(hands) if seat != player for card in hand]
    return position | {
        "hands": [hand if seat == player else ["?"] * len(hand) for seat, hand in enumerate(hands)],
        "unseen": sorted({*DECK, *others} - {*hands[player]}),
    }
