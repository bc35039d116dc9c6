"""Wakes the threads that wait for a job or a batch to end. They share one subscription to Redis."""

import contextlib
import threading
from collections.abc import Iterator

import redis

from workers.store import Store, key

PAUSE_S = 0.25
PING_AFTER_S = 5


class News:
    """A bell only says that it is worth looking: news can be missed, so a waiter also looks now and then."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._bells: dict[str, set[threading.Event]] = {}
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def watch(self, subject: str) -> Iterator[threading.Event]:
        bell = threading.Event()
        with self._lock:
            self._bells.setdefault(subject, set()).add(bell)
        try:
            yield bell
        finally:
            with self._lock:
                self._bells[subject].remove(bell)
                if not self._bells[subject]:
                    del self._bells[subject]

    def ring_all(self) -> None:
        with self._lock:
            for bells in self._bells.values():
                for bell in bells:
                    bell.set()

    def listen(self, ending: threading.Event) -> None:
        while not ending.is_set():
            with contextlib.suppress(redis.RedisError):
                self._subscribe(ending)
            ending.wait(PAUSE_S)

    def _subscribe(self, ending: threading.Event) -> None:
        """Returns when the client has moved to another server, or this one has stopped answering."""
        client = self.store.redis
        generation, silent_s = client.generation, 0
        with client.pubsub() as subscription:
            subscription.subscribe(key("news"))
            while not ending.is_set() and generation == client.generation and silent_s < 2 * PING_AFTER_S:
                message = subscription.get_message(timeout=1)
                silent_s = 0 if message else silent_s + 1
                match message:
                    case {"type": "message", "data": subject}:
                        self._ring(subject.decode())
                    case {"type": "subscribe"}:
                        self.ring_all()  # For what happened while nobody listened.
                    case None if silent_s == PING_AFTER_S:
                        subscription.ping()  # A dead connection shows only when it is written to.

    def _ring(self, subject: str) -> None:
        with self._lock:
            for bell in self._bells.get(subject, ()):
                bell.set()
