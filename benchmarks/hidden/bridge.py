"""Whole bridge deals with open hands, beside DDS on one thread. Times are of the processor."""

import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

from endplay import _dds
from endplay.dds.solve import SolveMode, solve_board
from endplay.types import Deal, Denom, Player

from benchmarks.hidden.tricks import RANKS, deal, tricks
from benchmarks.report import Row, solve

TRUMPS = ["S", "H", "D", "C", "NT"]


def deals(data: Path | None) -> list[Deal]:
    if data and (file := data / "bridge" / "deals.txt").exists():
        listed = re.findall(r'PBN \d \d (\d) (\d) "(.*?)"', file.read_text())
    else:
        rng = random.Random(13)
        listed = [(rng.randrange(5), rng.randrange(4), pbn(deal(rng, 13)[0])) for _ in range(100)]
    return [Deal(cards, first=Player(int(leader)), trump=Denom(int(trump))) for trump, leader, cards in listed]


def pbn(hands: list[list[str]]) -> str:
    def holding(hand: list[str], suit: str) -> str:
        return "".join(rank for rank in reversed(RANKS) if rank + suit in hand)

    return "N:" + " ".join(".".join(holding(hand, suit) for suit in "SHDC") for hand in hands)


def run(data: Path | None) -> Iterator[Row]:
    _dds.SetMaxThreads(1)
    boards = deals(data)
    for what, mode, top in ("the best lead", SolveMode.OptimalOne, 1), ("every lead", SolveMode.Default, 13):
        ours = theirs = 0.0
        for board in boards:
            hands = [[card.rank.abbr + card.suit.name[0].upper() for card in board[seat]] for seat in Player]
            problem = tricks({"hands": hands, "player": int(board.first)}, TRUMPS[board.trump], [])
            began = time.process_time()
            taken = sorted((count for _, count in solve_board(board, mode)), reverse=True)
            middle = time.process_time()
            found = solve(problem, params={"top": top}, time_ms=60_000)["result"]
            theirs, ours = theirs + middle - began, ours + time.process_time() - middle
            assert [entry["score"] for entry in found["moves"]] == [2 * count - 13 for count in taken[:top]]
        yield Row(
            f"Bridge, {len(boards)} whole deals, {what}",
            f"{1000 * ours / len(boards):.1f} ms a deal",
            f"DDS {1000 * theirs / len(boards):.1f} ms",
            theirs / ours,
            "level with DDS",
            ours <= theirs,
        )
