"""native.pxd as mypy sees it: intrinsics from native.h, and the parts of the C library that the engine uses."""

from typing import Any

def __getattr__(name: str) -> Any: ...
