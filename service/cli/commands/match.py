"""`deepen match`: which of two players is stronger, and by how much."""

import contextlib
import itertools
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.text import Text

from deepen_client.documents import Json
from schemas import json_text
from service.cli.backends import backend_options, choose_backend
from service.cli.match.referee import MOST_PLIES, Referee
from service.cli.match.settings import read_player
from service.cli.match.standing import Standing
from service.cli.match.statistics import LLR_BOUND, SequentialTest
from service.cli.readers.games import read_game, read_openings, without_record
from service.cli.request_options import override, read_settings
from service.cli.terminal import CommandError, ExitCode, note, refusals_explained

ROUNDS, ROUNDS_WITH_TEST, MOST_ROUNDS = 50, 10_000, 100_000
ELO = click.FloatRange(-1000, 1000)


@click.command()
@click.argument("game")
@click.argument("first")
@click.argument("second")
@backend_options
@click.option(
    "-r", "--rounds", type=click.IntRange(1, MOST_ROUNDS), help="A round is a game from each seat.  [default: 50]"
)
@click.option("--sprt", type=(ELO, ELO), metavar="ELO0 ELO1", help="Stop once FIRST's gain is shown to be either.")
@click.option("-t", "--time-ms", type=click.IntRange(1, 2**31), default=50, help="A move, for a player with no limit.")
@click.option("--opening-plies", type=click.IntRange(0, 1000), help="Random moves to start with.  [default: 2]")
@click.option("--openings", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="One to a line.")
@click.option("--max-plies", type=click.IntRange(1, 50_000), default=MOST_PLIES, help="A longer game is a draw.")
@click.option("-o", "--option", "options", metavar="NAME=VALUE", multiple=True, callback=read_settings, help="size=9")
@click.option("--seed", type=int, default=0, help="For the openings, the dice and the searches.")
@click.option("--json", "as_json", is_flag=True, help="Print the result and every game as JSON.")
def match(game: str, first: str, second: str, url: str | None, local: bool, api_key: str | None, **given: Any) -> None:
    """Play FIRST against SECOND at GAME, a built-in game or a JSON file.

    \b
    A player is `auto`, `random`, or settings in one argument:
      'algorithm=mcts nodes=1000 exploration=1'   deepen, with a budget and params
      'model=trained.npz time_ms=100'
      'uci=stockfish nodes=5000 Hash=64'          an engine, with its UCI options
      'gtp="gnugo --mode gtp --level 10"'

    Ctrl-C ends the match and prints the rounds that are complete.
    """
    problem = read_game(game)
    override(problem, "options", given["options"])
    if given["sprt"] and not given["sprt"][0] < given["sprt"][1]:
        raise CommandError("--sprt takes the lower gain first, such as --sprt 0 20.")
    test = SequentialTest(*given["sprt"]) if given["sprt"] else None
    backend = choose_backend(url, local, api_key)
    with refusals_explained("/problem"), contextlib.ExitStack() as stack:
        problem = without_record(problem, backend)
        book = read_openings(given["openings"], problem, backend) if given["openings"] else []
        plies = (0 if book else 2) if given["opening_plies"] is None else given["opening_plies"]
        one, other = (
            stack.enter_context(contextlib.closing(read_player(text, backend, api_key, given["time_ms"])))
            for text in (first, second)
        )
        referee = Referee(backend, problem, one, other, given["seed"], plies, book, given["max_plies"])
        standing = _play(referee, given["rounds"] or (ROUNDS_WITH_TEST if test else ROUNDS), test)
    click.echo(json_text.dumps(_document(standing, test)) if given["as_json"] else _report(standing, test))


def _play(referee: Referee, rounds: int, test: SequentialTest | None) -> Standing:
    standing = Standing()
    with contextlib.suppress(KeyboardInterrupt), Console(stderr=True).status("Playing") as status:
        for games in itertools.islice(referee.rounds(), rounds):
            standing.add(games)
            status.update(Text(str(standing)))
            if test and test.verdict(standing.scores) is not None:
                break
    if not standing.games:
        raise CommandError("No round was finished.", ExitCode.FAILED)
    reasons = sorted(game.reason for game in standing.games if game.reason)
    for reason, same in itertools.groupby(reasons):
        note(f"In {len(list(same))} of the games: {reason}")
    different = len({str((game.opening, game.seat, game.moves)) for game in standing.games})
    if different < 0.9 * len(standing.games):
        note(f"Only {different} games differ, so the interval is too narrow. Try more --opening-plies.")
    return standing


def _report(standing: Standing, test: SequentialTest | None) -> str:
    wins, draws, losses = standing.counts()
    lines = [f"The first player won {wins}, drew {draws} and lost {losses}.", f"  {standing}", f"  {standing.rating()}"]
    if test:
        verdict = {
            True: f"a gain of {test.elo1:g} Elo, rather than {test.elo0:g}",
            False: f"a gain of {test.elo0:g} Elo, rather than {test.elo1:g}",
            None: "undecided",
        }[test.verdict(standing.scores)]
        lines += [f"  SPRT: {verdict} (LLR {test.log_likelihood_ratio(standing.scores):+.2f}, bounds ±{LLR_BOUND:.2f})"]
    return "\n".join(lines)


def _document(standing: Standing, test: SequentialTest | None) -> Json:
    sprt = test and {"llr": test.log_likelihood_ratio(standing.scores), "passed": test.verdict(standing.scores)}
    return {"sprt": sprt} | standing.document()
