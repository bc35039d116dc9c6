"""What the routes of one API process share, and its background threads."""

import threading
from collections.abc import Callable

import flask

from service.api.access import owner
from service.api.bodies import Body, read_body
from service.api.metrics import Metrics
from service.settings import Settings
from service.validation.pool import Check, ValidatorPool
from service.webhooks.sender import WebhookSender
from workers.reconciler import Reconciler
from workers.store.connection import RedisStore
from workers.store.deliveries import Deliveries
from workers.store.subscription import Subscription

MOST_WAITERS = 1_000
MAINTAIN_EVERY_S = 2


class ApiState:
    """Making one touches nothing outside the process; `start` does."""

    def __init__(self, redis_url: str, settings: Settings) -> None:
        self.settings = settings
        self.store = RedisStore(redis_url)
        self.validators = ValidatorPool(self.store, settings)
        self.subscription = Subscription(self.store)
        self.metrics = Metrics(self.store)
        self.wait_slots = threading.Semaphore(MOST_WAITERS)
        self.stopping = threading.Event()

    def start(self) -> None:
        loops: list[Callable[[threading.Event], None]] = [
            self._maintain,
            self.subscription.listen,
            Reconciler(self.store).run,
        ]
        if self.settings.webhook_secret:
            loops.append(WebhookSender(Deliveries(self.store), self.subscription, self.settings).run)
        for loop in loops:
            threading.Thread(target=loop, args=(self.stopping,), daemon=True).start()

    def end(self) -> None:
        """Let the long polls and event streams go, so that the process can exit."""
        self.stopping.set()
        self.subscription.notify_all()
        self.metrics.flush()

    def check(self, check: Check, body: Body | None = None) -> bytes:
        """Have a validator check the present request's body. Returns its answer as JSON, or raises `Refusal`."""
        if body:
            return self.validators.run(check, body.content, owner(), flask.g.request_id)
        with read_body(self.settings.max_body_mb) as body:
            return self.check(check, body)

    def _maintain(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            self.validators.maintain()
            self.metrics.flush()
            stopping.wait(MAINTAIN_EVERY_S)


def state() -> ApiState:
    found: ApiState = flask.current_app.extensions["deepen"]
    return found
