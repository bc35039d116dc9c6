"""How large a game's tree is, from a few random games.

Knuth (1975), "Estimating the Efficiency of Backtrack Programs".
"""

import random
from dataclasses import dataclass

from engine.games.game import Game

PROBES = 48
HOPELESS = 1e11  # One game that suggests more nodes than this settles the matter.


@dataclass(frozen=True)
class TreeSize:
    nodes: float
    own_lines: float  # How many lines one player's own moves make, when all the others are fixed.
    plies: float  # Of a game, or of as much of one as was looked at.


def estimate_tree(game: Game) -> TreeSize:
    """It counts and uses a fixed seed, so the answer is the same on any machine. The game is left as it was."""
    generator, probes = random.Random(0), list[TreeSize]()
    while len(probes) < PROBES and not (probes and probes[-1].nodes > HOPELESS):
        probes.append(_probe(game, generator))
    return TreeSize(*(sum(vars(probe)[name] for probe in probes) / len(probes) for name in vars(probes[0])))


def _probe(game: Game, generator: random.Random) -> TreeSize:
    nodes, width, own, plies = 1.0, 1.0, [1.0] * game.players, 0
    while (moves := game.legal_moves()) and plies + 1 < game.horizon:
        width = min(width * len(moves), HOPELESS**2)
        nodes += width
        if not game.is_chance():
            own[game.player()] = min(own[game.player()] * len(moves), HOPELESS)
        game.play(moves[int(generator.random() * len(moves))])
        plies += 1
    for _ in range(plies):
        game.undo()
    return TreeSize(nodes, max(own), plies)
