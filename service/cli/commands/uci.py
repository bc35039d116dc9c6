"""`deepen uci`: a chess engine for a GUI, python-chess or lichess-bot."""

import click

from service.cli.backends import backend_options, choose_backend
from service.cli.protocols.uci import UciEngine


@click.command()
@backend_options
@click.option(
    "--max-time-ms", type=click.IntRange(1, 2**31), default=3_600_000, help="For `go infinite` and pondering."
)
def uci(url: str | None, local: bool, api_key: str | None, max_time_ms: int) -> None:
    """Be a chess engine that speaks UCI on standard input and output."""
    UciEngine(choose_backend(url, local, api_key), click.echo, max_time_ms).run(click.open_file("-", errors="replace"))
