"""A long-lived child process, for work that may hang, crash or leak."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence

import psutil

from workers.channel import Channel, ChannelClosed
from workers.garbage import settle_after_start
from workers.limits import CacheLimits

PR_SET_PDEATHSIG = 1
LONGEST_START_S = 600  # An editable install may first rebuild the engine.
SOCKET_TIMEOUT_S = 30
LEAKED_MB = 768  # An idle child that is this much larger than its caches may be has leaked.
# A job has as many threads as its budget says, not as many as a numerical library would like.
SINGLE_THREADED = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Child(Channel):
    """Runs `module`, which calls `attach`. Its first message says that it is ready."""

    def __init__(self, module: str, redis_url: str, shared_files: Sequence[int] = ()) -> None:
        ours, theirs = socket.socketpair()
        ours.settimeout(SOCKET_TIMEOUT_S)
        super().__init__(ours)
        files = [theirs.fileno(), *shared_files]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, *map(str, files)],
                stdin=subprocess.PIPE,
                pass_fds=files,
                env=SINGLE_THREADED | os.environ | {"DEEPEN_REDIS_URL": redis_url},
            )

    def wait_until_ready(self, give_up: Callable[[], bool] = lambda: False) -> bool:
        deadline = time.monotonic() + LONGEST_START_S
        with contextlib.suppress(ChannelClosed):
            while time.monotonic() < deadline and not give_up():
                if self.has_message(within_s=0.1):
                    return bool(self.receive())
        return False

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def memory_mb(self) -> float:
        try:
            return psutil.Process(self.process.pid).memory_info().rss / 2**20
        except psutil.Error:
            return 0

    @property
    def healthy(self) -> bool:
        """Whether an idle child is worth keeping."""
        caches = CacheLimits.read()
        return self.alive and self.memory_mb() < caches.memory_mb + caches.sessions_mb + LEAKED_MB

    def kill(self) -> int:
        """Return its exit status: the negated signal, if one ended it."""
        self.process.kill()
        self.socket.close()
        with self.process:  # Closes its standard input, and waits.
            return self.process.wait()


def attach() -> Channel:
    """In the child: return the channel to the parent, and arrange to end when the parent does and not before."""
    for number in signal.SIGINT, signal.SIGTERM:  # A terminal or an init system signals the whole group.
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    settle_after_start()
    channel = Channel(socket.socket(fileno=int(sys.argv[1])))
    channel.send({"event": "ready"})
    return channel


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def signal_when_parent_dies(number: signal.Signals) -> None:
    """Have Linux send this process a signal when the thread that started it ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, number)
