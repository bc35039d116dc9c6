"""Asks about positions as an application would."""

import pytest

from engine.errors import Invalid
from schemas.library import MemoryLibrary
from schemas.positions import describe_position
from schemas.problems import read_problem
from schemas.refusals import errors_of


def game(name, moves=(), **fields):
    return {"type": "game", "game": name, "moves": list(moves), **fields}


def describe(problem):
    return describe_position({"problem": problem}, MemoryLibrary())


def engine_game(problem):
    return read_problem(problem, MemoryLibrary())


def objection(problem):
    """Return the pointer and detail with which a position is refused."""
    with pytest.raises(Invalid) as caught:
        describe(problem)
    error = errors_of(caught.value)[0]
    return error["pointer"], error["detail"]


def legal_names(state):
    return [state.notation.name(move) for move in state.notation.listed_moves()]


def playout_payoffs(state, rng, *, heavy):
    playout = state.playout(heavy=heavy)
    playout.run(rng)
    return playout.payoffs[: state.game.players]
