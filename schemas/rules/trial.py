"""Runs the trial of a game's `rules` in a service's background."""

import contextlib

from engine.errors import Fault
from engine.games.entries import ALGORITHMS
from engine.games.problem import GameProblem
from engine.games.trial.choice import first_choice
from engine.games.trial.tournament import Tournament
from engine.prepared import Parts
from schemas.rules.game import read_rules
from schemas.rules.trial_winner import CODEC


def prepare(inputs: Parts) -> Parts | None:
    """Rules that go wrong in the trial keep the first choice. It is for a job that meets the fault to report it."""
    spec = read_rules(inputs["rules"])
    problem = GameProblem(spec.start(None), spec)
    choice = first_choice(problem)
    with contextlib.suppress(Fault):
        choice = Tournament(problem, ALGORITHMS).run()
    return CODEC.pack(choice)
