"""What the client raises."""

from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """A refusal. `errors` lists `{"pointer", "detail"}` for each fault in the body; `document` is the whole answer."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        super().__init__(document)
        self.document = dict(document)
        self.status: int | None = document.get("status")
        self.detail: str = document.get("detail") or document.get("title") or ""
        self.errors: list[dict[str, str]] = document.get("errors") or []

    def __str__(self) -> str:
        faults = [f"{error['pointer']}: {error['detail']}".removeprefix(": ") for error in self.errors]
        return "\n".join(faults) or self.detail


class Unreachable(Error):
    """No answer came, however often it was tried. `status` is None."""


class Timeout(Error):
    """The `timeout` passed first. The job or batch goes on, and `id` names it."""

    @property
    def id(self) -> str:
        return str(self.document["id"])
