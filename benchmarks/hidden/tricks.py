"""Trick play: matches with hidden hands, over mirrored deals."""

import random
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.report import Row, solve
from schemas.library import MemoryLibrary
from schemas.positions import describe_position

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "CDHS"]

Hands = list[list[str]]
Player = Callable[[dict[str, Any], list[str]], str]  # From the mover's view and legal cards, to one of them.


def deal(rng: random.Random, size: int) -> tuple[Hands, str | None]:
    cards = rng.sample(DECK, 4 * size)
    return [cards[seat::4] for seat in range(4)], rng.choice([None, *"CDHS"])


def tricks(position: dict[str, Any], trump: str | None, moves: list[str]) -> dict[str, Any]:
    return {"type": "game", "game": "tricks", "options": {"trump": trump}, "position": position, "moves": moves}


def highest_card(view: dict[str, Any], legal: list[str]) -> str:
    return max(legal, key=lambda card: RANKS.index(card[0]))


def searcher(algorithm: str, time_ms: int) -> Player:
    return lambda view, legal: solve(view, algorithm, time_ms=time_ms)["result"]["move"]


def play(hands: Hands, trump: str | None, sides: tuple[Player, Player]) -> float:
    """Return how many more tricks the first side takes. Each player sees only their own hand."""
    moves: list[str] = []
    while True:
        state = describe_position({"problem": tricks({"hands": hands}, trump, moves)}, MemoryLibrary())
        if (seat := state["player"]) is None:
            return float(state["payoffs"][0] * len(hands[0]))
        position = {
            "hands": [hand if other == seat else ["?"] * len(hand) for other, hand in enumerate(hands)],
            "unseen": [card for other, hand in enumerate(hands) if other != seat for card in hand],
        }
        legal = state["moves"]
        moves.append(sides[seat % 2](tricks(position, trump, moves), legal) if len(legal) > 1 else legal[0])


def match(ours: Player, theirs: Player, size: int, deals: int) -> tuple[float, float]:
    """Return our lead in tricks for each hand played, and its standard error. Each deal is played from both sides."""
    rng, leads = random.Random(size), []
    for _ in range(deals):
        hands, trump = deal(rng, size)
        leads.append((play(hands, trump, (ours, theirs)) - play(hands, trump, (theirs, ours))) / 2)
    return statistics.mean(leads), statistics.stdev(leads) / deals**0.5


def run(data: Path | None) -> Iterator[Row]:
    lead, error = match(searcher("auto", time_ms=200), highest_card, 13, deals=8)
    yield Row(
        "Tricks, 13 hidden cards each, 200 ms a move",
        f"{lead:+.1f} ± {error:.1f} tricks a hand",
        "always the highest card",
        target="clearly ahead",
        met=lead > 2 * error,
    )
    for size, deals in (5, 60), (9, 60), (13, 20):
        lead, error = match(searcher("average_over_deals", time_ms=10), searcher("ismcts", time_ms=10), size, deals)
        measure = f"Tricks, {size} hidden cards each, 10 ms a move"
        yield Row(measure, f"average_over_deals {lead:+.2f} ± {error:.2f} tricks a hand", "our ismcts")
