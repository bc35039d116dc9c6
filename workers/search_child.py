"""The worker's handle on a search process, and the memory that the two share."""

import ctypes
import math
import mmap
import signal
import tempfile
import time

from workers.child import Child


class Control(ctypes.Structure):
    """The worker writes it, and the search reads it without a system call."""

    _fields_ = (
        ("stop_flag", ctypes.c_uint8),  # First, because a `Budget` reads a buffer's first byte.
        ("share_ms", ctypes.c_double),  # The time that the search may have while other timed jobs wait.
        ("paused_ms", ctypes.c_double),  # In all, since the process began.
    )


def map_control(file: int) -> mmap.mmap:
    return mmap.mmap(file, ctypes.sizeof(Control))


class SearchChild(Child):
    """Pausing is by SIGSTOP, so it holds in any code: the engine's, a library's, or while a problem loads."""

    def __init__(self, redis_url: str, module: str = "workers.search") -> None:
        with tempfile.TemporaryFile() as file:
            file.truncate(ctypes.sizeof(Control))
            self.control = Control.from_buffer(map_control(file.fileno()))
            super().__init__(module, redis_url, [file.fileno()])
        self._paused_at: float | None = None

    def reset(self) -> None:
        self.control.stop_flag, self.control.share_ms = 0, math.inf

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    def clock_s(self) -> float:
        """A monotonic clock that stands still during pauses."""
        return (self._paused_at or time.monotonic()) - float(self.control.paused_ms) / 1000

    def pause(self) -> None:
        self.process.send_signal(signal.SIGSTOP)
        self._paused_at = time.monotonic()

    def resume(self) -> None:
        if self._paused_at is not None:
            self.control.paused_ms += (time.monotonic() - self._paused_at) * 1000
            self._paused_at = None
            self.process.send_signal(signal.SIGCONT)
