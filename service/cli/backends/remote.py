"""The backend of `--url`: a service, through the Python client."""

import contextlib
import threading

from deepen_client import Client, Error, Job
from deepen_client.documents import Json
from service.cli.backends.interface import ProgressCallback, StopSignal


class RemoteBackend:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.algorithms = client.algorithms
        self.examples = client.examples
        self.upload_model = client.upload_model
        self.download_model = client.download_model

    def solve(self, request: Json, watch: ProgressCallback | None = None, stop: StopSignal | None = None) -> Json:
        if watch is None and stop is None:
            return self.client.solve(**request).document
        job, finished = self.client.submit(**request), threading.Event()
        if stop:
            threading.Thread(target=self._relay, args=(stop, job, finished), daemon=True).start()
        try:
            for latest in self.client.follow(job):
                if watch:
                    watch(latest.document)
        except KeyboardInterrupt:
            return self.client.stop(job).document
        finally:
            finished.set()
        return latest.document

    def _relay(self, stop: StopSignal, job: Job, finished: threading.Event) -> None:
        while not finished.is_set():
            if stop.wait(timeout=1):
                with contextlib.suppress(Error):  # Whoever follows the job hears of a service that has gone.
                    self.client.stop(job)
                return

    def store_problem(self, problem: Json) -> str:
        return self.client.store_problem(problem)

    def position(self, game: Json, viewer: int | None = None, *, expand_record: bool = False) -> Json:
        return self.client.position(game, viewer=viewer, expand_record=expand_record).document
