"""Where an algorithm that learns keeps its work. A worker supplies one on Redis."""

from typing import Protocol


class ModelStore(Protocol):
    def save_model(self, file: bytes) -> str:
        """Keep a model file for the caller, and return its id."""

    def save_checkpoint(self, state: bytes) -> None:
        """Keep `state`, in place of the last one, for as long as the job is unfinished."""

    def load_checkpoint(self) -> bytes | None:
        """Return what an earlier attempt at this job saved last."""
