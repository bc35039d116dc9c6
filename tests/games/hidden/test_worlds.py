"""The worlds of a described game: they fit what was seen, and come as often as chance makes them."""

import itertools
import math
import random
from collections import Counter

import pytest

from engine.budget import Budget
from engine.errors import Invalid
from engine.games.domains.described.hidden import information
from engine.limits import Limits
from engine.rng import Random
from tests.games.hidden.games import GALLERY, OTHERS, concealed, random_history, seen_by, urn, with_rules
from tests.games.positions import describe, objection
from tests.support import refusal, result, solve

KUHN = GALLERY["kuhn_poker"]
GUESSED = with_rules(KUHN, guess="card[1 - viewer] = (card[viewer] + 1 + random(2)) % 3")
FACING_A_BET = {"state": {"card": ["jack", "king"], "paid": [2, 1], "turns": 1}, "player": 1}


def worlds(problem, count, seed=1):
    """Yield the game in one world after another."""
    state, rng = concealed(problem), Random(seed)
    state.game.attach(Budget(Limits(time_ms=60_000, nodes=1)))
    state.information_set.count_worlds()
    for _ in range(count):
        state.information_set.enter_random_world(rng)
        yield state


@pytest.mark.parametrize("listed", [True, False])
def test_worlds_come_by_their_probability(listed, monkeypatch):
    if not listed:
        monkeypatch.setattr(information, "MOST_LISTING_STEPS", 0)
        monkeypatch.setattr(information, "FEWEST_LISTING_STEPS", 0)
    problem = urn(5) | {"moves": ["draw(0)", "draw(1)", "draw(2)", "signal(0)"]}
    exact = {
        (a, b, c): (1 + a) * (1 + b) / (14 - a) * (1 + c) / (13 - a - b) * (4 if (a + b + c) % 2 == 0 else 1)
        for a, b, c in itertools.permutations(range(5), 3)
    }
    assert next(worlds(problem, 1)).information_set.count_worlds() == (60 if listed else math.inf)
    drawn = Counter(tuple(state.notation.position()["state"]["drawn"]) for state in worlds(problem, 20_000))
    distance = sum(abs(drawn[world] / 20_000 - weight / sum(exact.values())) for world, weight in exact.items()) / 2
    assert set(drawn) <= set(exact) and distance < 0.05  # Ignoring the weights would make it over 0.3.


def test_hidden_choices_count_as_uniform():
    """After `pick(0)` there is one way to go on, after `pick(1)` three. Both picks are as likely all the same."""
    pick = {
        "name": "pick",
        "params": {"n": "range(3)"},
        "seen_by": False,
        "when": "player == 0 and n <= LAST[first + 1]",
    }
    pick["do"] = ["if first < 0: first, next_player = n, 0"]
    say = {"name": "say", "params": {"n": [0, 1]}, "when": "player == 1", "do": "said = n"}
    rules = {"constants": {"LAST": [1, 0, 2]}, "state": {"first": -1, "said": -1}, "visible": {"first": "viewer == 0"}}
    rules |= {"actions": [pick, say], "end": [{"when": "said >= 0", "payoffs": ["0", "said == first"]}]}
    job = solve({"type": "game", "rules": rules, "moves": ["pick(0)", "pick(0)"]}, "average_over_deals", {"top": 2})
    assert [entry["value"] for entry in job["result"]["moves"]] == pytest.approx([0.5, 0.5])
    assert (job["stats"]["possible_deals"], job["stats"]["solved_exactly"]) == (4, True)


@pytest.mark.parametrize(
    ("name", "plies"),
    [("hearts", 75), ("hearts", 95), ("crazy_eights", 70), ("battleship", 35), ("deck", 80), ("mastermind", 24)],
)
def test_every_world_would_have_looked_the_same(name, plies):
    problem = (GALLERY | OTHERS)[name]
    problem = problem | {"moves": random_history(problem, random.Random(plies), plies)}
    mover = describe(problem)["player"]
    histories = {tuple(state.game.moves_so_far()) for state in worlds(problem, 60)}
    assert len(histories) > 1
    for history in sorted(histories)[:8]:
        assert seen_by(mover, problem | {"moves": list(history)}) == seen_by(mover, problem)


