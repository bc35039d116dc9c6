"""Which edits of its rules a model survives."""

import pytest

from tests.rules.support import game, played

TAKE = {"name": "take", "params": {"k": "range(1, 4)"}, "when": "k <= n", "do": "n = less(k)"}
RULES = {"constants": {"ONE": 1}, "state": {"n": 9}, "functions": "def less(k): return n - k * ONE", "actions": [TAKE]}


def features(**changes):
    return played(game(**RULES | changes)).features


@pytest.mark.parametrize(
    "changes",
    [
        {"functions": ["# Takes some away.", "def less( k ):", "", "  return (n - k*ONE)  # So."]},
        {"functions": [RULES["functions"], "def score(): return n / TEN"], "constants": {"TEN": 10, "ONE": "11 - TEN"}}
        | {"evaluate": "score()"},
        {"actions": [TAKE | {"params": {"k": [1, 2, 3]}, "playout_weight": "k", "notation": "-{k}"}]},
        {"description": "Nim.", "view": {"labels": {"n": "Left"}}, "max_plies": 77, "players": 2, "chance": []},
    ],
)
def test_harmless_edits(changes):
    assert features(**changes).identity() == features().identity()


@pytest.mark.parametrize(
    "changes",
    [
        {"functions": "def less(k): return n + k * ONE"},
        {"constants": {"ONE": 2}},
        {"state": {"n": 9, "m": 0}},
        {"actions": [TAKE | {"params": {"k": "range(1, 5)"}}]},
        {"actions": [TAKE | {"after": "n != 3"}]},
        {"actions": [TAKE | {"requires": [{"when": "k != 3", "else": "No."}]}]},
        {"no_moves": "lose"},
        {"end": [{"when": "n == 1", "winner": 0}]},
    ],
)
def test_edits_that_make_another_game(changes):
    assert not features(**changes).accepts(features().identity())


def test_a_model_of_format_1_keeps_its_game():
    stored = "rules c88ff7f320eeeb6ab002117a075f33db"
    assert features().accepts(stored)
    assert features(description="Nim.", evaluate="n / 9", actions=[TAKE | {"playout_weight": 2}]).accepts(stored)
    assert not features(constants={"ONE": 2}).accepts(stored)
