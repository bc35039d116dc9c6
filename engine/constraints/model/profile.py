"""Resource profiles: how much some tasks use at each time. Every number is an integer that a float holds exactly."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    ProfileStep: Any
    qsort: Any
else:
    from cython.cimports.libc.stdlib import qsort


def add_task(
    steps: cython.pointer[ProfileStep], count: cython.int, start: cython.double, end: cython.double, use: cython.double
) -> cython.int:
    """Append the changes in load that a task makes, if any. Return the new count."""
    if end <= start or use <= 0:
        return count
    steps[count].time, steps[count].load = start, use
    steps[count + 1].time, steps[count + 1].load = end, -use
    return count + 2


def accumulate(steps: cython.pointer[ProfileStep], count: cython.int) -> cython.double:
    """Turn changes in load into a profile, and return its peak."""
    qsort(steps, count, cython.sizeof(ProfileStep), in_order)
    load: cython.double = 0
    peak: cython.double = 0
    index: cython.int
    for index in range(count):
        load += steps[index].load
        steps[index].load = load
        peak = max(peak, load)
    return peak


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def in_order(
    first: cython.pointer[cython.const[cython.void]], second: cython.pointer[cython.const[cython.void]]
) -> cython.int:
    """At one time, tasks end before others start."""
    a, b = cython.cast(cython.pointer[ProfileStep], first), cython.cast(cython.pointer[ProfileStep], second)
    gap = a.time - b.time if a.time != b.time else a.load - b.load
    return -1 if gap < 0 else gap > 0
