"""What a command may ask of the place where its jobs run."""

from collections.abc import Callable
from typing import Protocol

from deepen_client.documents import Json

ProgressCallback = Callable[[Json], None]


class JobBackend(Protocol):
    """Each method raises `deepen_client.Error` for a refusal."""

    def solve(self, request: Json, watch: ProgressCallback | None = None) -> Json:
        """Return the finished job. With `watch`, show it the job as it runs, and let Ctrl-C keep the best so far."""

    def position(self, game: Json) -> Json: ...

    def algorithms(self) -> list[Json]: ...

    def examples(self) -> list[Json]: ...

    def upload_model(self, file: bytes) -> str: ...

    def download_model(self, model_id: str) -> bytes: ...
