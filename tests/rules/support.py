"""Small rules to vary, and the gallery."""

import json
from pathlib import Path

from schemas.library import MemoryLibrary
from schemas.problems import read_problem

EXAMPLES = Path(__file__).parents[2] / "examples" / "requests"
PROBLEMS = {path.stem: json.loads(path.read_text())["request"]["problem"] for path in sorted(EXAMPLES.glob("*.json"))}
GALLERY = {name: problem for name, problem in PROBLEMS.items() if "rules" in problem}
GAMES = [name for name, problem in GALLERY.items() if problem["type"] == "game"]


def game(**fields):
    rules = {"state": {"n": 0}, "actions": [{"name": "go", "do": "n += 1"}], "max_plies": 4}
    return {"type": "game", "rules": rules | fields}


def doing(statements, **fields):
    return game(actions=[{"name": "go", "do": statements}], **fields)


def puzzle(**fields):
    rules = {"state": {"n": 0}, "actions": [{"name": "go", "do": "n += 1"}], "goal": "n == 5"}
    return {"type": "puzzle", "rules": rules | fields}


def played(problem, *moves, **position):
    """Return the Game after some moves."""
    query = {"moves": list(moves)} | ({"position": position} if position else {})
    return read_problem(problem | query, MemoryLibrary())


def legal(position):
    return [position.notation.name(move) for move in position.game.legal_moves()]
