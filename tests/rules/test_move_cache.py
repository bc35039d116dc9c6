"""The moves that a search keeps, beside those that the rules list afresh."""

import random

import pytest

from engine.budget import Budget
from engine.limits import Limits
from tests.rules.support import GALLERY, played


@pytest.mark.parametrize("memory_mb", [1, 256])  # The smaller cache fills and starts again many times.
@pytest.mark.parametrize("name", ["minichess", "quoridor"])
def test_kept_moves_are_the_legal_ones(name, memory_mb):
    rng, budget = random.Random(1), Budget(Limits(60_000, memory_mb=memory_mb))
    keeping, plain = (played(GALLERY[name]).game.copy() for _ in range(2))
    free = budget.bytes_left()
    keeping.cache_moves(budget)
    for _ in range(400):
        line = 0
        while line < 6 and (moves := plain.legal_moves()):
            assert keeping.legal_moves() == moves
            move, line = rng.choice(moves[:4]), line + 1  # So that lines meet.
            keeping.play(move)
            plain.play(move)
        for _ in range(line):
            keeping.undo()
            plain.undo()
    assert 16_000 < free - budget.bytes_left() < free / 10


def test_a_position_is_kept_once():
    budget = Budget(Limits(60_000))
    (game := played(GALLERY["minichess"]).game.copy()).cache_moves(budget)
    game.play(game.legal_moves()[0])
    moves, free = game.legal_moves(), budget.bytes_left()
    assert all(game.legal_moves() == moves for _ in range(100)) and budget.bytes_left() == free


@pytest.mark.parametrize("name", ["hex", "reversi", "described_connect_four"])
def test_moves_that_are_quick_to_list_are_not_kept(name):
    budget = Budget(Limits(60_000))
    free = budget.bytes_left()
    (game := played(GALLERY[name]).game.copy()).cache_moves(budget)
    assert game.legal_moves() and budget.bytes_left() == free
