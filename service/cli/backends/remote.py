"""The backend of `--url`: a service, through the Python client."""

from deepen_client import Client
from deepen_client.documents import Json
from service.cli.backends.interface import ProgressCallback


class RemoteBackend:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.algorithms = client.algorithms
        self.examples = client.examples
        self.upload_model = client.upload_model
        self.download_model = client.download_model

    def solve(self, request: Json, watch: ProgressCallback | None = None) -> Json:
        job = self.client.submit(**request)
        if watch is None:
            return self.client.wait(job).document
        try:
            for latest in self.client.follow(job):
                watch(latest.document)
        except KeyboardInterrupt:
            return self.client.stop(job).document
        return latest.document

    def position(self, game: Json) -> Json:
        return self.client.position(game).document
