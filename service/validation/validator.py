"""The validator process, and what it does to a body: parse it, check it whole, and put what is large into Redis.

No part of a problem is ever read in a gunicorn worker, where one slow or crashing check would stall every caller.
"""

import contextlib
import os
from typing import Any

from engine.errors import Invalid, within
from engine.prepared import PREPARED
from schemas.base import MOST_FINDINGS
from schemas.batches import BATCH_REQUEST
from schemas.jobs import Ceilings, read_job
from schemas.json_text import dumps, loads
from schemas.library import content_id
from schemas.positions import describe_position
from schemas.problems import check_storable, share_stored
from service.errors import document_for
from service.settings import Settings
from service.validation.scheduling import scheduling
from service.webhooks.destinations import check_destination
from workers import child, logs
from workers.channel import Channel, ChannelClosed
from workers.garbage import gc_disabled, serve_and_collect
from workers.libraries import CallerLibrary, describe_model
from workers.store import blobs
from workers.store.connection import RedisStore
from workers.store.indexes import Index, Kind, QuotaExceeded, stored_bytes
from workers.store.jobs import Admission
from workers.store.prepared import share_prepared

MOST_INLINE_BYTES = 256 << 10  # Of requests in one submission. The rest are uploaded first.


class Deferred(BaseException):
    """The pool wants this validator for another check. Not an `Exception`, so that nothing on the way catches it."""


class Checks:
    """Each public method takes a body and returns a JSON value, or raises."""

    def __init__(self, settings: Settings, store: RedisStore, owner: str) -> None:
        self.settings, self.store, self.owner = settings, store, owner
        self.inline_bytes = 0

    def job(self, body: bytes) -> Admission:
        return self._with_request(self._admit(loads(body)), body)

    def batch(self, body: bytes) -> list[Admission]:
        PREPARED.before_making()
        documents = BATCH_REQUEST.check(loads(body))["jobs"]
        admissions = []
        refusal = Invalid("")
        refusal.findings = []
        for index, document in enumerate(documents):
            try:
                with within("jobs", index):
                    admissions.append(self._admit(document))
            except Invalid as error:
                refusal.findings += error.findings
                if len(refusal.findings) >= MOST_FINDINGS:
                    break
        if refusal.findings:
            raise refusal
        return [
            self._with_request(admission, dumps({"problem": document["problem"]}))
            for admission, document in zip(admissions, documents, strict=True)
        ]

    def position(self, body: bytes) -> dict[str, Any]:
        return describe_position(loads(body), CallerLibrary(self.store, self.owner))

    def problem(self, body: bytes) -> str:
        document = loads(body)
        built = check_storable(document)
        # Only the outermost fields are sorted: further in, order can have a meaning.
        content = dumps(dict(sorted(document.items())))
        ref = content_id(content)
        self._store("problems", ref, content, {"type": built.schema.kind})
        share_stored(ref, built)
        return ref

    def model(self, body: bytes) -> str:
        PREPARED.before_making()
        description = describe_model(body)
        self._store("models", model_id := content_id(body), body, description)
        return model_id

    def _store(self, kind: Kind, id: str, content: bytes, description: dict[str, Any]) -> None:
        Index(self.store, kind, self.owner).add(id, content, description, self.settings.max_stored_mb)

    def _admit(self, document: Any) -> Admission:
        settings, library = self.settings, CallerLibrary(self.store, self.owner)
        job = read_job(document, library, Ceilings(settings.max_time_ms, settings.max_memory_mb, settings.max_threads))
        admission = Admission(
            settled=dumps(job.settled()).decode(),
            metadata=dumps(job.metadata).decode(),
            priority=job.priority,
            blobs=sorted(library.used),
        )
        admission.update(scheduling(job.priority, job.task.limits, self.owner, job.session))  # type: ignore[typeddict-item]
        if job.task.algorithm.learns and stored_bytes(self.store, self.owner) >= settings.max_stored_mb << 20:
            raise QuotaExceeded(settings.max_stored_mb)
        if job.webhook is not None:
            if not settings.webhook_secret:
                raise Invalid(
                    "This service sends no webhooks: it has no DEEPEN_WEBHOOK_SECRET to sign with.", "webhook"
                )
            PREPARED.before_making()  # Looking a host up may be slow too.
            with within("webhook"):
                check_destination(job.webhook, settings.webhook_allow)
            admission["webhook"] = job.webhook
        return admission

    def _with_request(self, admission: Admission, request: bytes) -> Admission:
        if self.inline_bytes + len(request) <= MOST_INLINE_BYTES:
            self.inline_bytes += len(request)
            admission["request"] = request.decode()
        else:
            admission["upload"] = blobs.upload(self.store, request)
        return admission


def answer(parent: Channel, settings: Settings, store: RedisStore) -> None:
    head, body = parent.receive()
    store.follow(head["generation"])
    try:
        with gc_disabled():
            result = dumps(getattr(Checks(settings, store, head["owner"]), head["check"])(body))
    except Deferred:
        parent.send({"event": "deferred"})
    except Exception as error:
        parent.send({"event": "refused"}, dumps(document_for(error, head["request_id"])))
    else:
        parent.send({"event": "passed"}, result)


def ask_before_slow_work(parent: Channel) -> None:
    parent.send({"event": "slow"})
    if not parent.receive()[0]["proceed"]:
        raise Deferred


def main() -> None:
    logs.configure("validator")
    settings, store = Settings.read(), RedisStore(os.environ["DEEPEN_REDIS_URL"])
    share_prepared(store, settings.cache_limits)
    parent = child.attach()
    PREPARED.before_making = lambda: ask_before_slow_work(parent)
    with contextlib.suppress(ChannelClosed):
        serve_and_collect(parent, lambda: answer(parent, settings, store))


if __name__ == "__main__":
    main()
