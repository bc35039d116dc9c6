"""Reads a player from the command line, such as `algorithm=mcts time_ms=50` or `uci=stockfish nodes=5000`."""

import shlex
from pathlib import Path

import click

from deepen_client.documents import Json
from service.cli.backends import choose_backend
from service.cli.backends.interface import JobBackend
from service.cli.match.outside import GtpPlayer, UciPlayer
from service.cli.match.players import Contestant, RandomPlayer, SearchPlayer
from service.cli.request_options import parse_settings
from service.cli.terminal import CommandError

LIMITS = ("time_ms", "nodes", "depth", "clock_ms")
BUDGET = (*LIMITS, "increment_ms", "memory_mb", "threads")


def read_player(text: str, backend: JobBackend, api_key: str | None, time_ms: int) -> Contestant:
    """`time_ms` is for a player that names no limit of its own."""
    if text == "random":
        return RandomPlayer()
    try:
        settings = {} if text == "auto" else parse_settings(shlex.split(text))
    except (ValueError, click.BadParameter) as error:
        raise CommandError(f"Cannot read the player {text!r}: {error}") from None
    budget = {name: settings.pop(name) for name in BUDGET if name in settings}
    for name, value in budget.items():
        if type(value) is not int or value < (name != "increment_ms"):
            raise CommandError(f"In {text!r}, {name} must be a whole number above zero.")
    if "gtp" in settings:
        if unknown := (settings.keys() | budget.keys()) - {"gtp", "time_ms", "clock_ms"}:
            raise CommandError(f"GTP cannot set {min(unknown)}. Put it in the engine's own command line.")
        return GtpPlayer(str(settings["gtp"]), budget)
    if not budget.keys() & set(LIMITS):
        budget["time_ms"] = time_ms
    if "uci" in settings:
        options = {uci: budget[name] for name, uci in (("threads", "Threads"), ("memory_mb", "Hash")) if name in budget}
        return UciPlayer(str(settings.pop("uci")), budget, options | settings)
    if "url" in settings:
        backend = choose_backend(str(settings.pop("url")), False, api_key)
    return _search_player(backend, settings, budget)


def _search_player(backend: JobBackend, settings: Json, budget: Json) -> SearchPlayer:
    algorithm, keeps_session = settings.pop("algorithm", "auto"), settings.pop("session", False)
    if (file := Path(str(settings.get("model", "")))).is_file():
        settings["model"] = backend.upload_model(file.read_bytes())
    request = {"algorithm": algorithm, "params": settings, "budget": budget}
    return SearchPlayer(backend, request, keeps_session=bool(keeps_session))
