"""How a prepared thing becomes bytes that other processes can read."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

T = TypeVar("T")

Parts = dict[str, Any]  # Each value is a NumPy array, bytes, or a JSON value.


@dataclass(frozen=True)
class Codec(Generic[T]):
    """`pack` returns None for a value that is not worth sharing. Raise `version` when the parts change their meaning.

    A `local` thing is kept on disk even outside a service.
    """

    pack: Callable[[T], Parts | None]
    unpack: Callable[[Parts], T]
    version: int = 1
    local: bool = False


def encode(parts: Parts) -> bytes:
    """Write an .npz file, which has a checksum for each member and holds no pickles."""
    members: dict[str, Any] = {}
    plain = {}
    for name, part in parts.items():
        if isinstance(part, np.ndarray):
            members[f"array.{name}"] = part
        elif isinstance(part, bytes):
            members[f"bytes.{name}"] = np.frombuffer(part, np.uint8)
        else:
            plain[name] = part
    header = json.dumps([list(members), plain])  # The archive's own list of members has no checksum.
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **members)
    return file.getvalue()


def decode(content: bytes) -> Parts | None:
    """Return None if the content is damaged."""
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            members, parts = json.loads(file["header"].tobytes())
            for member in members:
                kind, _, name = member.partition(".")
                parts[name] = file[member] if kind == "array" else file[member].tobytes()
            return dict(parts)
    except Exception:  # A damaged member may fail in any part of NumPy's parser before its checksum is reached.
        return None
