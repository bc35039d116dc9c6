"""What the commands that run a part of the service have in common."""

import contextlib
import socket
from collections.abc import Callable, Iterator
from typing import Any

import click

from workers.limits import BadSetting

host_option = click.option(
    "--host", default="127.0.0.1", help="Where to listen. Beyond loopback needs DEEPEN_API_KEYS."
)
port_option = click.option("--port", default=8080, type=click.IntRange(1, 65535), help="The port to listen on.")


def redis_option(help: str, *, required: bool) -> Callable[[Any], Any]:
    return click.option(
        "--redis-url", envvar="DEEPEN_REDIS_URL", show_envvar=True, required=required, callback=_check_url, help=help
    )


def _check_url(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url is not None:
        from workers.store.checks import check_url

        try:
            check_url(url)
        except BadSetting as error:
            raise click.BadParameter(str(error)) from None
    return url


def check_redis(url: str) -> None:
    """Raises `BadSetting`. A Redis that is away is no reason not to start: it may be starting too."""
    import redis

    from workers.store.checks import check_access

    with contextlib.suppress(redis.RedisError):
        check_access(url)


@contextlib.contextmanager
def explaining_settings() -> Iterator[None]:
    try:
        yield
    except BadSetting as error:
        raise click.ClickException(str(error)) from None


def free_address(host: str, port: int) -> str:
    """Return `host:port`, having made sure that it can be listened on."""
    host = host.strip("[]")
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        raise BadSetting(f"Cannot listen on {address}: {error.strerror}. Choose another --host or --port.") from None
    return address
