"""Framed messages over a socket, between a process and its child."""

import os
import select
import socket
import struct
from typing import IO, Any, Protocol

import orjson

Message = tuple[dict[str, Any], bytes]

LENGTHS = struct.Struct("=QQ")
READ_BYTES = 64 << 10


class HasFileno(Protocol):
    def fileno(self) -> int: ...


class ChannelClosed(Exception):
    """The process at the other end has died, or has stalled in the middle of a message."""


class Channel:
    """Carries messages of a small JSON head and any number of bytes."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._unread = b""

    def send(self, head: dict[str, Any], payload: bytes | IO[bytes] = b"") -> None:
        encoded = orjson.dumps(head)
        try:
            if isinstance(payload, bytes):
                self.socket.sendall(LENGTHS.pack(len(encoded), len(payload)) + encoded + payload)
            else:
                self.socket.sendall(LENGTHS.pack(len(encoded), payload.seek(0, os.SEEK_END)) + encoded)
                payload.seek(0)
                self.socket.sendfile(payload)
        except OSError as error:
            raise ChannelClosed from error

    def has_message(self, within_s: float, or_until: HasFileno | None = None) -> bool:
        """Also true if the other end has gone, which `receive` then reports. Gives up once `or_until` is readable."""
        if self._unread or self.socket.fileno() < 0:
            return True
        poll = select.poll()
        for source in filter(None, (self.socket, or_until)):
            poll.register(source, select.POLLIN)
        return any(ready == self.socket.fileno() for ready, _ in poll.poll(within_s * 1000))

    def receive(self) -> Message:
        head_size, payload_size = LENGTHS.unpack(self._read(LENGTHS.size))
        return orjson.loads(self._read(head_size)), self._read(payload_size)

    def _read(self, size: int) -> bytes:
        """Reads ahead, so that a small message takes one system call."""
        pieces, held = [self._unread], len(self._unread)
        while held < size:
            try:
                piece = self.socket.recv(READ_BYTES)
            except OSError as error:
                raise ChannelClosed from error
            if not piece:
                raise ChannelClosed
            pieces.append(piece)
            held += len(piece)
        last = pieces.pop()
        end = len(last) - (held - size)
        self._unread = last[end:]
        return b"".join([*pieces, last[:end]])
