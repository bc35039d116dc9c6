"""`deepen trial`: finds out now which search suits a described game, and remembers it on this machine."""

import json
from typing import Any

import click

from service.cli.readers import load_source
from service.cli.readers.source import FileOptions
from service.cli.terminal import CommandError


@click.command()
@click.argument("file", default="-")
def trial(file: str) -> None:
    """Play the searches against each other at the described game in FILE. `auto` then uses the winner."""
    from engine.errors import Invalid
    from engine.games.entries import ALGORITHMS
    from engine.games.problem import GameProblem
    from engine.games.trial.tournament import Tournament
    from schemas.library import MemoryLibrary
    from schemas.problems import read_problem
    from schemas.refusals import details_of
    from schemas.rules.trial_winner import remember

    sent: Any = load_source(file, FileOptions(None, None)).request.get("problem")
    try:
        given = read_problem(sent, MemoryLibrary())
        if not isinstance(given, GameProblem) or given.spec.trial_winner is None or given.may_hide:
            raise CommandError("A trial is for a game that is described by its rules, with nothing hidden.")
        tournament = Tournament(GameProblem(given.spec.start(None), given.spec), ALGORITHMS)
        click.echo(f"First choice: {_spell(tournament.champion)}")
        winner = tournament.run(
            lambda match: click.echo(f"{match.lead:+3} in {match.games:2} games: {_spell(match.challenger)}")
        )
    except Invalid as error:
        raise CommandError(str(details_of(error)["detail"])) from None
    remember(sent["rules"], winner)
    click.echo(f"Winner: {_spell(winner)}")


def _spell(choice: Any) -> str:
    return f"{choice.algorithm} {json.dumps(choice.params)}"
