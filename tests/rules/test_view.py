"""A game's `view`, as /v1/positions gives it."""

import pytest

from engine.errors import Fault
from tests.games.positions import describe
from tests.rules.support import game
from tests.support import refusal

RULES = {
    "names": {"MARK": ["empty", "cross"]},
    "state": {"board": {"shape": [2, 3], "of": "MARK"}, "n": 1},
    "actions": [{"name": "put", "params": {"c": "range(2)"}, "do": "n += 1"}, {"name": "wait"}],
}
VIEW = {
    "board": "board",
    "pieces": {"1": {"symbol": "x", "colour": "#c00"}},
    "clicks": {"put": [[0, "c"], ["n", "c + 1"]]},
}


def test_a_view_comes_with_the_squares_of_each_move():
    problem = game(**RULES, view=VIEW, player_names=["Ann", "Bo"])
    answer = describe(problem)
    assert answer["clicks"] == [[[0, 0], [1, 1]], [[0, 1], [1, 2]], []]
    assert answer["view"] == {
        "board": "board",
        "cells": "squares",
        "first_row": "top",
        "pieces": {"cross": {"symbol": "x", "colour": "#c00"}},
        "player_names": ["Ann", "Bo"],
    }
    assert describe(game(**RULES, view=VIEW | {"outside": "0"}))["view"]["outside"] == "empty"
    assert "view" not in describe(game(**RULES))
    with pytest.raises(Fault, match="off the board"):
        describe(problem | {"moves": ["put(0)"]})


@pytest.mark.parametrize(
    ("change", "place", "cause"),
    [
        ({"board": "bord"}, "board", "Did you mean 'board'?"),
        ({"board": "n"}, "board", "two-dimensional"),
        ({"board": None}, "clicks", "Add board"),
        ({"rows": ["1"]}, "rows", "each of 2 rows"),
        ({"pieces": {"cros": {"symbol": "x"}}}, "pieces/cros", "Did you mean 'cross'?"),
        ({"pieces": {"1": {"symbol": "x", "colour": "url(x)"}}}, "pieces/1/colour", "Expected a colour"),
        ({"outside": "emty"}, "outside", "Did you mean 'empty'?"),
        ({"labels": {"m": "Moves"}}, "labels/m", "no 'm'"),
        ({"clicks": {"pt": []}}, "clicks/pt", "Did you mean 'put'?"),
        ({"clicks": {"put": [["c", "line(board, 0, 0)"]]}}, "clicks/put/0/1", "state alone"),
    ],
)
def test_a_bad_view_is_refused(change, place, cause):
    pointer, detail = refusal(game(**RULES, view=VIEW | change))
    assert pointer == f"/problem/rules/view/{place}" and cause in detail
