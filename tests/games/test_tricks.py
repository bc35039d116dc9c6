"""The rules of `tricks` with open hands, against a plain recursive solver and OpenSpiel's double-dummy solver."""

import functools
import random

import pytest

from schemas.local import solve
from tests.games.positions import describe, engine_game, game, objection
from tests.support import result

RANKS = "23456789TJQKA"


def deal(rng, seats, size, spare=0, ranks=RANKS, suits="CDHS"):
    deck = rng.sample([rank + suit for rank in ranks for suit in suits], seats * size + spare)
    return [deck[seat * size : (seat + 1) * size] for seat in range(seats)], deck[seats * size :]


def tricks(hands, moves=(), trump=None, **position):
    return game("tricks", moves, options={"trump": trump}, position={"hands": hands, **position})


def follow(hand, table):
    return [card for card in hand if table and card[1] == table[0][1]] or list(hand)


@functools.cache
def margins(hands, seat, trump, table=()):
    """For each card that `seat` may play, how many more of the remaining tricks its side takes than the other."""
    found = {}
    for card in follow(hands[seat], table):
        rest = tuple(hand - {card} for hand in hands)
        trick, following, gain = (*table, card), (seat + 1) % len(hands), 0
        if len(trick) == len(hands):
            suit = trump if any(played[1] == trump for played in trick) else trick[0][1]
            winning = max((played for played in trick if played[1] == suit), key=lambda played: RANKS.index(played[0]))
            following, trick = (following + trick.index(winning)) % len(hands), ()
            gain = (-1) ** (following + seat)
        later = max(margins(rest, following, trump, trick).values()) if rest[following] else 0
        found[card] = gain + later * (-1) ** (following + seat)
    return found


@pytest.mark.parametrize(("seats", "size"), [(2, 6), (4, 3), (4, 4)])
@pytest.mark.parametrize("algorithm", ["double_dummy", "progressive_deepening", "average_over_deals", "alpha_beta"])
def test_every_card_gets_its_exact_value(algorithm, seats, size):
    rng = random.Random(size)
    for _ in range(25):
        hands, _ = deal(rng, seats, size, ranks=RANKS[-6:])
        leader, trump = rng.randrange(seats), rng.choice([None, "S", "C"])
        table = []
        for step in range(rng.randrange(seats)):
            table.append(rng.choice(follow(hands[(leader + step) % seats], table)))
        mover = (leader + len(table)) % seats
        expected = margins(tuple(frozenset(hand) - set(table) for hand in hands), mover, trump, tuple(table))
        found = result(tricks(hands, table, trump, player=leader), algorithm, {"top": 13}, time_ms=30_000)
        assert (found["outcome"], found["player"]) == ("optimal", mover)
        assert {entry["move"]: round(entry["value"] * size) for entry in found["moves"]} == expected


@pytest.mark.parametrize(("seats", "size", "suits"), [(2, 9, "CDHS"), (4, 5, "CDHS"), (4, 5, "HS"), (4, 6, "DHS")])
def test_partition_search_agrees_with_plain_alpha_beta(seats, size, suits):
    """`alpha_beta` knows the rules alone: no equivalent cards, no quick tricks and no table."""
    rng = random.Random(size)
    for _ in range(60 if size == 5 else 6):
        problem = tricks(deal(rng, seats, size, suits=suits)[0], trump=rng.choice([None, "S", "S"]))
        found, expected = (result(problem, name, {"top": 13}, time_ms=30_000) for name in ("auto", "alpha_beta"))
        assert {(e["move"], e["value"]) for e in found["moves"]} == {(e["move"], e["value"]) for e in expected["moves"]}
        assert describe(problem | {"moves": found["pv"]})["payoffs"][0] == found["value"]


