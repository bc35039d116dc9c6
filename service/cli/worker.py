"""`deepen worker`"""

import click

from service.cli.starting import explaining_settings, redis_option


@click.command()
@redis_option("The Redis that the API uses.", required=True)
def worker(redis_url: str) -> None:
    """Run one worker alone."""
    from workers import logs
    from workers.limits import LoadLimits
    from workers.worker import work

    with explaining_settings():
        load_limits = LoadLimits.read()
    logs.configure("worker")
    work(redis_url, load_limits)
