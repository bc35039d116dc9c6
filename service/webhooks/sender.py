"""Sends finished jobs to their webhooks, signed as Standard Webhooks has it, and tries again with backoff."""

import contextlib
import http.client
import logging
import socket
import ssl
import threading
from datetime import UTC, datetime

import redis
from standardwebhooks import Webhook

from engine.errors import Invalid
from service.settings import Settings
from service.webhooks.destinations import Destination
from workers.store.connection import NewerFormat
from workers.store.deliveries import Deliveries
from workers.store.records import JobRecord
from workers.store.subscription import Subscription

RETRY_AFTER_S = (2, 10, 60, 300, 1_800, 7_200, 21_600, 43_200)
MOST_AT_ONCE = 32
CONNECT_TIMEOUT_S = 4
MOST_ADDRESSES = 2
ANSWER_TIMEOUT_S = 10
LEASE_S = 25  # Longer than a try can take. Then the delivery is due again, in case this process has died.
POLL_EVERY_S = 1

log = logging.getLogger(__name__)


class WebhookSender:
    def __init__(self, deliveries: Deliveries, subscription: Subscription, settings: Settings) -> None:
        assert settings.webhook_secret
        self.deliveries, self.subscription, self.allowed = deliveries, subscription, settings.webhook_allow
        self.signer = Webhook(settings.webhook_secret)

    def run(self, stopping: threading.Event) -> None:
        senders: list[threading.Thread] = []
        with self.subscription.watch("deliveries") as changed:
            while not stopping.is_set():
                changed.clear()
                senders = [sender for sender in senders if sender.is_alive()]
                with contextlib.suppress(redis.RedisError):
                    for job_id in self.deliveries.take(MOST_AT_ONCE - len(senders), LEASE_S):
                        senders.append(threading.Thread(target=self._deliver, args=(job_id,), daemon=True))
                        senders[-1].start()
                changed.wait(POLL_EVERY_S if len(senders) < MOST_AT_ONCE else POLL_EVERY_S / 20)

    def _deliver(self, job_id: str) -> None:
        with contextlib.suppress(redis.RedisError, NewerFormat):  # It comes due again.
            if not (job := self.deliveries.read(job_id)):
                return
            failure = self._send(job)
            failed_before = int(job.fields.get("failed_tries", 0))
            context = {"job_id": job_id, "request_id": job.text("request_id"), "try": failed_before + 1}
            if failure is None:
                self.deliveries.end(job_id, "delivered")
                log.info("Webhook delivered", extra=context)
            elif failed_before < len(RETRY_AFTER_S):
                self.deliveries.retry(job_id, RETRY_AFTER_S[failed_before])
                log.warning("Webhook failed", extra=context | {"cause": failure})
            else:
                self.deliveries.end(job_id, "abandoned")
                log.error("Webhook given up", extra=context | {"cause": failure})

    def _send(self, job: JobRecord) -> str | None:
        """Return why it failed, if it did."""
        body, now = job.json(), datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "deepen",
            "webhook-id": job.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self.signer.sign(job.id, now, body.decode()),
        }
        try:
            destination = Destination.parse(job.text("webhook"))
            status = _post(destination, _connect(destination.addresses(self.allowed), destination.port), headers, body)
        except Invalid as error:
            return str(error)
        except (OSError, http.client.HTTPException) as error:
            return type(error).__name__
        return None if 200 <= status < 300 else f"status {status}"


def _connect(addresses: list[str], port: int) -> socket.socket:
    """Connect to an address that has been checked. Looking the name up again might give another."""
    *others, last = addresses[:MOST_ADDRESSES]
    for address in others:
        with contextlib.suppress(OSError):
            return socket.create_connection((address, port), CONNECT_TIMEOUT_S)
    return socket.create_connection((last, port), CONNECT_TIMEOUT_S)


def _post(destination: Destination, connection: socket.socket, headers: dict[str, str], body: bytes) -> int:
    """Return the status alone: no redirect is followed and no body read."""
    kind = http.client.HTTPSConnection if destination.secure else http.client.HTTPConnection
    with connection, connection.dup() as handle, contextlib.closing(kind(destination.host, destination.port)) as client:
        connection.settimeout(ANSWER_TIMEOUT_S)
        # A timeout alone would let a receiver that answers a byte at a time hold this thread for ever.
        cut_off = threading.Timer(ANSWER_TIMEOUT_S, _hang_up, [handle])
        cut_off.start()
        try:
            if destination.secure:
                connection = ssl.create_default_context().wrap_socket(connection, server_hostname=destination.host)
            client.sock = connection
            client.request("POST", destination.target, body, headers)
            with client.getresponse() as response:
                return response.status
        finally:
            cut_off.cancel()


def _hang_up(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
