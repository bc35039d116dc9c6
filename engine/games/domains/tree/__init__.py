"""A game that a request writes out in full."""

import functools
from typing import Any

from engine.games.domains.tree.game import ExplicitTree
from engine.games.domains.tree.hints import TreeHints
from engine.games.domains.tree.notation import TreeNotation, start
from engine.games.spec import GameSpec


def read_tree(root: Any) -> GameSpec:
    tree = ExplicitTree(root)
    return GameSpec(functools.partial(start, tree), TreeNotation, hints=TreeHints, nbytes=tree.nbytes)
