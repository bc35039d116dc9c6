"""Go as SGF and GTP have it, where either colour may move at any time, turned into a position and moves in turn."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

PASS = "pass"
Stone = tuple[int, str]  # A player, and a point as GTP writes it or `PASS`.
Point = tuple[int, int]  # The row from the top, and the column.


def in_turn(stones: Sequence[Stone], first: int) -> Iterator[tuple[int, str]]:
    """Yield each stone with its index, and a pass before one that is out of turn. Passes that were sent are dropped.

    So play that goes on after two passes is still one game.
    """
    mover = first
    for index, (player, point) in enumerate(stones):
        if point != PASS:
            if player != mover:
                yield index, PASS
            yield index, point
            mover = 1 - player


def set_up(owners: Mapping[Point, int], size: int, player: int) -> dict[str, Any]:
    rows = ["".join("XO."[owners.get((row, column), 2)] for column in range(size)) for row in range(size)]
    return {"rows": rows, "player": player}


def fixed_handicap(count: int, size: int) -> list[Point]:
    """Place the stones as section 4.1.1 of the GTP specification does. There are none if it allows no such handicap."""
    if size < 7 or not 2 <= count <= (9 if size % 2 and size > 7 else 4):
        return []
    near = 3 if size >= 13 else 2
    middle, far = size // 2, size - 1 - near
    corners = [(far, near), (near, far), (near, near), (far, far)]
    sides = [(middle, near), (middle, far), (far, middle), (near, middle)]
    has_centre = count > 4 and count % 2
    return (corners + sides)[: count - has_centre] + [(middle, middle)] * has_centre
