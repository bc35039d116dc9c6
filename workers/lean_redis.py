"""A Redis client that costs less for each command than redis-py's own."""

import threading
from typing import Any

import hiredis
import redis
from redis.connection import Connection

MOST_CONNECTIONS = 32
TIMEOUT_S = 5


class LeanRedis(redis.Redis):
    """Sends single commands over connections of its own. Pipelines and subscriptions still use the pool.

    redis-py's pool, retries and telemetry take more of the processor than Redis does to run a small job's scripts.
    """

    def __init__(self, url: str) -> None:
        pool = redis.BlockingConnectionPool.from_url(
            url,
            max_connections=MOST_CONNECTIONS,
            timeout=TIMEOUT_S,
            socket_timeout=TIMEOUT_S,
            socket_connect_timeout=TIMEOUT_S,
            protocol=2,
        )
        super().__init__(connection_pool=pool)
        self._idle: list[Connection] = []
        self._places = threading.Semaphore(MOST_CONNECTIONS)

    def execute_command(self, *words: Any, **options: Any) -> Any:
        name, *arguments = words
        packed = hiredis.pack_command((*name.split(), *arguments))
        if not self._places.acquire(timeout=TIMEOUT_S):
            raise redis.ConnectionError("No connection is free.")
        connection = self._take()
        try:
            _drop_if_stale(connection)
            connection.send_packed_command([packed], check_health=False)
            return self.parse_response(connection, name, **options)  # type: ignore[no-untyped-call]
        finally:
            self._idle.append(connection)  # One that has failed has closed itself, and connects when it is next used.
            self._places.release()

    def close(self) -> None:
        for connection in self._idle:
            connection.disconnect()
        self.connection_pool.disconnect()

    def _take(self) -> Connection:
        try:
            return self._idle.pop()
        except IndexError:
            made: Connection = self.connection_pool.connection_class(**self.connection_pool.connection_kwargs)
            return made


def _drop_if_stale(connection: Connection) -> None:
    """An idle connection has nothing to read, unless Redis has closed it."""
    try:
        if connection.is_connected and connection.can_read():
            connection.disconnect()
    except redis.ConnectionError:
        connection.disconnect()
