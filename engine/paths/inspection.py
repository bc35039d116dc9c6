"""Steps through any Space from plain Python, for the conformance suite and for debugging a new domain."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import cython

from engine.paths.algorithms.distances import UNLIMITED

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.paths.space import NO_MOVE, Space, Step
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.paths.space import NO_MOVE, Space, Step


class StateView(NamedTuple):
    label: Any
    is_goal: bool
    estimate: float
    successors: list[tuple[int, float, bytes]]  # Move, cost and state.


def begin(space: Space) -> bytes:
    """Attach the space to a budget without limits, as a search would, and return its start."""
    space.attach(Budget(UNLIMITED), None)
    return bytes(cython.cast(cython.p_char, space.start)[: 8 * space.words])


def inspect(space: Space, state: bytes, after: int = NO_MOVE, arrival: int = NO_MOVE) -> StateView:
    """Describe a state that this space has given, with the moves above `after`."""
    buffer = bytearray(state + b"\xa5" * len(state))  # A successor must overwrite all of its half.
    here = cython.cast(cython.p_ulonglong, cython.cast(cython.p_char, buffer))
    step = cython.declare(Step)
    step.move, step.arrival, step.state = after, arrival, here + space.words
    successors = []
    while space.advance(here, cython.address(step)):
        successors.append((step.move, step.cost, bytes(buffer[len(state) :])))
    if buffer[: len(state)] != state:
        raise AssertionError("The space changed the state that it was expanding.")
    return StateView(space.label(here), space.is_goal(here), space.estimate(here), successors)
