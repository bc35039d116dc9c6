"""Live play over HTTP: moves beside long jobs, and a thousand games at once on two workers."""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
import numpy as np
import orjson

from benchmarks.report import Row, seconds
from tests.running import Caller, busy, serving, until

WORKERS, GAMES = 2, 1_000
LONGEST_THOUGHTS_S = (10, 30)  # Each person takes from 0 to this long, so 200 or 67 moves arrive each second.
CLOCK_MS, CLOCK_MOVES = 6_000, 12
DEADLINE_MS, DEADLINE_MOVES = 500, 4


@dataclass(frozen=True)
class Reply:
    ms: float  # As the caller saw it.
    job: dict[str, Any]
    clock_ms: float  # What was left afterwards.


def run(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, serving(folder, WORKERS, DEEPEN_LOG_LEVEL="warning") as service:
        until(lambda: f"deepen_workers {WORKERS}" in service.get("/metrics").text)
        yield beside_long_jobs(service)
        for _ in range(2 * WORKERS):  # Each process imports an algorithm when it first needs it.
            service.run({"problem": {"type": "game", "game": "chess"}, "budget": {"time_ms": 10}, "priority": "high"})
        for thought_s in LONGEST_THOUGHTS_S:
            title = f"{GAMES:,} games of chess at once, {2 * GAMES / thought_s:.0f} moves a second"
            yield from on_a_clock(title, asyncio.run(play_all(service.port, thought_s, with_clock=True)))
            yield with_deadlines(title, asyncio.run(play_all(service.port, thought_s, with_clock=False)))


def beside_long_jobs(service: Caller) -> Row:
    def median_ms() -> float:
        def one_move() -> float:
            time.sleep(0.02)
            return seconds(service.run, busy(20, priority="high"))

        return statistics.median(one_move() for _ in range(100)) * 1000

    alone = median_ms()
    long_jobs = [service.running(service.submit(busy(600_000))) for _ in range(WORKERS)]
    beside = median_ms()
    for job in long_jobs:
        service.delete(f"/v1/jobs/{job['id']}")
    return Row(
        "A 20 ms move while every worker has a long job, median",
        f"{beside:.1f} ms",
        f"deepen when idle {alone:.1f} ms",
        alone / beside,
        "at most 1.5 times as long",
        beside <= 1.5 * alone,
    )


def on_a_clock(title: str, games: list[list[Reply]]) -> Iterator[Row]:
    replies = [reply for game in games for reply in game]
    lost = sum(any(reply.clock_ms <= 0 for reply in game) for game in games)
    yield Row(
        f"{title}, {CLOCK_MOVES} moves in {CLOCK_MS / 1000:g} s: lost on time",
        f"{lost}; the lowest clock was {min(reply.clock_ms for reply in replies):,.0f} ms",
        target="none",
        met=lost == 0,
    )
    late = sum(reply.ms > reply.job["budget"]["time_ms"] for reply in replies)
    yield Row("The same: moves that took longer than their `budget.time_ms`", summary(late, replies))


def with_deadlines(title: str, games: list[list[Reply]]) -> Row:
    replies = [reply for game in games for reply in game]
    cancelled = sum(reply.job["status"] == "cancelled" for reply in replies)
    late = sum(reply.ms > DEADLINE_MS or reply.job["status"] == "cancelled" for reply in replies)
    return Row(
        f"{title}, a deadline of {DEADLINE_MS} ms: moves late or cancelled",
        f"{summary(late, replies)}; {cancelled} cancelled",
    )


def summary(late: int, replies: list[Reply]) -> str:
    p50, p99 = np.percentile([reply.ms for reply in replies], [50, 99])
    search_ms = statistics.mean(reply.job["stats"]["search_ms"] for reply in replies)
    return (
        f"{late / len(replies):.2%} of {len(replies):,}; p50 {p50:.0f} ms, p99 {p99:.0f} ms, "
        f"mean search {search_ms:.1f} ms"
    )


async def play_all(port: int, thought_s: float, *, with_clock: bool) -> list[list[Reply]]:
    return await asyncio.gather(*(play(port, number, thought_s, with_clock) for number in range(GAMES)))


async def play(port: int, number: int, thought_s: float, with_clock: bool) -> list[Reply]:
    """deepen has Black against a person who moves at random. The caller keeps the clock."""
    rng, board, replies, clock_ms = random.Random(number), chess.Board(), [], float(CLOCK_MS)
    await asyncio.sleep(rng.uniform(0, thought_s / 2))  # The games do not all begin in one instant.
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for moves_to_go in range(CLOCK_MOVES if with_clock else DEADLINE_MOVES, 0, -1):
        await asyncio.sleep(rng.uniform(0, thought_s))
        board.push(rng.choice(list(board.legal_moves)))
        if board.is_game_over():
            break
        problem = {"type": "game", "game": "chess", "moves": [move.uci() for move in board.move_stack]}
        budget = {"clock_ms": int(clock_ms), "moves_to_go": moves_to_go} if with_clock else {"deadline_ms": DEADLINE_MS}
        began = time.perf_counter()
        job = await post(reader, writer, {"problem": problem, "budget": budget, "session": f"table {number}"})
        taken_ms = (time.perf_counter() - began) * 1000
        clock_ms -= taken_ms
        replies.append(Reply(taken_ms, job, clock_ms))
        if job["status"] == "cancelled" or (with_clock and clock_ms < 1):
            break
        board.push_uci(job["result"]["move"])
        if board.is_game_over():
            break
    writer.close()
    return replies


async def post(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, request: dict[str, Any]) -> dict[str, Any]:
    """The lightest client there is, because it shares the machine with the service."""
    body = orjson.dumps(request)
    writer.write(
        b"POST /v1/jobs?wait=60 HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    )
    head = await reader.readuntil(b"\r\n\r\n")
    answer = await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
    assert head.startswith(b"HTTP/1.1 200"), answer
    return dict(orjson.loads(answer))
