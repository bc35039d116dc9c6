"""Follows "Add a game" in CONTRIBUTING.md: its files are compiled, registered and put through the conformance suite."""

import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]
FILES = dict(re.findall(r"```python (engine/\S+)\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.DOTALL))

# The package lies outside the checkout, so its folder is added to the path and its entry to the catalog in memory.
TRIAL = """
import sys, pytest
from engine.games import catalog, domains

domains.__path__ = [*domains.__path__, sys.argv[1]]
entry = eval(sys.argv[2], vars(catalog))
catalog.CATALOG[entry.name] = entry

from schemas.local import solve

found = solve({"problem": {"type": "game", "game": "matches"}, "budget": {"nodes": 100_000}})["result"]
assert (found["move"], found["proven"]) == ("1", {"result": "win", "plies": 11}), found
sys.exit(pytest.main(["tests/games/test_conformance.py", "-k", "matches and not recorded", "-p", "no:cacheprovider"]))
"""


def run(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_game_of_the_walk_conforms_and_is_solved(tmp_path):
    package = tmp_path / "matches"
    package.mkdir()
    for name in "__init__.py", "game.py":
        (package / name).write_text(FILES[f"engine/games/domains/matches/{name}"])
    source, module = package / "game.c", package / f"game{sysconfig.get_config_var('EXT_SUFFIX')}"
    run(sys.executable, "-m", "cython", "-3", "-X", "infer_types=True", "-I", ROOT, package / "game.py", "-o", source)
    link = shlex.split(sysconfig.get_config_var("LDSHARED"))
    run(*link, "-fPIC", "-I", sysconfig.get_path("include"), "-I", ROOT / "engine", source, "-o", module)
    run(sys.executable, "-c", TRIAL, tmp_path, FILES["engine/games/catalog.py"])
