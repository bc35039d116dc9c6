"""`deepen play`: a game against the engine, in the terminal."""

import random
from typing import Any

import click

from deepen_client import Error
from deepen_client.documents import Json
from service.cli.backends import backend_options, choose_backend
from service.cli.interactive_game import InteractiveGame, deal
from service.cli.output.diagrams import diagram
from service.cli.readers.games import read_game, without_record
from service.cli.request_options import override, read_settings
from service.cli.terminal import note, printable, refusals_explained

MOST_MOVES_OFFERED = 12


@click.command()
@click.argument("game")
@backend_options
@click.option("-l", "--level", type=click.IntRange(1, 10), default=5, help="From a beginner to full strength.")
@click.option("--player", type=click.IntRange(0, 7), default=0, help="Your seat; 0 moves first.")
@click.option("-t", "--time-ms", type=click.IntRange(1, 2**31), default=1000, help="For each of the engine's moves.")
@click.option("-o", "--option", "options", metavar="NAME=VALUE", multiple=True, callback=read_settings, help="size=9")
@click.option("--seed", type=int, help="To repeat the dice, the deal and the engine's choices.")
def play(game: str, url: str | None, local: bool, api_key: str | None, player: int, **settings: Any) -> None:
    """Play GAME against the engine.

    GAME is a built-in game (tic_tac_toe, gomoku, connect_four, othello, checkers, chess, go, backgammon, tricks), a
    described example such as hearts, a JSON file with a game of your own, or a record to play on from.
    At the prompt, type a move, or hint, moves, undo or quit.
    """
    rng = random.Random(settings["seed"])
    opening = _opening(game, rng)
    override(opening, "options", settings["options"])
    search = {"params": {"level": settings["level"]}, "budget": {"time_ms": settings["time_ms"]}}
    backend = choose_backend(url, local, api_key)
    with refusals_explained("/problem"):
        _play_out(InteractiveGame(backend, without_record(opening, backend), search, rng), player)


def _opening(game: str, rng: random.Random) -> Json:
    problem = read_game(game)
    return {"position": deal(rng)} | problem if problem.get("game") == "tricks" else problem


def _play_out(game: InteractiveGame, person: int) -> None:
    own_turns: list[int] = []  # How many moves had been played before each of the person's.
    rules = game.opening.get("rules")
    seats = rules.get("players") or 2 if isinstance(rules, dict) else 2
    viewer = person if "game" not in game.opening and person < seats else None  # Described rules may hide things.
    while (position := game.position())["payoffs"] is None:
        if position["player"] == "chance":
            game.roll(position)
            if "?" not in (outcome := game.last_move(viewer)):  # A deal would fill the screen with unseen cards.
                click.echo(f"Chance: {printable(outcome)}")
        elif position["player"] != person:
            game.play(game.think(position["player"])["move"])
            who = "deepen" if seats == 2 else f"deepen (player {position['player']})"
            click.echo(f"{who} plays {click.style(printable(game.last_move(viewer)), bold=True)}")
        else:
            _show(game, game.position(viewer), person)
            if not _take_turn(game, position, own_turns):
                return
    _show(game, position, person)
    click.secho(_verdict(position["payoffs"], person), bold=True)


def _show(game: InteractiveGame, position: Json, person: int) -> None:
    name = game.opening.get("game")
    if name != "tricks":
        click.echo(f"\n{diagram(name, position['position'])}\n")
    elif position["payoffs"] is None:
        click.echo(f"\nYour hand: {' '.join(game.hand(person))}")


def _take_turn(game: InteractiveGame, position: Json, own_turns: list[int]) -> bool:
    """Prompt until the game has changed, and say whether it goes on."""
    legal = position["moves"]
    offer = ", ".join(legal) if len(legal) <= MOST_MOVES_OFFERED else f"such as {legal[len(legal) // 2]}"
    while True:
        try:
            typed = input(printable(f"Your move ({offer}): ")).strip()
        except EOFError:
            typed = "quit"
        command = None if typed in legal else typed.lower()
        if command in ("quit", "exit"):
            return False
        if command in ("moves", "help", "?", ""):
            click.echo(printable(f"{', '.join(legal)}\nOr type hint, undo or quit."))
        elif command == "hint":
            hint = game.think(position["player"], game.search | {"params": {"top": 3}})
            click.echo(printable(", ".join(f"{move['move']} ({move['value']:+.2f})" for move in hint["moves"])))
        elif command == "undo" and own_turns:
            del game.moves[own_turns.pop() :]
            return True
        elif command == "undo":
            note("You have not moved yet.")
        elif _try_move(game, typed):
            own_turns.append(len(game.moves) - 1)
            return True


def _try_move(game: InteractiveGame, move: str) -> bool:
    try:
        game.play(move)
    except Error as error:
        if error.status != 422:
            raise
        note(error.errors[0]["detail"])
        return False
    return True


def _verdict(payoffs: list[float], person: int) -> str:
    if person >= len(payoffs):
        return f"The game is over, with payoffs {payoffs}."
    if len(payoffs) > 2 and len(set(payoffs)) > 2:  # Won on points, which may all be penalties.
        place = 1 + sum(payoff > payoffs[person] for payoff in payoffs)
        verdict = "You win" if place == 1 else f"You are in place {place}"
        return f"{verdict}, with payoffs {', '.join(f'{payoff:g}' for payoff in payoffs)}."
    return "You win." if payoffs[person] > 0 else "deepen wins." if payoffs[person] < 0 else "A draw."
