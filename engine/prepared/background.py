"""Makes a prepared thing in a child process of low priority, so that no job pays for it in time or in memory."""

import logging
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from engine.algorithm import resolve
from engine.prepared.codec import Parts, decode, encode
from engine.prepared.tier import SharedTier

LEASE_S = 10  # Renewed while the child lives, so another process takes over this long after a crash.
TIMEOUT_S = 3_600
RETRY_AFTER_S = 300  # Once a process has made a thing, or failed to, it does not try that address again for this long.
NICENESS = 10

log = logging.getLogger(__name__)


class BackgroundBuilder:
    """Runs one child at a time. `on_built` is given the address and the content of what it made, if anything."""

    def __init__(self, tier: SharedTier, on_built: Callable[[str, bytes], None]) -> None:
        self.tier, self.on_built = tier, on_built
        self.holder = secrets.token_hex(8)
        self.thread: threading.Thread | None = None
        self._not_before: dict[str, float] = {}

    def start(self, address: str, function: str, inputs: Callable[[], Parts]) -> None:
        """Do nothing if this process is making something already, or another is making this."""
        now = time.monotonic()
        if (self.thread and self.thread.is_alive()) or self._not_before.get(address, 0) > now:
            return
        self._not_before = {other: until for other, until in self._not_before.items() if until > now}
        if self.tier.claim(address, self.holder, LEASE_S):
            self.thread = threading.Thread(target=self._make, args=(address, function, encode(inputs())), daemon=True)
            self.thread.start()

    def _make(self, address: str, function: str, inputs: bytes) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        command = [sys.executable, "-P", "-c", f"import {__name__} as b; b.main()", function, str(os.getpid())]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            watchdog = threading.Thread(target=self._renew_lease, args=(address, child, deadline), daemon=True)
            watchdog.start()
            content, _ = child.communicate(inputs)
        if child.returncode == 0:
            self.on_built(address, content)
        else:
            log.warning("Preparing in the background failed", extra={"address": address, "status": child.returncode})
        self._not_before[address] = time.monotonic() + RETRY_AFTER_S

    def _renew_lease(self, address: str, child: "subprocess.Popen[bytes]", deadline: float) -> None:
        while child.poll() is None and time.monotonic() < deadline:
            self.tier.claim(address, self.holder, LEASE_S)
            time.sleep(LEASE_S / 4)
        child.kill()


def main() -> None:
    """The child: reads parts from its standard input, and writes what the function makes of them."""
    function, parent = sys.argv[1], int(sys.argv[2])
    os.nice(NICENESS)
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()
    if (parts := resolve(function)(decode(sys.stdin.buffer.read()))) is not None:
        sys.stdout.buffer.write(encode(parts))


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
