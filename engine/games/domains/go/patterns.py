"""Local shapes that are usually urgent, from Gelly, Wang, Munos and Teytaud (2006), "Modification of UCT with Patterns
in Monte-Carlo Go"."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.games.domains.grids import grid_symmetries

WEIGHTS_FILE = Path(__file__).with_name("priors.npy")  # Of the features in priors.py, which end with these shapes.

# The move is in the middle. X and O are the two colours, either way round; x is not X, o is not O, and # is the edge.
SHAPES = {
    "enclosing hane": "XOX ... ???",
    "hane": "XO. ... ?.?",
    "turn": "XO? X.. ?.?",
    "hane at the head": "XOO ... ?.?",
    "cut of an unprotected diagonal": "XO? O.o ?o?",
    "cut of a peeped diagonal": "XO? O.X ???",
    "push through a jump": "?X? O.O ooo",
    "chase along the edge": "X.? O.? ###",
    "block under a stone": "?X? x.O ###",
    "descent": "?XO ?.x ###",
    "cut on the edge": "?XO O.X ###",
}
AROUND = (1, 3, 5, 7, 0, 2, 6, 8)  # The cells of a shape in the order of a board's steps.


def urgent_shapes() -> bytes:
    """Return a flag for every neighbourhood: the colours at a board's eight steps, two bits each, the first highest."""
    urgent = np.zeros((4,) * 8, np.uint8)
    for ours, theirs in (0, 1), (1, 0):
        colours = {"X": [ours], "O": [theirs], ".": [2], "#": [3], "x": [theirs, 2], "o": [ours, 2], "?": [0, 1, 2, 3]}
        for shape in SHAPES.values():
            cells = shape.replace(" ", "")
            for image in [list(range(9)), *grid_symmetries(3, 3)]:
                urgent[np.ix_(*(colours[cells[image[cell]]] for cell in AROUND))] = 1
    return urgent.tobytes()


def shape_classes() -> tuple[NDArray[np.uint16], int]:
    """Number the neighbourhoods that differ by more than a reflection, and return that table and how many there are.

    It has a row for each colour to move, so that a number means the same shape to both. Impossible ones get 0.
    """
    colours = np.indices((4,) * 8).reshape(8, -1)
    places = 4 ** np.arange(7, -1, -1)
    images = [[AROUND.index(image[cell]) for cell in AROUND] for image in [list(range(9)), *grid_symmetries(3, 3)]]
    least = np.min([places @ colours[image] for image in images], axis=0)
    up, left, right, down, *corners = colours == 3
    possible = ~(up & down | left & right) & np.all(
        np.equal(corners, [up | left, up | right, down | left, down | right]), 0
    )
    shapes, numbers = np.unique(np.where(possible, least, -1), return_inverse=True)
    swapped = places @ np.where(colours < 2, 1 - colours, colours)
    return np.array([numbers, numbers[swapped]], np.uint16), len(shapes)
