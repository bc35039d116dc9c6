"""Described puzzles without a heuristic, beside Fast Downward's LAMA, which is given the same puzzles in PDDL."""

import importlib.util
import itertools
import os
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.report import Row, solve
from schemas import local

Puzzle = dict[str, Any]

STEPS = [[-1, 0], [1, 0], [0, -1], [0, 1]]
SOKOBAN = """(define (domain d) (:predicates (at ?a) (box ?a) (clear ?a) (next ?a ?b) (line ?a ?b ?c))
  (:action walk :parameters (?a ?b) :precondition (and (at ?a) (next ?a ?b) (clear ?b))
    :effect (and (not (at ?a)) (at ?b)))
  (:action push :parameters (?a ?b ?c) :precondition (and (at ?a) (line ?a ?b ?c) (box ?b) (clear ?c))
    :effect (and (not (at ?a)) (at ?b) (not (box ?b)) (clear ?b) (box ?c) (not (clear ?c)))))"""
BLOCKS = """(define (domain d) (:requirements :equality) (:predicates (on ?a ?b) (down ?a) (clear ?a))
  (:action move :parameters (?a ?b ?c) :precondition (and (clear ?a) (on ?a ?b) (clear ?c) (not (= ?a ?c)))
    :effect (and (on ?a ?c) (clear ?b) (not (on ?a ?b)) (not (clear ?c))))
  (:action unstack :parameters (?a ?b) :precondition (and (clear ?a) (on ?a ?b))
    :effect (and (down ?a) (clear ?b) (not (on ?a ?b))))
  (:action stack :parameters (?a ?c) :precondition (and (clear ?a) (down ?a) (clear ?c) (not (= ?a ?c)))
    :effect (and (on ?a ?c) (not (down ?a)) (not (clear ?c)))))"""


def pddl(objects: list[str], facts: list[str], goals: list[str]) -> str:
    start, goal = (" ".join(f"({fact})" for fact in part) for part in (facts, goals))
    return f"(define (problem p) (:domain d) (:objects {' '.join(objects)}) (:init {start}) (:goal (and {goal})))"


def lama(domain: str, task: str, limit_s: float, alias: str) -> int | None:
    """Return the length of its best plan within the time, which includes its translation."""
    package = importlib.util.find_spec("up_fast_downward")
    assert package and package.origin
    driver = Path(package.origin).parent / "downward" / "fast-downward.py"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "domain.pddl").write_text(domain)
        (folder / "task.pddl").write_text(task)
        command = [sys.executable, driver, "--alias", alias, "domain.pddl", "task.pddl"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, start_new_session=True) as process:
            try:
                process.wait(limit_s)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
        costs = [re.search(r"cost = (\d+)", plan.read_text()) for plan in folder.glob("sas_plan*")]
        return min((int(cost[1]) for cost in costs if cost), default=None)


def sokoban(rows: list[str]) -> tuple[Puzzle, str]:
    rows = [row.ljust(max(map(len, rows))) for row in rows]

    def where(symbols: str) -> list[tuple[int, int]]:
        return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell in symbols]

    def grid(symbols: str) -> list[list[int]]:
        return [[int(cell in symbols) for cell in row] for row in rows]

    ahead, beyond = "r + D[d][0], c + D[d][1]", "r + 2 * D[d][0], c + 2 * D[d][1]"
    rules = {
        "constants": {"WALL": grid("#"), "GOALS": list(map(list, where(".*+"))), "D": STEPS},
        "state": {"box": grid("$*"), "r": where("@+")[0][0], "c": where("@+")[0][1]},
        "functions": "def free(i, j):\n    return not WALL[i][j] and not box[i][j]",
        "actions": [
            {
                "name": "step",
                "params": {"d": "range(4)"},
                "when": f"free({beyond}) if box[r + D[d][0]][c + D[d][1]] else free({ahead})",
                "do": [f"r, c = {ahead}", "if box[r][c]: box[r][c], box[r + D[d][0]][c + D[d][1]] = 0, 1"],
            }
        ],
        "goal": "all(box[i][j] for i, j in GOALS)",
    }
    floor = {(r, c): f"p{r}_{c}" for r, c in where(" .$*@+")}
    facts = [f"{'box' if rows[r][c] in '$*' else 'clear'} {name}" for (r, c), name in floor.items()]
    for (r, c), (down, right), (relation, length) in itertools.product(floor, STEPS, [("next", 2), ("line", 3)]):
        if all(line := [floor.get((r + step * down, c + step * right), "") for step in range(length)]):
            facts.append(" ".join([relation, *line]))
    task = pddl(
        list(floor.values()), [*facts, f"at {floor[where('@+')[0]]}"], [f"box {floor[at]}" for at in where(".*+")]
    )
    return {"type": "puzzle", "rules": rules}, task


def generated_level(rng: random.Random, side: int = 9, boxes: int = 5) -> list[str]:
    """Pull boxes off their goals at random, so that the level can be solved."""
    floor = {cell for cell in itertools.product(range(1, side - 1), repeat=2) if rng.random() < 0.8}
    (r, c), *goals = rng.sample(sorted(floor), boxes + 1)
    placed = set(goals)
    for down, right in rng.choices(STEPS, k=3_000):
        if (r + down, c + right) in floor - placed:
            if (r - down, c - right) in placed and rng.random() < 0.5:
                placed ^= {(r - down, c - right), (r, c)}
            r, c = r + down, c + right

    def symbol(cell: tuple[int, ...]) -> str:
        return (("@+" if cell == (r, c) else "$*" if cell in placed else " .")[cell in goals]) if cell in floor else "#"

    return ["".join(symbol((row, column)) for column in range(side)) for row in range(side)]