def test_sampled_hands_of_hearts_are_spread_as_all_the_deals_that_fit():
    problem = GALLERY["hearts"] | {"moves": random_history(GALLERY["hearts"], random.Random(5), 96)}
    moves, real = problem["moves"], describe(problem)
    hands = [sorted(set(hand) - {"none"}) for hand in real["position"]["state"]["hand"]]
    places = [
        moves.index(f"deal({card})") for seat, hand in enumerate(hands) if seat != real["player"] for card in hand
    ]
    cards, exact, deals = [moves[place] for place in places], Counter(), 0
    for first in itertools.combinations(cards, 2):
        for second in itertools.combinations([card for card in cards if card not in first], 2):
            dealt = dict(zip(places, [*first, *second, *(c for c in cards if c not in first + second)], strict=True))
            try:
                describe(problem | {"moves": [dealt.get(ply, move) for ply, move in enumerate(moves)]})
            except Invalid:
                continue
            deals += 1
            exact.update((place % 4, card[5:7]) for place, card in dealt.items())
    drawn = Counter()
    for state in worlds(problem, 2_000):
        drawn.update(
            (seat, card) for seat, hand in enumerate(state.notation.position()["state"]["hand"]) for card in hand
        )
    assert 1 < deals < 90  # Some suit has been shown void.
    # Successive worlds are alike, so these count for about 200 independent ones.
    for seat, card in itertools.product({place % 4 for place in places}, [card[5:7] for card in cards]):
        assert drawn[seat, card] / 2_000 == pytest.approx(
            exact[seat, card] / deals, abs=0.12 if exact[seat, card] else 0
        )


@pytest.mark.parametrize("algorithm", ["ismcts", "average_over_deals"])
def test_without_a_world_the_move_is_still_legal(algorithm):
    """Eight hidden digits, of which only a hash is shown: there is no gradient to follow."""
    digit = {"name": "digit", "params": {"d": "range(50)"}, "when": "count < 8", "seen_by": False}
    digit["do"] = ["secret = (secret * 48271 + d) % 2147483647", "count += 1"]
    rules = {"players": 1, "state": {"secret": 1, "count": 0, "done": 0}, "visible": {"secret": "count == 8"}}
    rules |= {
        "chance": [digit],
        "actions": [{"name": "stop", "do": "done = 1"}],
        "end": [{"when": "done", "winner": 0}],
    }
    job = solve(
        {"type": "game", "rules": rules, "moves": [f"digit({d})" for d in range(40, 48)]}, algorithm, time_ms=60
    )
    assert job["result"]["move"] == "stop" and len(job["warnings"]) == 1 and "before a world" in job["warnings"][0]


def test_other_players_choose_by_what_they_have_seen():
    """Player 1 calls with a king and folds a jack. So a queen who bets wins 1 or loses 2."""
    problem = KUHN | {"moves": ["deal(queen)", "deal(jack)"]}
    found = result(problem, "ismcts", {"moves": ["bet"]}, nodes=20_000)
    assert found["value"] == pytest.approx(-0.5, abs=0.08)


def test_averaging_takes_games_of_chance_and_of_four():
    """With open cards and a king, a call wins 2 against either card, and a fold loses 1."""
    job = solve(KUHN | {"moves": ["deal(jack)", "deal(king)", "bet"]}, "average_over_deals", {"top": 2})
    assert {entry["move"]: entry["value"] for entry in job["result"]["moves"]} == {"call": 2, "fold": -1}
    hearts = GALLERY["hearts"] | {"moves": random_history(GALLERY["hearts"], random.Random(1), 60)}
    job = solve(hearts, "average_over_deals", nodes=3_000, threads=2)
    assert job["stats"]["deals"] > 3 and (job["stats"]["solved_exactly"], job["warnings"]) == (False, [])


def test_a_guess_serves_a_position():
    views = [
        FACING_A_BET | {"state": FACING_A_BET["state"] | {"card": [other, "king"]}} for other in ("jack", "queen", None)
    ]
    results = [result(GUESSED | {"position": view}, nodes=500) for view in views]
    assert results[0] == results[1] == results[2] and (results[0]["move"], results[0]["value"]) == ("call", 2)
    assert describe(GUESSED | {"position": views[2]})["position"]["state"]["card"] == [None, "king"]
    assert objection(GUESSED | {"position": views[2], "moves": ["call"]})[0] == "/problem/moves/0"
    views[2]["state"]["turns"] = None
    assert "turns is null" in objection(GUESSED | {"position": views[2]})[1]


def test_random_and_shuffle_are_uniform():
    guess = ["order = [0, 1, 2]", "shuffle(order)", "drawn = order", "shuffle(drawn[1:3])", "drawn[0] += 3 * random(2)"]
    problem = with_rules(urn(5), guess=guess) | {"position": {"state": {"count": 3, "sign": 0}}}
    drawn = Counter(tuple(state.notation.position()["state"]["drawn"]) for state in worlds(problem, 2_400))
    assert len(drawn) == 12 and sum((count - 200) ** 2 / 200 for count in drawn.values()) < 31.3  # p = 0.001.


@pytest.mark.parametrize(
    ("guess", "words"),
    [
        ("card[viewer] = jack", "card[1] is seen to be 2, and after the guess it is seen to be 0"),
        ("card[0] = random(0)", "random(n) takes n from 1"),
        ("card[0] = none + 1; card[2 + turns] = 0", "outside card"),
    ],
)
def test_a_guess_that_goes_wrong_names_its_place(guess, words):
    place, detail = refusal(with_rules(KUHN, guess=guess) | {"position": FACING_A_BET}, nodes=50)
    assert place == "/problem/rules/guess" and words in detail
