"""The stored things that a request may name."""

import hashlib
from typing import Any, Protocol


class Library(Protocol):
    """One caller's stored problems and models. Ids come from content, so what an id stands for can be cached."""

    def has_problem(self, ref: str) -> bool: ...

    def read_problem(self, ref: str) -> Any:
        """Return the problem's document, or None if it has gone."""

    def has_model(self, model_id: str) -> bool: ...

    def read_model(self, model_id: str) -> bytes | None: ...


def content_id(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class MemoryLibrary:
    """A `Library` and a `ModelStore` for searches that run without a service."""

    def __init__(self) -> None:
        self.problems: dict[str, Any] = {}
        self.models: dict[str, bytes] = {}

    def has_problem(self, ref: str) -> bool:
        return ref in self.problems

    def read_problem(self, ref: str) -> Any:
        return self.problems.get(ref)

    def has_model(self, model_id: str) -> bool:
        return model_id in self.models

    def read_model(self, model_id: str) -> bytes | None:
        return self.models.get(model_id)

    def save_model(self, file: bytes) -> str:
        self.models[model_id := content_id(file)] = file
        return model_id

    def save_checkpoint(self, state: bytes) -> None:
        """Keep nothing: a job in this process has no second attempt, and the next job must not resume this one."""

    def load_checkpoint(self) -> bytes | None:
        return None
