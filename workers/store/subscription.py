"""Wakes the threads that wait for something, such as the end of a job. They share one subscription to Redis."""

import contextlib
import threading
from collections.abc import Iterator

import redis

from workers.store.connection import RedisStore, key

RECONNECT_AFTER_S = 0.25
PING_AFTER_S = 5


class Subscription:
    """An event is only a hint to read again. A message can be missed, so a waiter also polls now and then."""

    def __init__(self, store: RedisStore, channel: str = "news") -> None:
        self.store, self.channel = store, channel
        self._events: dict[str, set[threading.Event]] = {}
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def watch(self, subject: str, changed: threading.Event | None = None) -> Iterator[threading.Event]:
        changed = changed or threading.Event()
        with self._lock:
            self._events.setdefault(subject, set()).add(changed)
        try:
            yield changed
        finally:
            with self._lock:
                self._events[subject].remove(changed)
                if not self._events[subject]:
                    del self._events[subject]

    def notify_all(self) -> None:
        with self._lock:
            for events in self._events.values():
                for changed in events:
                    changed.set()

    def listen(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            with contextlib.suppress(redis.RedisError):
                self._subscribe(stopping)
            stopping.wait(RECONNECT_AFTER_S)

    def _subscribe(self, stopping: threading.Event) -> None:
        """Returns when the client has moved to another server, or this one has stopped answering."""
        client = self.store.redis
        generation, silent_s = client.generation, 0
        with client.pubsub() as subscription:
            subscription.subscribe(key(self.channel))
            while not stopping.is_set() and generation == client.generation and silent_s < 2 * PING_AFTER_S:
                message = subscription.get_message(timeout=1)
                silent_s = 0 if message else silent_s + 1
                match message:
                    case {"type": "message", "data": subject}:
                        self._notify(subject.decode())
                    case {"type": "subscribe"}:
                        self.notify_all()  # For what happened while nobody listened.
                    case None if silent_s == PING_AFTER_S:
                        subscription.ping()  # A dead connection shows only when it is written to.

    def _notify(self, subject: str) -> None:
        with self._lock:
            for changed in self._events.get(subject, ()):
                changed.set()