def finds_plan(puzzle: Puzzle, time_ms: int) -> bool:
    stop = bytearray(1)

    def stop_at_plan(job: dict[str, Any]) -> None:
        stop[0] = job["result"]["path"] is not None

    job = local.solve({"problem": puzzle, "budget": {"time_ms": time_ms}}, stop_flag=stop, publish=stop_at_plan)
    return job["result"]["path"] is not None


def sokobans(data: Path | None) -> Row:
    rng = random.Random(1)
    texts = re.split(r"^;.*\n", (data / "puzzles/microban.txt").read_text(), flags=re.M)[1:] if data else []
    levels = list(
        map(sokoban, [text.rstrip().splitlines() for text in texts] or [generated_level(rng) for _ in range(30)])
    )
    ours = sum(not finds_plan(puzzle, 2_000) for puzzle, _ in levels)
    theirs = sum(lama(SOKOBAN, task, 2, "lama-first") is None for _, task in levels)
    measure = f"{len(levels)} {'Microban' if data else 'generated Sokoban'} levels from bare rules, 2 s each"
    ratio = (len(levels) - ours) / max(1, len(levels) - theirs)
    return Row(measure, f"{ours} unsolved", f"LAMA {theirs}", ratio, "5 unsolved", ours <= 5)


def blocks(rng: random.Random, count: int) -> tuple[Puzzle, str]:
    def towers() -> list[int]:
        on = [count] * count
        for below, above in itertools.pairwise(rng.sample(range(count), count)):
            on[above] = below if rng.random() < 0.75 else count
        return on

    def facts(on: list[int]) -> list[str]:
        return [f"on b{a} b{b}" if b < count else f"down b{a}" for a, b in enumerate(on)]

    start, goal = towers(), towers()
    put = {"name": "put", "params": {"a": "range(N)", "b": "range(N + 1)"}, "do": "on[a] = b"}
    put["when"] = "a not in on and a != b and on[a] != b and (b == N or b not in on)"
    rules = {"constants": {"N": count, "G": goal}, "state": {"on": start}, "actions": [put], "goal": "on == G"}
    clear = [f"clear b{block}" for block in range(count) if block not in start]
    return {"type": "puzzle", "rules": rules}, pddl([f"b{a}" for a in range(count)], facts(start) + clear, facts(goal))


def tiles(rng: random.Random, side: int, shuffles: int) -> Puzzle:
    board, gap = list(range(side * side)), 0
    for _ in range(shuffles):
        near = rng.choice(
            [i for i in range(side * side) if abs(i // side - gap // side) + abs(i % side - gap % side) == 1]
        )
        board[gap], board[near], gap = board[near], 0, near
    slide = {"name": "slide", "params": {"i": "range(N * N)"}, "do": "board[gap], board[i], gap = board[i], 0, i"}
    slide["when"] = "abs(i // N - gap // N) + abs(i % N - gap % N) == 1"
    rules = {"constants": {"N": side}, "state": {"board": board, "gap": gap}, "actions": [slide]}
    return {"type": "puzzle", "rules": rules | {"goal": "all(board[i] == i for i in range(N * N))"}}


def savings(name: str, puzzles: list[Puzzle], **params: Any) -> Row:
    pairs = [
        (
            solve(puzzle, "breadth_first", time_ms=30_000)["stats"],
            solve(puzzle, "a_star", params, time_ms=30_000)["stats"],
        )
        for puzzle in puzzles
    ]
    fewer, faster = (
        statistics.geometric_mean(a[field] / b[field] for a, b in pairs) for field in ("nodes", "search_ms")
    )
    figure = f"{fewer:,.0f} times fewer states, at {faster:.1f} times the speed with its derivation"
    return Row(
        f"A* with the derived estimate on {name}", figure, "Our breadth-first search", fewer, "100 times", fewer >= 100
    )


def run(data: Path | None) -> Iterator[Row]:
    rng = random.Random(1)
    yield savings("8 eight-puzzles", [tiles(rng, 3, 300) for _ in range(8)], heuristic="derived")
    yield savings("8 stacks of seven blocks", [blocks(rng, 7)[0] for _ in range(8)], heuristic="derived")

    stacks = [blocks(rng, 30) for _ in range(3)]
    ours = [solve(puzzle, time_ms=3_000)["result"]["cost"] for puzzle, _ in stacks]
    theirs = [lama(BLOCKS, task, 3, "lama") for _, task in stacks]
    figure, peer = (", ".join("none" if cost is None else f"{cost:g}" for cost in costs) for costs in (ours, theirs))
    ratio = sum(filter(None, theirs)) / sum(ours) if all(ours) and all(theirs) else None
    yield Row(
        "Thirty blocks in 3 s, three times",
        f"{figure} moves",
        f"LAMA {peer}",
        ratio,
        "60 moves",
        all(ours) and max(ours) <= 60,
    )

    found = [solve(tiles(rng, 4, 2_000), time_ms=10_000)["result"] for _ in range(2)]
    figure = "; ".join(f"{each['cost']:g} moves, of at least {each['bound']:g}" for each in found)
    yield Row(
        "Two described fifteen-puzzles in 10 s",
        figure,
        target="100 moves",
        met=all(each["cost"] <= 100 for each in found),
    )
    yield sokobans(data)
