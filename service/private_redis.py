"""The Redis that `deepen serve` runs for itself: durable, and reachable only through a socket that its user owns."""

import contextlib
import fcntl
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import psutil

from workers.limits import BadSetting, positive

PROGRAMS = ("redis-server", "valkey-server")
LONGEST_SOCKET_PATH = 100  # The kernel's limit is 104 bytes on macOS and 108 on Linux.
NOT_FOUND = """Found neither redis-server nor valkey-server. Install one, or name a running one with --redis-url:
  apt-get install redis-server     Debian, Ubuntu
  brew install redis               macOS
  conda install -c conda-forge redis-server"""


@dataclass(frozen=True)
class PrivateRedis:
    program: str
    folder: Path
    socket_path: Path
    max_mb: int

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self.socket_path))}"

    @property
    def command(self) -> list[str]:
        options = {
            "port": 0,
            "unixsocket": self.socket_path,
            "unixsocketperm": 600,
            "dir": self.folder,
            "pidfile": self.folder / "redis.pid",
            "logfile": self.folder / "redis.log",
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            "maxmemory": f"{self.max_mb}mb",
            "maxmemory-policy": "noeviction",
        }
        return [self.program, *(word for name, value in options.items() for word in (f"--{name}", str(value)))]

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(OSError):
            probe.settimeout(1)
            probe.connect(str(self.socket_path))
            probe.sendall(b"PING\r\n")
            return probe.recv(64).startswith(b"+PONG")
        return False


@contextlib.contextmanager
def private_redis(folder: Path) -> Iterator[PrivateRedis]:
    """Take the data folder for this process alone. Raises `BadSetting`."""
    program, max_mb = find_program(), positive(os.environ, "DEEPEN_MAX_REDIS_MB", _memory_mb() // 2)
    folder = folder.expanduser().resolve()
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadSetting(f"Another `deepen serve` is using {folder}. Stop it, or choose a --data-dir.") from None
        except OSError as error:
            raise BadSetting(f"Cannot keep data in {folder}: {error.strerror}.") from None
        _end_orphan(folder)
        socket_path = folder / "redis.sock"
        if len(os.fsencode(socket_path)) > LONGEST_SOCKET_PATH:
            short_folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="deepen-", dir="/tmp"))
            socket_path = Path(short_folder) / "redis.sock"
        yield PrivateRedis(program, folder, socket_path, max_mb)


def find_program() -> str:
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])
    for name in PROGRAMS:
        if found := shutil.which(name, path=path):
            return found
    raise BadSetting(NOT_FOUND)


def _memory_mb() -> int:
    """The host's memory, or its container's limit. Redis may need twice its data while it rewrites its log."""
    size = psutil.virtual_memory().total
    with contextlib.suppress(OSError, ValueError):
        size = min(size, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return int(size >> 20)


def _end_orphan(folder: Path) -> None:
    """A Redis may have outlived a `deepen serve` that was killed, and two must not write to one folder."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        orphan = psutil.Process(int((folder / "redis.pid").read_text()))
        if orphan.name().startswith(("redis", "valkey")) and Path(orphan.cwd()) == folder:
            orphan.kill()  # It has synced every write.
            orphan.wait(10)
