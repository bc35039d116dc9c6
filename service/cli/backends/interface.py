"""What a command may ask of the place where its jobs run."""

import threading
from collections.abc import Callable
from typing import Protocol

from deepen_client.documents import Json

ProgressCallback = Callable[[Json], None]


class StopSignal(threading.Event):
    """Lets another thread end a search, which then returns its best so far."""

    def __init__(self) -> None:
        super().__init__()
        self.flag = bytearray(1)  # For compiled code, which cannot read an event.

    def set(self) -> None:
        self.flag[0] = 1
        super().set()


class JobBackend(Protocol):
    """Each method raises `deepen_client.Error` for a refusal."""

    def solve(self, request: Json, watch: ProgressCallback | None = None, stop: StopSignal | None = None) -> Json:
        """Return the finished job. With `watch`, show it the job as it runs, and let Ctrl-C keep the best so far."""

    def position(self, game: Json, viewer: int | None = None, *, expand_record: bool = False) -> Json: ...

    def algorithms(self) -> list[Json]: ...

    def examples(self) -> list[Json]: ...

    def store_problem(self, problem: Json) -> str: ...

    def upload_model(self, file: bytes) -> str: ...

    def download_model(self, model_id: str) -> bytes: ...
