"""columns.pxd as mypy sees it."""

from typing import Any

def __getattr__(name: str) -> Any: ...
