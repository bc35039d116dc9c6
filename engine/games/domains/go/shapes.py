"""The 3 by 3 shapes around a point, numbered so that those which mean the same to the mover are one."""

import numpy as np
from numpy.typing import NDArray

from engine.games.domains.grids import grid_symmetries

AROUND = (1, 3, 5, 7, 0, 2, 6, 8)  # The cells of a shape in the order of a board's steps.
OWN, ENEMY, EDGE = 0, 1, 3
EYE = 0  # The class of every true eye of the mover's.


def shape_classes() -> tuple[NDArray[np.uint16], int]:
    """Return a table by the colour to move and `GoBoard.shape`, and how many classes there are."""
    colours = np.indices((4,) * 8).reshape(8, -1)[::-1]
    places = 4 ** np.arange(8)
    images = [[AROUND.index(image[cell]) for cell in AROUND] for image in [list(range(9)), *grid_symmetries(3, 3)]]
    least = np.min([places @ colours[image] for image in images], axis=0)

    up, left, right, down, *corners = colours == EDGE
    edges_meet = np.equal(corners, [up | left, up | right, down | left, down | right]).all(axis=0)
    possible = ~(up & down | left & right) & edges_meet
    ringed = np.isin(colours[:4], (OWN, EDGE)).all(axis=0)
    false_eye = (colours[4:] == ENEMY).sum(axis=0) + np.any(corners, axis=0) >= 2

    shapes, numbers = np.unique(np.where(possible & (false_eye | ~ringed), least, -1), return_inverse=True)
    swapped = places @ np.where(colours < 2, 1 - colours, colours)
    return np.array([numbers, numbers[swapped]], np.uint16), len(shapes)


SHAPE_CLASSES, SHAPE_COUNT = shape_classes()
