"""Where a command's jobs run: in a service, or in this process."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from deepen_client import Client
from service.cli.backends.interface import JobBackend
from service.cli.backends.remote import RemoteBackend

Command = TypeVar("Command", bound=Callable[..., Any])

RETRIES = 3  # About two seconds: someone is waiting for the message.


def backend_options(command: Command) -> Command:
    """Add the options that `choose_backend` takes."""
    for option in (
        click.option("--api-key", metavar="KEY", envvar="DEEPEN_API_KEY", show_envvar=True, help="For the service."),
        click.option("--local", is_flag=True, help="Use this process, with no Redis. The default without a URL."),
        click.option("--url", metavar="URL", help="Use the service at this address.  [env var: DEEPEN_URL]"),
    ):
        command = option(command)
    return command


def choose_backend(url: str | None, local: bool, api_key: str | None) -> JobBackend:
    if url and local:
        raise click.UsageError("Give --url or --local, not both.")
    if not local and (url := url or os.environ.get("DEEPEN_URL")):
        return RemoteBackend(Client(url, api_key, retries=RETRIES))
    from service.cli.backends.in_process import LocalBackend

    return LocalBackend()
