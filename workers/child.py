"""A long-lived child process that does what may hang, crash or swell, and the channel between it and its parent."""

import contextlib
import ctypes
import gc
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

import orjson
import psutil

Message = tuple[dict[str, Any], bytes]

LENGTHS = struct.Struct("=QQ")
READ_BYTES = 64 << 10
LONGEST_START_S = 600  # An editable install may first rebuild the engine.
STALL_S = 30
HEAVY_S = 0.1
BLOATED_MB = 1536  # Well above what the engine's cache may hold: an idle child of this size has leaked.
# A job has as many threads as its budget says, not as many as a numerical library would like.
SINGLE_THREADED = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class ChannelClosed(Exception):
    """The process at the other end has died, or has stalled in the middle of a message."""


class Channel:
    """Carries messages of a small JSON head and any number of bytes."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.has_garbage = False  # See `releasing_memory`.
        self._unread = b""
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)

    def send(self, head: dict[str, Any], payload: bytes | IO[bytes] = b"") -> None:
        encoded = orjson.dumps(head)
        try:
            if isinstance(payload, bytes):
                self.socket.sendall(LENGTHS.pack(len(encoded), len(payload)) + encoded + payload)
            else:
                self.socket.sendall(LENGTHS.pack(len(encoded), payload.seek(0, os.SEEK_END)) + encoded)
                payload.seek(0)
                self.socket.sendfile(payload)
        except OSError as error:
            raise ChannelClosed from error

    def has_message(self, within_s: float) -> bool:
        """Also true if the other end has gone, which `receive` then reports."""
        return bool(self._unread or self._poll.poll(within_s * 1000))

    def receive(self) -> Message:
        head_size, payload_size = LENGTHS.unpack(self._read(LENGTHS.size))
        return orjson.loads(self._read(head_size)), self._read(payload_size)

    def _read(self, size: int) -> bytes:
        """Reads ahead, so that a small message takes one system call."""
        pieces, held = [self._unread], len(self._unread)
        while held < size:
            try:
                piece = self.socket.recv(READ_BYTES)
            except OSError as error:
                raise ChannelClosed from error
            if not piece:
                raise ChannelClosed
            pieces.append(piece)
            held += len(piece)
        last = pieces.pop()
        end = len(last) - (held - size)
        self._unread = last[end:]
        return b"".join([*pieces, last[:end]])


class Child(Channel):
    """Runs `module`, which calls `attach`. Its first message says that it is ready."""

    def __init__(self, module: str, redis_url: str, shared_files: Sequence[int] = ()) -> None:
        ours, theirs = socket.socketpair()
        ours.settimeout(STALL_S)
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
        return self.alive and self.memory_mb() < BLOATED_MB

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
    gc.freeze()  # Later collections need not walk the imported modules.
    channel = Channel(socket.socket(fileno=int(sys.argv[1])))
    channel.send({"event": "ready"})
    return channel


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """For reading a request: the collector would walk a million new lists again and again, and free none."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextlib.contextmanager
def releasing_memory(parent: Channel) -> Iterator[None]:
    """At the first lull after heavy work, return what was freed: glibc would keep it."""
    began = time.process_time()
    yield
    parent.has_garbage |= time.process_time() - began > HEAVY_S
    if parent.has_garbage and not parent.has_message(within_s=0.01):
        parent.has_garbage = False
        gc.collect()
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
