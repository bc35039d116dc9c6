"""Games of Go self-play, from which its playouts and its priors are learnt."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.games.domains.go import SPEC
from engine.games.state import GameState
from schemas import local

RANDOM_PLIES, RANDOM_SHARE = 3, 0.02  # So that no two games are alike, and that blunders are met too.
UNEVEN, DECIDED = 0.4, 0.97  # Values.
LARGEST_KOMI = 60.5


@dataclass(frozen=True)
class Turn:
    move: str
    value: float
    visits: dict[str, int]


@dataclass(frozen=True)
class PlayedGame:
    size: int
    turns: list[Turn]

    def replay(self) -> Iterator[tuple[Any, Turn]]:
        """Yield one and the same state, as it stands before each turn."""
        state = new_game(self.size)
        for turn in self.turns:
            yield state, turn
            state.game.advance(state.notation.parse(turn.move))


def new_game(size: int) -> GameState:
    return GameState(SPEC.start(None, size=size, komi=7.5), SPEC)


def visit_shares(state: GameState, turn: Turn) -> tuple[list[int], list[float]]:
    """Return the legal moves but the pass, and the share of the visits that each had."""
    visits = {state.notation.parse(name): count for name, count in turn.visits.items() if name != "pass"}
    moves, total = state.game.legal_moves()[:-1], sum(visits.values())
    return moves, [visits.get(move, 0) / total for move in moves]


def play(size: int, simulations: int, rng: random.Random) -> PlayedGame:
    """The komi follows the game and keeps it even, since in a decided game every move is as good as another."""
    komi, turns = 7.5, list[Turn]()
    while len(turns) < 2 * size * size:
        moves = [turn.move for turn in turns]
        problem = {"type": "game", "game": "go", "options": {"size": size, "komi": komi}, "moves": moves}
        request = {"problem": problem, "algorithm": "mcts", "params": {"top": 12}, "budget": {"nodes": simulations}}
        result = local.solve(request | {"seed": rng.getrandbits(31)})["result"]
        move, visits = result["move"], {entry["move"]: entry["visits"] for entry in result["moves"]}
        if move == "pass":
            break
        if len(turns) < RANDOM_PLIES or rng.random() < RANDOM_SHARE:
            move = rng.choice([name for name in visits if name != "pass"])
        black_value = -result["value"] if len(turns) % 2 else result["value"]
        if abs(black_value) > UNEVEN:
            komi = max(-LARGEST_KOMI, min(komi + round(0.6 * size * black_value * abs(black_value)), LARGEST_KOMI))
        turns.append(Turn(move, result["value"], visits))
        if len(turns) > 0.8 * size * size and all(abs(turn.value) > DECIDED for turn in turns[-2:]):
            break
    return PlayedGame(size, turns)
