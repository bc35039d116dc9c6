"""redis-py's client, taught to follow a failover and to report a script's errors alike on every version of Redis."""

import contextlib
import re
from typing import Any

import redis
from redis.connection import AbstractConnection
from redis.exceptions import NoPermissionError, OutOfMemoryError, ReadOnlyError

# The URL's own options take the place of these.
POOL_OPTIONS = {"max_connections": 32, "timeout": 5, "socket_timeout": 5, "socket_connect_timeout": 5, "protocol": 2}
# Redis 6 wraps what goes wrong inside a script in a general error, and Redis 7 still does so for permissions.
ERRORS_BY_TEXT: dict[str, type[redis.RedisError]] = {
    r": -OOM ": OutOfMemoryError,
    r": -READONLY |^UNBLOCKED .*instance state changed": ReadOnlyError,
    r"The user executing the script can't|ACL failure in script": NoPermissionError,
}


class RedisClient(redis.Redis):
    """After a failover the URL leads to the new primary, but open connections still lead to the old one, which is now
    a replica or silent. Either sign makes the client start a new pool. The command that met it is not repeated.
    """

    def __init__(self, url: str) -> None:
        self.url = url
        self.generation = 0  # How many pools have been left behind.
        super().__init__(connection_pool=new_pool(url))

    def execute_command(self, *words: Any, **options: Any) -> Any:
        generation = self.generation
        try:
            return super().execute_command(*words, **options)  # type: ignore[no-untyped-call]
        except redis.RedisError as error:
            specific = _specific(error)
            if isinstance(specific, ReadOnlyError | redis.TimeoutError) and generation == self.generation:
                self.reconnect()
            if specific is error:
                raise
            raise specific from None

    def reconnect(self) -> None:
        """Other threads may be using the old pool's connections, so they are left to close when they are collected."""
        self.connection_pool = new_pool(self.url)
        self.generation += 1

    def close(self) -> None:
        self.connection_pool.disconnect()


def new_pool(url: str) -> redis.BlockingConnectionPool:
    return redis.BlockingConnectionPool.from_url(url, **POOL_OPTIONS, redis_connect_func=_connect_to_primary)


def _connect_to_primary(connection: AbstractConnection) -> None:
    """A connection that only reads would never notice that it has reached a replica. HELLO needs no permission."""
    connection.on_connect()
    with contextlib.suppress(redis.ResponseError):  # A proxy in front of Redis may not know the command.
        connection.send_command("HELLO", connection.protocol)
        reply = connection.read_response()
        server = reply if isinstance(reply, dict) else dict(zip(reply[::2], reply[1::2], strict=True))
        if server.get(b"role") == b"replica":
            raise redis.ConnectionError("The URL leads to a replica, and deepen needs the primary.")


def _specific(error: redis.RedisError) -> redis.RedisError:
    if type(error) is redis.ResponseError:
        for pattern, kind in ERRORS_BY_TEXT.items():
            if re.search(pattern, str(error)):
                return kind(str(error))
    return error
