"""`deepen api`"""

import click

from service.cli.server_options import (
    check_redis,
    explaining_settings,
    free_address,
    host_option,
    port_option,
    redis_option,
)


@click.command()
@host_option
@port_option
@redis_option("The Redis that the workers use.", required=True)
def api(host: str, port: int, redis_url: str) -> None:
    """Run the HTTP API alone."""
    from service.api import server
    from service.settings import Settings
    from workers import logs

    with explaining_settings():
        settings = Settings.read()
        settings.check_exposure(host)
        address = free_address(host, port)
        check_redis(redis_url)
    logs.configure("api")
    server.serve(address, redis_url, settings)
