"""OpenSpiel's C++ MCTS, as a baseline for speed and as an opponent."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pyspiel

from benchmarks.games.matches import Problem, game, start
from benchmarks.report import seconds, solve
from engine.errors import Invalid
from engine.games.game import random_move
from engine.games.state import GameState
from engine.rng import Random

MEMORY_MB = 2_000


def _point(texts: list[str]) -> str:
    row, column = map(int, re.findall(r"\d+", texts[0]))
    return f"{chr(ord('a') + column)}{row + 1}"


def _draughts(texts: list[str]) -> str:
    squares = [texts[0][:2], *(text[2:] for text in texts)]
    return "-".join(str(4 * int(name[1]) - (ord(name[0]) - ord("a")) // 2) for name in squares)


def _backgammon(texts: list[str]) -> str:
    if roll := re.search(r"roll: (\d\d)", texts[0]):
        return roll[1]
    return " ".join(word for text in texts for word in text.split()[2:] if word != "Pass") or "pass"


@dataclass(frozen=True)
class SharedGame:
    title: str
    problem: Problem
    peer_name: str
    spell: Callable[[list[str]], str]  # From OpenSpiel's names for the actions of one turn to our move.
    target: int | None = None  # Times its simulations a second.
    match_games: int = 10


SHARED_GAMES = (
    SharedGame("Tic-tac-toe", game("tic_tac_toe"), "tic_tac_toe", _point),
    SharedGame("Connect Four", game("connect_four"), "connect_four", lambda texts: str(int(texts[0][1]) + 1), 10, 16),
    SharedGame("Othello", game("othello"), "othello", "".join, 20, 8),
    SharedGame("Checkers", game("checkers"), "checkers", _draughts, 20, 6),
    SharedGame("Chess", game("chess"), "chess", "".join, 15, 6),
    SharedGame("Gomoku", game("mnk"), "mnk", _point, 30, 10),
    SharedGame("Go, 9 by 9", game("go", size=9), "go(board_size=9)", lambda texts: texts[0][2:], 6, 4),
    SharedGame("Backgammon", game("backgammon"), "backgammon", _backgammon, 10, 8),
)


def bot(peer_game: Any, simulations: int, seed: int, *, solver: bool, **limits: float) -> Any:
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(peer_game, evaluator, math.sqrt(2), simulations, MEMORY_MB, solver, seed, False, **limits)


def simulations_a_second(shared: SharedGame, at_least_s: float) -> float:
    peer_game, simulations = pyspiel.load_game(shared.peer_name), 32
    state = peer_game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    while (taken := seconds(bot(peer_game, simulations, 1, solver=False).step, state)) < at_least_s:
        simulations = int(simulations * min(8, 1.3 * at_least_s / taken))
    return simulations / taken


def turns(state: Any) -> Iterator[tuple[list[str], Any]]:
    """Yield each whole turn as its actions' names and the state after them. A capture or a double takes several."""
    for action in state.legal_actions():
        name, after = state.action_to_string(action), state.child(action)
        if after.current_player() == state.current_player():
            yield from (([name, *rest], end) for rest, end in turns(after))
        else:
            yield [name], after


def follow(shared: SharedGame, state: Any, ours: GameState, move: int) -> Any:
    """Return OpenSpiel's state after one of our moves."""
    for names, after in turns(state):
        try:
            if ours.notation.parse(shared.spell(names)) == move:
                return after
        except Invalid:
            continue  # Such as a repetition in Go, which OpenSpiel allows.
    raise LookupError(f"OpenSpiel has no move {ours.notation.name(move)} in\n{state}")


def play(shared: SharedGame, seed: int, time_ms: int) -> float:
    """Return our points from one game. Whichever rules end it first decide it. We start when the seed is even."""
    peer_game, luck = pyspiel.load_game(shared.peer_name), Random(seed)
    peer = bot(peer_game, 10**9, seed, solver=True, max_wall_clock_time=time_ms / 1000)
    state, ours = peer_game.new_initial_state(), start(shared.problem)
    seat, peer_seat = seed % 2, seed % 2 ^ max(0, state.current_player())
    moves: list[str] = []
    while not ours.game.is_over():
        if ours.game.is_chance():
            move = random_move(ours.game, luck)
            state = follow(shared, state, ours, move)
        elif ours.game.player() == seat:
            job = solve(shared.problem | {"moves": moves}, seed=luck.draw_seed(), time_ms=time_ms)
            move = ours.notation.parse(job["result"]["move"])
            state = follow(shared, state, ours, move)
        else:
            names, mover = [], state.current_player()
            while state.current_player() == mover:
                names.append(state.action_to_string(action := peer.step(state)))
                state.apply_action(action)
            move = 0 if state.is_terminal() else ours.notation.parse(shared.spell(names))
        if state.is_terminal():
            return points_for(state.returns()[peer_seat])
        moves.append(ours.notation.name(move))
        ours.game.advance(move)
    return points_for(ours.notation.payoffs()[seat])


def points_for(payoff: float) -> float:
    return 1 if payoff > 0 else 0 if payoff < 0 else 0.5
