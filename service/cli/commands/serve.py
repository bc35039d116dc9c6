"""`deepen serve`"""

import contextlib
import os
import sys
from pathlib import Path

import click

from service.cli.server_options import (
    check_redis,
    explaining_settings,
    free_address,
    host_option,
    port_option,
    redis_option,
)

GREETING = """
deepen is ready at {url}  (the playground; the API's reference is at /docs)

  curl '{url}/v1/jobs?wait=5'{authorization} -d '{request}'

Ctrl-C stops it.
"""
FIRST_REQUEST = '{"problem": {"type": "game", "game": "connect_four", "moves": ["4", "4", "3"]}}'


@click.command()
@host_option
@port_option
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "deepen",
    show_default="~/.local/share/deepen",
    help="Where the private Redis keeps jobs, stored problems and models.",
)
@click.option(
    "--workers", type=click.IntRange(0), show_default="one a core, up to 4", help="How many jobs run at once."
)
@redis_option("A Redis to use in place of a private one.", required=False)
def serve(host: str, port: int, data_dir: Path, workers: int | None, redis_url: str | None) -> None:
    """Run the API, the workers and Redis."""
    from service.data_folder import DataFolder
    from service.private_redis import private_redis
    from service.settings import CORES, Settings
    from service.supervisor import StartFailed, SupervisedProcess, Supervisor
    from workers import logs

    with explaining_settings(), contextlib.ExitStack() as stack:
        settings = Settings.read()
        settings.check_exposure(host)
        address = free_address(host, port).replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]")
        workers = min(CORES, 4) if workers is None else workers
        if redis_url:
            check_redis(redis_url)
        redis = None if redis_url else stack.enter_context(private_redis(data_dir))
        logs.configure("serve")

        # The URL goes in the environment because it may hold a password, and anyone can read a command line.
        environment = os.environ | {"DEEPEN_REDIS_URL": redis.url if redis else str(redis_url)}
        deepen = [sys.executable, "-P", "-m", "service"]
        parts = [SupervisedProcess("the API", [*deepen, "api", "--host", host, "--port", str(port)], environment)]
        parts += [
            SupervisedProcess(f"worker {number + 1}", [*deepen, "worker"], environment) for number in range(workers)
        ]
        supervisor = stack.enter_context(contextlib.closing(Supervisor()))
        try:
            if redis:
                name, folder = f"Redis (see {redis.folder / 'redis.log'})", DataFolder(redis.folder)
                supervisor.start([SupervisedProcess(name, redis.command, prepare=folder.prepare)], redis.answers)
            supervisor.start(parts, lambda: _answers(address, "/readyz" if workers else "/healthz"))
        except StartFailed as failure:
            raise click.ClickException(f"Could not start {failure}.") from None

        if not supervisor.stopping:
            authorization = ' -H "Authorization: Bearer $KEY"' if settings.owners_by_key else ""
            click.echo(GREETING.format(url=f"http://{address}", authorization=authorization, request=FIRST_REQUEST))
        supervisor.run()


def _answers(address: str, path: str) -> bool:
    import http.client

    with contextlib.closing(http.client.HTTPConnection(address, timeout=1)) as connection:
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
