"""Reads a game that is named on the command line, a record of one, and a list of openings."""

from pathlib import Path

from deepen_client import Error
from deepen_client.documents import Json
from engine.games.catalog import CATALOG
from service.catalogue import list_examples
from service.cli.backends.interface import JobBackend
from service.cli.readers import load_source
from service.cli.readers.source import FileOptions
from service.cli.readers.text import Unreadable, decode
from service.cli.terminal import CommandError, note

ALIASES = {"gomoku": "mnk", "draughts": "checkers", "reversi": "othello"}
MOST_OPENINGS = 100_000


def read_game(game: str) -> Json:
    """Return the problem for a built-in game's name, the opening of a described example, or the game in a file."""
    if Path(game).suffix or Path(game).is_file():
        problem = load_source(game, FileOptions()).request.get("problem")
        if not isinstance(problem, dict) or problem.get("type", "game") != "game":
            raise CommandError(f'{game} holds no game. Expected {{"type": "game", "rules": …}}.')
        return problem
    name = game.lower().replace("-", "_")
    if name not in CATALOG and name not in ALIASES:
        for example in list_examples()["examples"]:
            if (
                example["name"] == name
                and (problem := example["request"]["problem"])["type"] == "game"
                and "rules" in problem
            ):
                return {"type": "game", "rules": problem["rules"]}
    return {"type": "game", "game": ALIASES.get(name, name)}


def without_record(problem: Json, backend: JobBackend) -> Json:
    """Return the game with `position` and `moves` in the place of any record, so that it can be played on."""
    if not problem.get("record"):
        return problem
    position = backend.position(problem, expand_record=True)
    for warning in position.get("warnings", ()):
        note(warning)
    return {name: value for name, value in position["problem"].items() if value is not None}


def read_openings(file: Path, problem: Json, backend: JobBackend) -> list[Json]:
    """A line holds a FEN, or moves. They are separated by semicolons if it has one, and else by spaces."""
    try:
        lines = decode(file.read_bytes(), None, note).split("\n")
    except Unreadable as error:
        raise CommandError(f"{file}: {error.message}") from None
    numbered = [(number, text) for number, line in enumerate(lines, 1) if (text := line.strip()) and text[0] != "#"]
    if not 0 < len(numbered) <= MOST_OPENINGS:
        raise CommandError(f"{file}: Expected from 1 to {MOST_OPENINGS:,} openings, not {len(numbered):,}.")
    openings = []
    for number, line in numbered:
        opening: Json = {"moves": [move.strip() for move in line.split(";" if ";" in line else None) if move.strip()]}
        if line.count("/") == 7 and problem.get("game") == "chess":
            opening = {"position": line, "moves": []}
        elif line[:2] in ("B:", "W:") and problem.get("game") == "checkers":
            opening = {"position": line, "moves": []}
        try:
            backend.position(problem | opening)
        except Error as error:
            if error.status != 422:
                raise
            raise CommandError(f"{file}, line {number}: {error.errors[0]['detail']}") from None
        openings.append(opening)
    return openings
