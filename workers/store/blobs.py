"""Large content in Redis. It travels in chunks, so that no one command holds up the other clients."""

import secrets
from collections.abc import Iterator

import redis

from workers.store.connection import RedisStore, key

CHUNK_BYTES = 1 << 20


def upload(store: RedisStore, content: bytes, *, even_if_full: bool = False) -> str:
    """Return the name of an upload, which soon expires unless a command keeps it as a blob."""
    name = secrets.token_hex(16)
    for index, start in enumerate(range(0, max(len(content), 1), CHUNK_BYTES), start=1):
        try:
            if store.run("append", name, content[start : start + CHUNK_BYTES], int(even_if_full)) != index:
                raise redis.RedisError("Part of an upload was lost.")
        except redis.OutOfMemoryError:
            store.redis.unlink(key("upload", name))
            raise
    return name


def chunks(store: RedisStore, blob: str) -> Iterator[bytes]:
    """Raises `KeyError` if the blob is missing, or goes while it is being read."""
    for index in range(max(1, store.redis.llen(key("blob", blob)))):
        if (chunk := store.redis.lindex(key("blob", blob), index)) is None:
            raise KeyError(blob)
        yield chunk


def read(store: RedisStore, blob: str) -> bytes | None:
    try:
        return b"".join(chunks(store, blob))
    except KeyError:
        return None
