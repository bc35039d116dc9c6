"""Makes the private Redis's folder fit to start from, after a power cut or on a full disk."""

import logging
import os
import tempfile
import time
from pathlib import Path

ROOM_MB = 16
BLOCK_BYTES = 1 << 20
SNAPSHOT_MAGIC, CHECKSUM_BYTES = b"REDIS", 8

log = logging.getLogger(__name__)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_waiting = False

    def prepare(self) -> bool:
        """Call it while Redis is not running. Returns whether Redis may start: on a full disk it would only exit."""
        try:
            for leftover in self.path.glob("temp-*.aof"):  # Of a rewrite of the log, which may be what filled the disk.
                leftover.unlink()
            with tempfile.TemporaryFile(dir=self.path) as probe:  # Free space alone would say nothing of a quota.
                probe.write(bytes(ROOM_MB << 20))
            for log_file in [*self.path.glob("appendonly.aof"), *self.path.glob("appendonlydir/*.incr.aof")]:
                _set_aside_zeros(log_file, self.path)
        except OSError as error:
            if not self._is_waiting:
                log.error(
                    f"Redis cannot write to {self.path}: {error.strerror}. Nothing that was accepted is lost. "
                    f"It starts by itself once there is room for {ROOM_MB} MB, and until then the API answers 503."
                )
            self._is_waiting = True
            return False
        if self._is_waiting:
            log.info("There is room again, and Redis is starting")
        self._is_waiting = False
        return True


def _set_aside_zeros(log_file: Path, folder: Path) -> None:
    """A power cut can leave a file longer than what was synced, and filled with zeros. No command ends in a zero.

    Redis itself then drops a last command that is cut short. Damage further in is left for a person to judge.
    """
    with log_file.open("r+b") as file:
        harmless = CHECKSUM_BYTES if file.read(len(SNAPSHOT_MAGIC)) == SNAPSHOT_MAGIC else 0
        size = end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - BLOCK_BYTES))
            end = start + len(file.read(end - start).rstrip(b"\0"))
            if end > start:
                break
        if size - end <= harmless:
            return
        tail = folder / f"damaged-tail-{time.time_ns() // 1000}"
        with tail.open("wb") as kept:
            kept.truncate(size - end)
        file.truncate(end)
        os.fsync(file.fileno())
    log.warning(
        f"The last {size - end:,} bytes of {log_file} were zeros, as a power cut leaves them, and are set aside in "
        f"{tail.name}. Everything that had been synced is kept."
    )
