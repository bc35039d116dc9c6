"""The ways in which a game problem can be large."""

from collections.abc import Iterator
from typing import Any

from benchmarks.games.matches import game, start
from benchmarks.report import Row
from benchmarks.scaling import scaling_row
from engine.games.game import random_move
from engine.rng import Random

Request = dict[str, Any]


def rows() -> Iterator[Row]:
    yield scaling_row("Trees of 20,000 and 200,000 leaves, solved", tree, 20_000)
    yield scaling_row("Go after 1,000 and 10,000 moves", long_game_of_go, 1_000)
    yield scaling_row("Described games of 400 and 4,000 cells, 500 simulations", described, 400)


def tree(leaves: int) -> Request:
    rng = Random(1)
    branches = [[[rng.draw_seed() % 100 for _ in range(10)] for _ in range(10)] for _ in range(leaves // 100)]
    return {"problem": {"type": "game", "tree": branches}, "algorithm": "alpha_beta"}


def long_game_of_go(plies: int) -> Request:
    """Players who never pass fill their own eyes, so the game goes on."""
    state, rng, moves = start(game("go")), Random(1), list[str]()
    while len(moves) < plies:
        move = random_move(state.game, rng)
        if state.notation.name(move) != "pass" or len(state.game.legal_moves()) == 1:
            moves.append(state.notation.name(move))
            state.game.advance(move)
    return {"problem": game("go") | {"moves": moves}, "budget": {"nodes": 10}}


def described(cells: int) -> Request:
    action = {"name": "take", "params": {"i": f"range({cells})"}, "when": "not taken[i]", "do": "taken[i] = 1"}
    rules = {"state": {"taken": {"shape": [cells]}}, "actions": [action], "no_moves": "lose", "max_plies": cells + 1}
    return {"problem": {"type": "game", "rules": rules}, "algorithm": "mcts", "budget": {"nodes": 500}}
