"""Long polls: the `wait` parameter, and holding a request until its job or batch is done."""

import contextlib
import re
import select
import socket
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

import flask
import redis

from service.api.state import state
from service.errors import bad_parameter
from service.settings import LONGEST_WAIT_S
from workers.store.records import BatchRecord, JobRecord

Record = TypeVar("Record", JobRecord, BatchRecord)

POLL_EVERY_S = 5
CHECK_CALLER_EVERY_S = 1
SECONDS = r"[0-9]{1,20}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,3})?"


def wait_wanted() -> float:
    """A preference is only that, so too long a one is cut down. The query parameter is held to its limit."""
    if (text := flask.request.args.get("wait")) is not None:
        if not re.fullmatch(SECONDS, text) or float(text) > LONGEST_WAIT_S:
            raise bad_parameter("wait", f"Expected a number of seconds from 0 to {LONGEST_WAIT_S}.")
        return float(text)
    preference = re.search(rf'(?:^|[,;\s])wait\s*=\s*"?({SECONDS})', flask.request.headers.get("Prefer", ""), re.I)
    return min(float(preference[1]), LONGEST_WAIT_S) if preference else 0


@contextlib.contextmanager
def wait_slot() -> Iterator[bool]:
    """Say whether there is a thread to spare for waiting. Some are always kept for requests that do not wait."""
    wait_slots = state().wait_slots
    has_slot = wait_slots.acquire(blocking=False)
    try:
        yield has_slot
    finally:
        if has_slot:
            wait_slots.release()


def _wait_while_connected(changed: threading.Event, seconds: float) -> bool:
    """Return false as soon as the caller is seen to have hung up."""
    connection, deadline = flask.request.environ["gunicorn.socket"], time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0 and not changed.wait(min(left, CHECK_CALLER_EVERY_S)):
        poll = select.poll()
        poll.register(connection, select.POLLIN)
        try:
            if poll.poll(0) and not connection.recv(1, socket.MSG_PEEK):
                return False
        except OSError:
            return False
    return True


def until_done(
    record: Record, read: Callable[[], Record | None], changed: threading.Event, seconds: float
) -> Record | None:
    """Return the latest that is known of `record`, or None if it has gone. Subscribe before reading `record`."""
    stopping, deadline = state().stopping, time.monotonic() + seconds
    with wait_slot() as has_slot:
        while has_slot and not record.done and not stopping.is_set() and (left := deadline - time.monotonic()) > 0:
            if not _wait_while_connected(changed, min(left, POLL_EVERY_S)):
                break
            changed.clear()
            # An accepted job must be reported as accepted, even if Redis has gone since.
            with contextlib.suppress(redis.RedisError):
                if (latest := read()) is None:
                    return None
                record = latest
    return record