def test_a_deal_that_is_not_solved_in_time_says_so():
    problem = tricks(deal(random.Random(0), 4, 13)[0])
    job = solve({"problem": problem, "budget": {"nodes": 200}})
    assert (job["algorithm"], job["result"]["outcome"]) == ("double_dummy", "feasible")
    assert job["result"]["move"] in describe(problem)["moves"] and "before the deal was solved" in job["warnings"][0]
    assert result(problem, memory_mb=1, time_ms=60_000)["score"] == result(problem, time_ms=60_000)["score"]


def test_whole_deals_against_open_spiel():
    """Its bridge scores a contract by double dummy as soon as the bidding ends."""
    pyspiel = pytest.importorskip("pyspiel")
    rng = random.Random(3)
    bridge = pyspiel.load_game("bridge")
    for _ in range(2):
        hands, _ = deal(rng, 4, 13)
        state = bridge.new_initial_state()
        for cards in zip(*hands, strict=True):
            for card in cards:
                state.apply_action(4 * RANKS.index(card[0]) + "CDHS".index(card[1]))
        for call in "1♠", "Pass", "Pass", "Pass":
            state.apply_action(next(act for act in state.legal_actions() if state.action_to_string(act) == call))
        taken = int(str(state).split("Declarer tricks: ")[1].split()[0])
        found = result(tricks(hands, trump="S", player=1), time_ms=60_000)
        assert (found["outcome"], found["score"]) == ("optimal", 13 - 2 * taken)


def test_partners_share_a_payoff_and_keep_their_own_seats():
    hands = [["2H", "3C"], ["3H", "4C"], ["AH", "AC"], ["4H", "5C"]]
    assert describe(tricks(hands, ["2h", "3H", "AH"]))["player"] == 3
    after_a_trick = describe(tricks(hands, ["2H", "3H", "AH", "4H"]))
    assert after_a_trick["position"] == {"hands": [["3C"], ["4C"], ["AC"], ["5C"]], "player": 2}
    assert describe(tricks(hands, ["2H", "3H", "AH", "4H", "AC", "5C", "3C", "4C"]))["payoffs"] == [1, -1, 1, -1]


def test_positions_share_a_key_only_if_their_cards_rank_alike():
    def key(*hands, **options):
        return engine_game(tricks(list(hands), **options)).game.key()

    assert key(["AS", "2H"], ["KS", "9H"]) == key(["4S", "3H"], ["3S", "4H"]) != key(["KS", "2H"], ["AS", "9H"])
    assert key(["AS", "2H"], ["KS", "9H"]) != key(["AS", "2H"], ["KS", "9H"], player=1)


@pytest.mark.parametrize(
    ("problem", "pointer", "words"),
    [
        (tricks([["AS", "KS"], ["2H", "as"]]), "/position/hands/1/1", "AS appears twice"),
        (tricks([["AS"], ["?"]], unseen=["2H", "AS"]), "/position/unseen/1", "twice"),
        (tricks([["AS"], ["1S"]]), "/position/hands/1/0", "rank"),
        (tricks([["AS", "KS"], ["2H"]]), "/position/hands/1", "has 1 cards"),
        (tricks([["AS"], ["KS"], ["QS"]]), "/position/hands", "two or four"),
        (tricks([["AS", "KS"], ["?", "?"]], unseen=["2H"]), "/position/unseen", "only 1"),
        (tricks([["AS"], ["KS"]], player=2), "/position/player", "0 to 1"),
        (tricks([["AS", "2H"], ["KS", "3H"]], ["AS", "3H"]), "/moves/1", "must follow suit, with KS"),
        (tricks([["AS"], ["KS"]], ["KS"]), "/moves/0", "does not hold"),
        (tricks([["AS", "2H"], ["?", "?"]], ["AS", "3H"], unseen=["3H", "KS"]), "/moves/1", "no deal"),
        (tricks([["AS", "KS"], ["?", "?"]], ["AS", "3H", "KS", "2S"], unseen=["3H", "4H", "2S"]), "/moves/3", "spades"),
        (game("tricks"), "/position", "needs a position"),
    ],
)
def test_what_cannot_be_is_refused(problem, pointer, words):
    place, detail = objection(problem)
    assert place == "/problem" + pointer and words in detail
