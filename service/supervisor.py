"""Runs the parts of `deepen serve`, starts again any that dies, and stops them all in order."""

import contextlib
import logging
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence

from workers.child import signal_when_parent_dies

TICK_S = 0.05
STOP_WITHIN_S = 12
FIRST_BACKOFF_S, LONGEST_BACKOFF_S = 0.1, 5

log = logging.getLogger(__name__)


class SupervisedProcess:
    """`prepare` is called before each start, and again every second until it returns true."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        prepare: Callable[[], bool] = lambda: True,
    ) -> None:
        self.name, self.command, self.environment, self.prepare = name, command, environment, prepare
        self.process: subprocess.Popen[bytes] | None = None
        self._started_at = self._start_at = self._backoff_s = 0.0

    @property
    def exited(self) -> bool:
        return self.process is not None and self.process.poll() is not None

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and self.exited:
            log.error(
                "A part died, and is started again", extra={"which": self.name, "status": self.process.returncode}
            )
            self.kill()
            crash_loop = now - self._started_at < LONGEST_BACKOFF_S
            self._backoff_s = min(max(2 * self._backoff_s, FIRST_BACKOFF_S), LONGEST_BACKOFF_S) if crash_loop else 0
            self._start_at = now + self._backoff_s
        if not self.process and now >= self._start_at:
            if not self.prepare():
                self._start_at = now + 1
                return
            self._started_at = now
            # In a group of its own, so that Ctrl-C reaches only the supervisor, which knows the order to stop in.
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                process_group=0,
                preexec_fn=lambda: signal_when_parent_dies(signal.SIGTERM),
            )

    def kill(self) -> None:
        """End it and whatever it has left behind."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


class StartFailed(Exception):
    """A part exited before the service was first ready, so starting it again is unlikely to help."""


class Supervisor:
    """Parts start in stages, each once the one before is ready, and stop in the opposite order."""

    def __init__(self) -> None:
        self.stages: list[Sequence[SupervisedProcess]] = []
        self.stopping = False
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, lambda *_: setattr(self, "stopping", True))

    def start(self, parts: Sequence[SupervisedProcess], is_ready: Callable[[], bool]) -> None:
        self.stages.append(parts)
        while not self.stopping:
            for part in parts:
                if not part.process:
                    part.keep_running()
            time.sleep(TICK_S)
            if is_ready():
                return
            if failed := next((part for stage in self.stages for part in stage if part.exited), None):
                raise StartFailed(failed.name)

    def run(self) -> None:
        while not self.stopping:
            self._keep_running()
            time.sleep(4 * TICK_S)

    def close(self) -> None:
        for parts in reversed(self.stages):
            running = [part.process for part in parts if part.process]
            for process in running:
                process.terminate()
            deadline = time.monotonic() + STOP_WITHIN_S
            for process in running:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))
            for part in parts:
                part.kill()

    def _keep_running(self) -> None:
        for parts in self.stages:
            for part in parts:
                part.keep_running()
