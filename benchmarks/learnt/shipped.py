"""The backgammon network that ships, as GNU Backgammon judges it."""

import random
import statistics
from collections.abc import Iterator
from pathlib import Path

import gnubg_nn

from benchmarks.learnt.counted import BACKEND, timed_player
from benchmarks.report import Row
from engine.games.features import cells_of
from engine.games.problem import GameProblem
from schemas.problems import read_problem
from service.cli.match.players import Turn

JUDGED_PLAYS = 600
PLAYS_LOOKED_AT = 4  # By the judge at two plies: those that it likes best at none, and ours.


def winning_chance(state: GameProblem, play: int, plies: int) -> float:
    state.game.play(play)
    cells, is_over = cells_of(state.features), state.game.is_over()
    state.game.undo()
    return 1.0 if is_over else 1 - float(gnubg_nn.probabilities([cells[27:], cells[1:26]], plies)[0])


def backgammon_errors() -> Row:
    problem, rng, losses = {"type": "game", "game": "backgammon"}, random.Random(1), list[float]()
    player = timed_player(problem | {"moves": ["3-1"]}, {}, 50)
    while len(losses) < JUDGED_PLAYS:
        state, moves = read_problem(problem, BACKEND.library), list[str]()
        assert isinstance(state, GameProblem)
        while not state.game.is_over():
            legal = state.game.legal_moves()
            if state.game.is_chance() or len(legal) == 1:
                move = rng.choices(legal, [state.game.probability(each) for each in legal])[0]
            else:
                move = state.notation.parse(player.choose(Turn(problem | {"moves": moves}, {}, 1, "")))
                best = sorted(legal, key=lambda play: -winning_chance(state, play, 0))[:PLAYS_LOOKED_AT]
                chances = {play: winning_chance(state, play, 2) for play in {move, *best}}
                losses.append(max(chances.values()) - chances[move])
            moves.append(state.notation.name(move))
            state.game.advance(move)
    mean, margin = statistics.mean(losses), 1.96 * statistics.stdev(losses) / len(losses) ** 0.5
    ours = f"{mean:.3%} ± {margin:.3%} over {len(losses)} plays"
    measure = "Backgammon at 50 ms: winning chances lost a play"
    return Row(measure, ours, "Judged by GNU Backgammon's network at 2 plies", target="0.1%", met=mean <= 0.001)


def run(data: Path | None) -> Iterator[Row]:
    yield backgammon_errors()
