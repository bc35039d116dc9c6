"""An event that can be waited for together with a socket."""

import contextlib
import os
import threading


class PollableEvent(threading.Event):
    """Its file is readable while it is set."""

    def __init__(self) -> None:
        super().__init__()
        self._reader, self._writer = os.pipe()
        os.set_blocking(self._reader, False)
        self._lock = threading.Lock()

    def fileno(self) -> int:
        return self._reader

    def set(self) -> None:
        with self._lock:
            if not self.is_set():
                super().set()
                os.write(self._writer, b"!")

    def clear(self) -> None:
        with self._lock, contextlib.suppress(BlockingIOError):
            super().clear()
            os.read(self._reader, 1)
