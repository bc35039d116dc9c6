"""`learn` on described games with no `evaluate`, against hand-written players."""

import json
import os
import random
import re
import resource
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.learnt.counted import BACKEND, NO_TIME_LIMIT, Json, match, timed_player
from benchmarks.report import Row
from schemas.positions import describe_position
from service.cli.match.outside import UciPlayer
from service.cli.match.players import Contestant, Turn

FAIRY_STOCKFISH = shutil.which("fairy-stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
PEER_MS = 5
CALIBRATION_NODES = 200_000
TRAINING_GAMES = {"breakthrough": 40_000, "minichess": 25_000, "quoridor": 10_000, "yahtzee": 60_000}
YAHTZEE_SCALE, YAHTZEE_GAMES = 375, 100


def learnt(name: str) -> tuple[Json, Json, str]:
    """Return the problem, the request that plays with its new model, and the start of its rows."""
    problem = json.loads((Path(__file__).parent / f"{name}.json").read_text())
    problem["rules"].pop("evaluate", None)
    budget, began = NO_TIME_LIMIT | {"nodes": TRAINING_GAMES[name]}, time.process_time()
    result = BACKEND.solve({"problem": problem, "algorithm": "learn", "budget": budget, "seed": 1})["result"]
    minutes = (time.process_time() - began) / 60
    title = f"{name.title()} after {result['games']:,} games ({minutes:.1f} min), `{result['search']}`"
    return problem, {"params": {"model": result["model"]}}, title


def numbers(move: str) -> list[int]:
    return [int(word) for word in re.findall(r"-?\d+", move)]


def spell_breakthrough(move: str, ply: int) -> str:
    row, column, sideways = numbers(move)
    return f"{'abcdefgh'[column]}{row + 1}{'abcdefgh'[column + sideways]}{row + 1 + (-1) ** ply}"


def spell_minichess(move: str, ply: int) -> str:
    row, column, to_row, to_column, piece = numbers(move)
    return f"{'abcde'[column]}{5 - row}{'abcde'[to_column]}{5 - to_row}{['', '', 'n', 'b', 'r', 'q'][piece]}"


def fairy_nodes(variant: str) -> int:
    """Return how many nodes it searches in `PEER_MS` of processor time, leaving out its start."""

    def seconds(nodes: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        peer = UciPlayer(str(FAIRY_STOCKFISH), {}, {"UCI_Variant": variant})
        peer.program.ask(f"position startpos\ngo nodes {nodes}", "bestmove")
        peer.close()
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    return round(PEER_MS / 1000 * CALIBRATION_NODES / (seconds(CALIBRATION_NODES) - seconds(1)))


def against_fairy_stockfish(name: str, variant: str, spell: Callable[[str, int], str]) -> Iterator[Row]:
    problem, request, title = learnt(name)
    nodes = fairy_nodes(variant)
    for ms, rounds, target in (10 * PEER_MS, 15, 0.75), (PEER_MS, 25, 0.5):
        peer = UciPlayer(str(FAIRY_STOCKFISH), {"nodes": nodes}, {"UCI_Variant": variant}, spell)
        standing = match(problem, timed_player(problem, request, ms), peer, rounds)
        opponent = f"Fairy-Stockfish at {PEER_MS} ms ({nodes:,} nodes)"
        yield Row(f"{title} at {ms} ms", str(standing), opponent, target=f"{target:.0%}", met=standing.share >= target)


class ShortestWayWalker(Contestant):
    """Plays Quoridor without building a wall."""

    def choose(self, turn: Turn) -> str:
        state = turn.position["position"]["state"]
        steps = {(8 * turn.position["player"], column): 0 for column in range(9)}
        for row, column in (queue := list(steps)):
            for there in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                top, left = min(row, there[0]), min(column, there[1])
                walls = state["down" if there[0] != row else "right"]
                if 0 <= min(there) <= max(there) < 9 and there not in steps:
                    if not walls[top // 3] >> (top % 3 * 9 + left) & 1:
                        steps[there] = steps[row, column] + 1
                        queue.append(there)
        walks = [str(move) for move in turn.position["moves"] if move.startswith("go")]
        return min(walks, key=lambda move: steps.get((numbers(move)[0], numbers(move)[1]), 99))


def quoridor() -> Iterator[Row]:
    problem, request, title = learnt("quoridor")
    standing = match(problem, timed_player(problem, request, 50), ShortestWayWalker(), 15)
    yield Row(f"{title} at 50 ms", str(standing), "A player who only walks", target="100%", met=standing.share == 1)


def yahtzee() -> Iterator[Row]:
    problem, request, title = learnt("yahtzee")
    player, rng, scores = timed_player(problem | {"moves": 5 * ["die(1)"]}, request, 5), random.Random(1), []
    for _ in range(YAHTZEE_GAMES):
        played: Json = problem | {"moves": []}
        while (now := describe_position({"problem": played}, BACKEND.library))["payoffs"] is None:
            if now["player"] == "chance":
                played["moves"] += rng.choices(now["moves"], now["probabilities"])
            else:
                played["moves"].append(player.choose(Turn(played, now, 1, "")))
        scores.append(YAHTZEE_SCALE * now["payoffs"][0])
    mean, margin = statistics.mean(scores), 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    ours = f"{mean:.0f} ± {margin:.0f} points in {len(scores)} games"
    yield Row(f"{title} at 5 ms", ours, "Perfect play: about 245", target="230", met=mean >= 230)


def run(data: Path | None) -> Iterator[Row]:
    if FAIRY_STOCKFISH:
        yield from against_fairy_stockfish("breakthrough", "breakthrough", spell_breakthrough)
        yield from against_fairy_stockfish("minichess", "gardner", spell_minichess)
    yield from quoridor()
    yield from yahtzee()
