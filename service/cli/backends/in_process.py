"""The backend of `--local`: the service's checks and searches, with no Redis and no worker."""

import concurrent.futures
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from deepen_client import Error
from deepen_client.documents import Json
from engine.errors import Invalid
from schemas import local
from schemas.jobs import read_job
from schemas.json_text import dumps
from schemas.library import MemoryLibrary, content_id
from schemas.positions import describe_position
from schemas.refusals import details_of
from service import catalogue
from service.cli.backends.interface import ProgressCallback, StopSignal


class LocalBackend:
    def __init__(self) -> None:
        self.library = MemoryLibrary()

    def solve(self, request: Json, watch: ProgressCallback | None = None, stop: StopSignal | None = None) -> Json:
        created = _now()
        began = time.perf_counter()
        with _refusals():
            job = read_job(request, self.library)
            if job.webhook is not None:
                raise Invalid("Only a service calls a webhook: use --url, or leave it out.", "webhook")
        document = {
            "id": uuid.uuid4().hex,
            "status": "running",
            **job.settled(),
            "priority": job.priority,
            "metadata": job.metadata,
            "attempts": 1,
            "created_at": created,
            "started_at": created,
            "finished_at": None,
            "expires_at": None,
            "result": None,
            "stats": None,
            "warnings": [],
            "error": None,
        }
        stop_flag = stop.flag if stop else bytearray(1)
        publish = (lambda progress: watch(document | progress)) if watch else None

        def search() -> Json:
            return local.run(job, self.library, began, stop_flag, publish)

        try:
            finished = _stoppable(search, stop_flag) if watch else search()
            document |= finished | {"status": "succeeded", "stats": finished["stats"] | {"queue_ms": 0}}
        except Invalid as error:
            document |= {"status": "failed", "error": details_of(error)}
        return document | {"finished_at": _now()}

    def position(self, game: Json, viewer: int | None = None, *, expand_record: bool = False) -> Json:
        with _refusals():
            return describe_position({"problem": game, "viewer": viewer, "expand_record": expand_record}, self.library)

    def algorithms(self) -> list[Json]:
        return list(catalogue.list_algorithms()["algorithms"])

    def examples(self) -> list[Json]:
        return list(catalogue.list_examples()["examples"])

    def store_problem(self, problem: Json) -> str:
        self.library.problems[ref := content_id(dumps(problem))] = problem  # It is checked when a job names it.
        return ref

    def upload_model(self, file: bytes) -> str:
        return self.library.save_model(file)  # It is checked when a job names it.

    def download_model(self, model_id: str) -> bytes:
        return self.library.models[model_id]


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        raise Error(details_of(error)) from None


def _stoppable(search: Callable[[], Json], stop_flag: bytearray) -> Json:
    """Search on another thread, since Python sees no signal while the main one is in compiled code.

    The first Ctrl-C sets the flag and waits for the best so far. The second ends the command.
    """
    outcome: concurrent.futures.Future[Json] = concurrent.futures.Future()

    def work() -> None:
        try:
            outcome.set_result(search())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result()
    except KeyboardInterrupt:
        stop_flag[0] = 1
        return outcome.result()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
