"""Pins what each algorithm does with fixed requests, seeds and node budgets. A pure speed-up changes none of it."""

import hashlib
import os
from pathlib import Path

import orjson

from engine import registry
from schemas.library import MemoryLibrary
from schemas.problems import read_problem
from service.catalogue import list_examples
from tests.support import solve

SIGNATURE = Path(__file__).parent / "signature.txt"
NODES = 2000
# Their results rest on another library's arithmetic, or need more than a problem.
SLOW_GAMES = {"chinese_checkers", "chinese_chess", "minichess", "minishogi"}
UNPINNED = {
    "cfr",
    "cp_sat",
    "equilibrium",
    "hybrid",
    "linear_programming",
    "muzero",
    "newton",
    "perft",
    "puct",
    "review",
    "self_play",
    "td_learning",
}


def rounded(value):
    """The last digits of `exp` and `log` differ between C libraries."""
    if isinstance(value, dict):
        return {name: rounded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def signature():
    """A line for each request, so that a diff says which search changed."""
    for example in list_examples()["examples"]:
        problem = example["request"]["problem"]
        built = read_problem(problem, MemoryLibrary())
        for algorithm in registry.ALGORITHMS:
            if algorithm.fits(built) and algorithm.name not in UNPINNED and not algorithm.learns:
                job = solve(problem, algorithm.name, nodes=NODES // 10 if example["name"] in SLOW_GAMES else NODES)
                digest = hashlib.sha256(orjson.dumps(rounded(job["result"]))).hexdigest()[:12]
                yield f"{algorithm.name} {example['name']}: {job['stats']['nodes']} nodes, {digest}"


def test_every_algorithm_does_with_the_examples_what_it_did_before():
    lines = sorted(signature())
    if os.environ.get("RECORD_SIGNATURE"):
        SIGNATURE.write_text("".join(line + "\n" for line in lines))
    assert sorted(set(lines) ^ set(SIGNATURE.read_text().splitlines())) == []
