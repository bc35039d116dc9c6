"""`deepen worker`"""

from pathlib import Path

import click

from service.cli.server_options import explaining_settings, redis_option


@click.command()
@redis_option("The Redis that the API uses.", required=True)
@click.option(
    "--heartbeat-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file to touch every second while Redis answers, for a container's health check.",
)
def worker(redis_url: str, heartbeat_file: Path | None) -> None:
    """Run one worker alone."""
    from workers import logs
    from workers.limits import CacheLimits, LoadLimits
    from workers.worker import work

    with explaining_settings():
        load_limits = LoadLimits.read()
        CacheLimits.read()  # The search process reads it again, too late for a clear message.
        logs.configure("worker")
        work(redis_url, load_limits, heartbeat_file)
