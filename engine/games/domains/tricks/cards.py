"""Cards, and what is known of who holds them. A card is 16 * suit + rank, and a set of cards is a set of bits."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import Invalid, quote, suggest, within
from engine.games.domains.records import bare_move

SUITS, RANKS = "CDHS", "23456789TJQKA"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
MOST_CARDS = 13
FIELDS = ("hands", "unseen", "player")
CARDS = {rank + suit: 16 * s + r for s, suit in enumerate(SUITS) for r, rank in enumerate(RANKS)}
NAMES = {card: name for name, card in CARDS.items()}
SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", 2 * SUITS, "\ufe0f")  # The last makes an emoji of a symbol.


def suit_of(card: int) -> int:
    """Return all the cards of a card's suit."""
    return 0xFFFF << (card & ~15)


def cards_in(cards: int) -> Iterator[int]:
    return (card for card in NAMES if cards >> card & 1)


def read_card(text: Any) -> int:
    """Read `AS`, and also `10h`, `A♠`, and `SA` as bridge records have it."""
    name = bare_move(text).translate(SUIT_SYMBOLS) if isinstance(text, str) else ""
    name = name.upper().replace("10", "T") if name.isascii() else ""
    card = CARDS.get(name, CARDS.get(name[::-1]))
    if card is None:
        raise Invalid(f"A card is a rank from {RANKS} and a suit from {SUITS}, such as 'AS', not {quote(text)}.")
    return card


@dataclass(frozen=True)
class Knowledge:
    """Each seat holds its `known` cards, and `unknown` more of the `unseen` that are not `ruled_out` for it."""

    known: tuple[int, ...]
    unknown: tuple[int, ...]
    ruled_out: tuple[int, ...]
    unseen: int

    def is_possible(self) -> bool:
        """Say whether any deal fits. By Hall's theorem, one does if each set of seats has enough cards to draw on."""
        seats = [seat for seat, count in enumerate(self.unknown) if count]
        for some in (group for size in range(len(seats)) for group in itertools.combinations(seats, size + 1)):
            closed = self.unseen
            for seat in some:
                closed &= self.ruled_out[seat]
            if (self.unseen & ~closed).bit_count() < sum(self.unknown[seat] for seat in some):
                return False
        return True

    def after(self, seat: int, card: int, led: int | None) -> "Knowledge":
        """Return what is known once `seat` has played `card` to a trick. Raises `Invalid` if it cannot have."""
        known, unknown, ruled_out, unseen = list(self.known), list(self.unknown), list(self.ruled_out), self.unseen
        name, bit = NAMES[card], 1 << card
        if known[seat] & bit:
            known[seat] ^= bit
        elif not (unseen & bit and unknown[seat]):
            raise Invalid(f"Player {seat} is to move, and does not hold {name}.")
        elif ruled_out[seat] & bit:
            raise Invalid(f"Player {seat} cannot hold {name}, having failed to follow {SUIT_NAMES[card // 16]}.")
        else:
            unknown[seat] -= 1
            unseen ^= bit
        if led is not None and not suit_of(led) & bit:
            if following := known[seat] & suit_of(led):
                held = ", ".join(NAMES[other] for other in cards_in(following))
                raise Invalid(f"Player {seat} must follow suit, with {held}, and cannot play {name}.")
            ruled_out[seat] |= suit_of(led)
        later = replace(self, known=tuple(known), unknown=tuple(unknown), ruled_out=tuple(ruled_out), unseen=unseen)
        if not later.is_possible():
            raise Invalid(f"Player {seat} cannot play {name}: no deal of the unseen cards would fit the play.")
        return later

    def of_seat(self, viewer: int) -> "Knowledge":
        """Return this with the other seats' known cards among the unseen."""
        others = [0 if seat == viewer else cards for seat, cards in enumerate(self.known)]
        return replace(
            self,
            known=tuple(cards ^ hidden for cards, hidden in zip(self.known, others, strict=True)),
            unknown=tuple(count + hidden.bit_count() for count, hidden in zip(self.unknown, others, strict=True)),
            unseen=self.unseen | sum(others),
        )

    def playable(self, seat: int, led: int | None) -> list[int]:
        """List the cards that `seat` may play in some deal."""
        cards = []
        for card in cards_in(self.known[seat] | self.unseen):
            try:
                self.after(seat, card, led)
            except Invalid:
                continue
            cards.append(card)
        return cards


def read_position(position: Any) -> tuple[Knowledge, int]:
    """Return what is known, and who leads."""
    if not isinstance(position, dict):
        raise Invalid(f'Expected an object such as {{"hands": [["AS"], ["2H"]]}}, not {quote(position)}.')
    for field in position:
        if field not in FIELDS:
            raise Invalid(f"A position has no field {quote(field)}. {suggest(field, FIELDS)}", field)
    hands = position.get("hands")
    if not isinstance(hands, list) or len(hands) not in (2, 4):
        raise Invalid(f"Expected a list of two or four hands, not {quote(hands)}.", "hands")
    known, seen = [], 0
    for seat, hand in enumerate(hands):
        with within("hands", seat):
            if not isinstance(hand, list) or not 1 <= len(hand) <= MOST_CARDS:
                raise Invalid(f"A hand is a list of 1 to {MOST_CARDS} cards, not {quote(hand)}.")
            if len(hand) != len(hands[0]):
                raise Invalid(
                    f"This hand has {len(hand)} cards and the first has {len(hands[0])}. "
                    "Send the hands as they were when a trick was led, and the cards played since as moves."
                )
            known.append(_read_cards(hand, seen, in_hand=True))
        seen |= known[-1]

    with within("unseen"):
        listed = [] if position.get("unseen") is None else position["unseen"]
        if not isinstance(listed, list):
            raise Invalid(f"Expected a list of cards, not {quote(listed)}.")
        unseen = _read_cards(listed, seen, in_hand=False)
        unknown = tuple(hand.count("?") for hand in hands)
        if sum(unknown) > len(listed):
            raise Invalid(f"The hands have {sum(unknown)} hidden cards, and only {len(listed)} are listed as unseen.")
    leader = 0 if position.get("player") is None else position["player"]
    if type(leader) not in (int, float) or leader not in range(len(hands)):
        raise Invalid(f"The player to lead is from 0 to {len(hands) - 1}, not {quote(leader)}.", "player")
    return Knowledge(tuple(known), unknown, (0,) * len(hands), unseen), int(leader)


def _read_cards(names: list[Any], seen: int, *, in_hand: bool) -> int:
    cards = 0
    for index, name in enumerate(names):
        if name != "?" or not in_hand:
            with within(index):
                card = read_card(name)
                if (cards | seen) >> card & 1:
                    raise Invalid(f"{NAMES[card]} appears twice.")
            cards |= 1 << card
    return cards


def write_position(knowledge: Knowledge, seat: int) -> dict[str, Any]:
    hands = [
        [NAMES[card] for card in cards_in(known)] + ["?"] * unknown
        for known, unknown in zip(knowledge.known, knowledge.unknown, strict=True)
    ]
    unseen = {"unseen": [NAMES[card] for card in cards_in(knowledge.unseen)]} if any(knowledge.unknown) else {}
    return {"hands": hands, **unseen, "player": seat}
