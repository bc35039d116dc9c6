"""Garbage collection in long-lived processes: not while they parse, and thoroughly once started and when idle."""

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


def release_memory() -> None:
    """Collect, and give what is free to the kernel: glibc would keep it."""
    gc.collect()
    with contextlib.suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


def settle_after_start() -> None:
    """Release what the imports left behind, and spare later collections the walk over all modules."""
    release_memory()
    gc.freeze()


def serve_and_collect(parent: Channel, answer_one: Callable[[], None]) -> None:
    """Call `answer_one` for ever. Once idle after heavy work, release memory."""
    has_garbage = False
    while True:
        began = time.process_time()
        answer_one()
        has_garbage |= time.process_time() - began > HEAVY_WORK_S
        if has_garbage and not parent.has_message(IDLE_AFTER_S):
            has_garbage = False
            release_memory()
