"""Local shapes that are usually urgent, from Gelly, Wang, Munos and Teytaud (2006), "Modification of UCT with Patterns
in Monte-Carlo Go"."""

import numpy as np

from engine.games.domains.grids import grid_symmetries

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
