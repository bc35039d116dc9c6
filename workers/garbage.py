"""Garbage collection in the long-lived children: not while they parse, and thoroughly when they fall idle."""

import contextlib
import ctypes
import gc
import time
from collections.abc import Callable, Iterator

from workers.channel import Channel

HEAVY_WORK_S = 0.1
IDLE_AFTER_S = 0.01


@contextlib.contextmanager
def gc_disabled() -> Iterator[None]:
    """For parsing a request: the collector would scan a million new lists again and again, and free none."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def serve_and_collect(parent: Channel, answer_one: Callable[[], None]) -> None:
    """Call `answer_one` for ever. Once idle after heavy work, give freed memory to the kernel: glibc would keep it."""
    has_garbage = False
    while True:
        began = time.process_time()
        answer_one()
        has_garbage |= time.process_time() - began > HEAVY_WORK_S
        if has_garbage and not parent.has_message(IDLE_AFTER_S):
            has_garbage = False
            gc.collect()
            with contextlib.suppress(AttributeError):
                ctypes.CDLL(None).malloc_trim(0)
