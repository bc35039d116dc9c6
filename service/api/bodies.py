"""Reads a request's body within the limit, in little memory: a large one goes to a temporary file."""

import contextlib
import hashlib
import itertools
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import flask
from gunicorn.http.errors import ParseException

from schemas import json_text
from service.errors import Refusal

SMALL_BYTES = 64 << 10
CHUNK_BYTES = 256 << 10


@dataclass(frozen=True)
class Body:
    content: bytes | IO[bytes]
    digest: str

    @property
    def is_small(self) -> bool:
        return isinstance(self.content, bytes)


@contextlib.contextmanager
def read_body(limit_mb: int) -> Iterator[Body]:
    chunks = _chunks(limit_mb)
    start = b""
    for chunk in chunks:
        start += chunk
        if len(start) > SMALL_BYTES:
            break
    else:
        yield Body(start, hashlib.sha256(start).hexdigest())
        return
    digest = hashlib.sha256()
    with tempfile.TemporaryFile() as file:
        try:
            for chunk in itertools.chain([start], chunks):
                digest.update(chunk)
                file.write(chunk)
            file.flush()
        except OSError as error:
            raise Refusal(503, f"The body could not be kept while it is checked: {error.strerror}.") from None
        yield Body(file, digest.hexdigest())


def small_json(limit_mb: int = 1) -> Any:
    """Parse the body in this process. Only for a route whose bodies are quick to check and hold no rules."""
    return json_text.loads(b"".join(_chunks(limit_mb)))


def _chunks(limit_mb: int) -> Iterator[bytes]:
    request = flask.request
    encoding = request.headers.get("Content-Encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip"):
        raise Refusal(415, "The only Content-Encoding understood is gzip.")
    if (request.content_length or 0) > limit_mb << 20:
        raise _too_large(limit_mb)
    sent = _limited(_received(request), limit_mb)
    return _limited(_inflated(sent), limit_mb) if encoding.endswith("gzip") else sent


def _received(request: flask.Request) -> Iterator[bytes]:
    size = 0
    try:
        while chunk := request.stream.read(CHUNK_BYTES):
            size += len(chunk)
            yield chunk
    except (OSError, ParseException):
        raise Refusal(400, "The body did not arrive whole.") from None
    if size < (request.content_length or 0):
        raise Refusal(400, "The body is shorter than its Content-Length.")


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(wbits=31)
    try:
        for chunk in chunks:
            while chunk:
                if inflater.eof:  # A gzip file may be several, joined.
                    inflater = zlib.decompressobj(wbits=31)
                yield inflater.decompress(chunk, CHUNK_BYTES)
                chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        yield inflater.flush()
    except zlib.error:
        raise Refusal(400, "The body is not gzip, as its Content-Encoding says it is.") from None
    if not inflater.eof:
        raise Refusal(400, "The gzip body ends too soon.")


def _limited(chunks: Iterator[bytes], limit_mb: int) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit_mb << 20:
            raise _too_large(limit_mb)
        yield chunk


def _too_large(limit_mb: int) -> Refusal:
    return Refusal(413, f"A body may take {limit_mb:,} MB once decompressed, and this one takes more.")
