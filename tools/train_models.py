"""Learns the models that ship with the built-in games, by self-play alone: `python -m tools.train_models [NAME…]`."""

import argparse
import dataclasses
from pathlib import Path
from typing import Any

from engine.learning.model_file import read_model, write_model
from engine.learning.nnue.model import NnueModel
from schemas import local
from schemas.library import MemoryLibrary

DOMAINS = Path(__file__).parent.parent / "engine" / "games" / "domains"
A_DAY_MS = 86_400_000


def learn(game: str, options: dict[str, Any], games: int, params: dict[str, Any], start: bytes | None = None) -> bytes:
    library = MemoryLibrary()
    request = {
        "problem": {"type": "game", "game": game, "options": options},
        "algorithm": "learn",
        "params": params | ({"model": library.save_model(start)} if start else {}),
        "budget": {"nodes": games, "time_ms": A_DAY_MS},
        "seed": 1,
    }
    job = local.solve(request, library)
    print(f"{game} {options}: {job['result']['training']}, to be used by {job['result']['search']}")
    return library.models[job["result"]["model"]]


def backgammon() -> None:
    file = learn("backgammon", {}, 1_200_000, {"width": 256, "learning_rate": 0.002})
    (DOMAINS / "backgammon" / "network.npz").write_bytes(file)


def gammons() -> None:
    """Go on from the network for plain wins. Half the log-odds of winning is near enough to the points expected."""
    plain = read_model((DOMAINS / "backgammon" / "network.npz").read_bytes())
    assert isinstance(plain, NnueModel)
    architecture = dataclasses.replace(plain.architecture, is_linear=True, payoff_scale=1 / 3)
    start = dataclasses.replace(plain, game="backgammon(gammons=true)", architecture=architecture)
    file = learn("backgammon", {"gammons": True}, 200_000, {"learning_rate": 0.001}, write_model(start))
    (DOMAINS / "backgammon" / "network_gammons.npz").write_bytes(file)


RECIPES = {recipe.__name__: recipe for recipe in (backgammon, gammons)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(RECIPES)}; by default all")
    names = parser.parse_args().names
    if unknown := set(names) - RECIPES.keys():
        parser.error(f"there is no model {min(unknown)!r}")
    for name in names or RECIPES:
        RECIPES[name]()


if __name__ == "__main__":
    main()
