"""`deepen gtp`: a Go engine for GoGui, Sabaki or a server's bridge."""

import click

from service.cli.backends import backend_options, choose_backend


@click.command()
@backend_options
@click.option("-l", "--level", type=click.IntRange(1, 10), default=10, help="From a beginner to full strength.")
@click.option("-t", "--time-ms", type=click.IntRange(1, 2**31), default=1000, help="A move, unless a clock is set.")
@click.option("--threads", type=click.IntRange(1, 1024), default=1, help="To search with.")
@click.option("--resign", is_flag=True, help="Resign a game that looks hopeless.")
def gtp(
    url: str | None, local: bool, api_key: str | None, level: int, time_ms: int, threads: int, resign: bool
) -> None:
    """Be a Go engine that speaks GTP on standard input and output."""
    from service.cli.protocols.gtp import GtpEngine

    budget = {"time_ms": time_ms, "threads": threads}
    engine = GtpEngine(choose_backend(url, local, api_key), {"level": level}, budget, resigns=resign)
    engine.run(click.open_file("-", errors="replace"), click.echo)
