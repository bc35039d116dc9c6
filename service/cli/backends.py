"""Where a command's jobs run: in a service, or in this process."""

import os
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import click

from deepen_client import Client
from deepen_client.documents import Json

Command = TypeVar("Command", bound=Callable[..., Any])
Watch = Callable[[Json], None]

RETRIES = 3  # About two seconds: someone is waiting for the message.


class Backend(Protocol):
    """Each method raises `deepen_client.Error` for a refusal."""

    def solve(self, request: Json, watch: Watch | None = None) -> Json:
        """Return the finished job. With `watch`, show it the job as it runs, and let Ctrl-C keep the best so far."""

    def position(self, game: Json) -> Json: ...

    def algorithms(self) -> list[Json]: ...

    def examples(self) -> list[Json]: ...

    def upload_model(self, file: bytes) -> str: ...

    def download_model(self, model_id: str) -> bytes: ...


def backend_options(command: Command) -> Command:
    """Add the options that `choose_backend` takes."""
    for option in (
        click.option("--api-key", metavar="KEY", envvar="DEEPEN_API_KEY", show_envvar=True, help="For the service."),
        click.option("--local", is_flag=True, help="Use this process, with no Redis. The default without a URL."),
        click.option("--url", metavar="URL", help="Use the service at this address.  [env var: DEEPEN_URL]"),
    ):
        command = option(command)
    return command


def choose_backend(url: str | None, local: bool, api_key: str | None) -> Backend:
    if url and local:
        raise click.UsageError("Give --url or --local, not both.")
    if not local and (url := url or os.environ.get("DEEPEN_URL")):
        return Remote(Client(url, api_key, retries=RETRIES))
    from service.cli.in_process import InProcess

    return InProcess()


class Remote:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.algorithms = client.algorithms
        self.examples = client.examples
        self.upload_model = client.upload_model
        self.download_model = client.download_model

    def solve(self, request: Json, watch: Watch | None = None) -> Json:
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
