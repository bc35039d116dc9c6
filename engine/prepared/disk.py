"""The tier on the local disk, which the processes of one machine share."""

import contextlib
import os
import tempfile
from pathlib import Path

DEFAULT_DISK_BYTES = 2 << 30
SMALLEST_FILE_BYTES = 64 << 10  # What a file counts at least, which bounds their number.
EVICTED_PART = 16  # An eviction frees one part in this many: listing the folder at every write would be slow.


def cache_folder() -> Path:
    if named := os.environ.get("DEEPEN_CACHE_DIR"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "deepen"


class DiskTier:
    """A file for each thing. Its time of modification is that of its last use."""

    def __init__(self, max_bytes: int = DEFAULT_DISK_BYTES) -> None:
        self.max_bytes = max_bytes
        self._free_bytes = 0  # How much more may be written before the next eviction.

    @property
    def folder(self) -> Path:
        return cache_folder() / "prepared"

    def read(self, address: str) -> bytes | None:
        content = None
        with contextlib.suppress(OSError):
            content = (self.folder / address).read_bytes()
            os.utime(self.folder / address)
        return content

    def write(self, address: str, content: bytes) -> None:
        size = max(len(content), SMALLEST_FILE_BYTES)
        if size > self.max_bytes:
            return
        with contextlib.suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if size > self._free_bytes:
                self._free_bytes = max(size, self.max_bytes // EVICTED_PART)
                self._evict(self.max_bytes - self._free_bytes)
            self._free_bytes -= size
            with tempfile.NamedTemporaryFile(dir=self.folder) as temporary:  # No reader sees half a file.
                temporary.write(content)
                temporary.flush()
                os.replace(temporary.name, self.folder / address)

    def has(self, address: str) -> bool:
        return os.path.exists(self.folder / address)

    def _evict(self, most_bytes: int) -> None:
        files = []
        for file in self.folder.iterdir():
            with contextlib.suppress(FileNotFoundError):  # Another process is evicting too.
                status = file.stat()
                files.append((status.st_mtime_ns, max(status.st_size, SMALLEST_FILE_BYTES), file))
        for _, size, file in sorted(files, reverse=True):
            most_bytes -= size
            if most_bytes < 0:
                file.unlink(missing_ok=True)
