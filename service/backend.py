"""What the routes of one API process share, and the threads that keep it up."""

import threading
from collections.abc import Callable

import flask

from service.access import owner
from service.bodies import Body, read_body
from service.checkers import Check, Checkers
from service.courier import Courier
from service.metrics import Metrics
from service.news import News
from service.settings import Settings
from workers.deliveries import Deliveries
from workers.reconciler import Reconciler
from workers.store import Store

MOST_WAITERS = 1_000
UPKEEP_EVERY_S = 2


class Backend:
    """Making one touches nothing outside the process; `start` does."""

    def __init__(self, redis_url: str, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(redis_url)
        self.checkers = Checkers(self.store, settings)
        self.news = News(self.store)
        self.metrics = Metrics(self.store)
        self.seats = threading.Semaphore(MOST_WAITERS)
        self.ending = threading.Event()

    def start(self) -> None:
        duties: list[Callable[[threading.Event], None]] = [self._keep_up, self.news.listen, Reconciler(self.store).run]
        if self.settings.webhook_secret:
            duties.append(Courier(Deliveries(self.store), self.news, self.settings).run)
        for duty in duties:
            threading.Thread(target=duty, args=(self.ending,), daemon=True).start()

    def end(self) -> None:
        """Let the long polls and event streams go, so that the process can exit."""
        self.ending.set()
        self.news.ring_all()
        self.metrics.flush()

    def check(self, check: Check, body: Body | None = None) -> bytes:
        """Have a checker deal with the present request's body. Returns its answer as JSON, or raises `Refusal`."""
        if body:
            return self.checkers.run(check, body, owner(), flask.g.request_id)
        with read_body(self.settings.max_body_mb) as body:
            return self.check(check, body)

    def _keep_up(self, ending: threading.Event) -> None:
        while not ending.is_set():
            for pool in self.checkers.pools:
                pool.maintain()
            self.metrics.flush()
            ending.wait(UPKEEP_EVERY_S)


def backend() -> Backend:
    found: Backend = flask.current_app.extensions["deepen"]
    return found
