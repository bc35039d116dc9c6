"""One `go` of UCI: its limits, the thread that searches, and the `info` and `bestmove` that it prints."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from deepen_client import Error
from deepen_client.documents import Json
from service.cli.backends.interface import JobBackend, StopSignal

MOVE = re.compile(r"([a-h][1-8]){2}[qrbn]?")
NUMBER = re.compile(r"-?[0-9]{1,15}")


@dataclass(frozen=True)
class GoCommand:
    budget: Json
    moves: list[str]
    ponders: bool
    is_infinite: bool


def read_go(words: list[str], white_to_move: bool, overhead_ms: int, longest_ms: int) -> GoCommand:
    numbers = {name: int(value) for name, value in itertools.pairwise(words) if NUMBER.fullmatch(value)}
    side = "w" if white_to_move else "b"
    budget: Json = {name: max(1, numbers[name]) for name in ("depth", "nodes") if name in numbers}
    if "mate" in numbers:
        budget["depth"] = max(1, 2 * numbers["mate"])
    if f"{side}time" in numbers:
        budget["clock_ms"] = max(1, numbers[f"{side}time"] - overhead_ms)
        budget["increment_ms"] = max(0, numbers.get(f"{side}inc", 0))
        if numbers.get("movestogo", 0) > 0:
            budget["moves_to_go"] = numbers["movestogo"]
    if "movetime" in numbers:
        budget["time_ms"] = min(max(1, numbers["movetime"]), longest_ms)
    is_infinite = "infinite" in words or not budget
    if "clock_ms" not in budget:
        budget.setdefault("time_ms", longest_ms)
    return GoCommand(budget, [word for word in words if MOVE.fullmatch(word)], "ponder" in words, is_infinite)


class UciSearch:
    """Prints exactly one `bestmove`. While it ponders or is infinite, that waits for the GUI's word."""

    def __init__(
        self, backend: JobBackend, request: Json, go: GoCommand, longest_ms: int, say: Callable[[str], None]
    ) -> None:
        self.backend, self.request, self.go, self.longest_ms, self.say = backend, request, go, longest_ms, say
        self.pondering, self.searching = StopSignal(), StopSignal()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def ponder_hit(self) -> None:
        self.pondering.set()

    def stop(self) -> None:
        self.searching.set()
        self.pondering.set()
        self.thread.join()

    def finish(self) -> None:
        """Wait for the search, or stop it if it would not end by itself."""
        if self.go.is_infinite or self.go.ponders and not self.pondering.is_set():
            self.stop()
        self.thread.join()

    def _run(self) -> None:
        line: list[str] = []
        try:
            if self.go.ponders:
                line = self._search({"time_ms": self.longest_ms}, self.pondering)
                self.pondering.wait()
            if not (line and self.searching.is_set()):  # After a ponder hit, the session carries the table over.
                line = self._search(self.go.budget, self.searching)
            if self.go.is_infinite:
                self.searching.wait()
        finally:
            self.say(f"bestmove {' ponder '.join(line[:2]) or '0000'}")

    def _search(self, budget: Json, stop: StopSignal) -> list[str]:
        try:
            request = self.request | {"budget": self.request["budget"] | budget}
            job = self.backend.solve(request, self._show, stop)
        except Error as error:
            self.say(f"info string {error.errors[0]['detail'] if error.errors else error.detail}")
            return []
        self._show(job)
        if job["error"]:
            self.say(f"info string {job['error']['detail']}")
        return list(job["result"]["pv"]) if job["result"] else []

    def _show(self, job: Json) -> None:
        for line in info_lines(job) if job["result"] and job["stats"] else ():
            self.say(line)


def info_lines(job: Json) -> Iterator[str]:
    stats, result = job["stats"], job["result"]
    nodes, time_ms = stats["nodes"], max(1, round(stats["search_ms"]))
    if result["move"] is None:
        yield f"info depth 0 score {'mate' if any(result['payoffs']) else 'cp'} 0"
    for rank, entry in enumerate(result["moves"], 1):
        effort = f"nodes {nodes} nps {nodes * 1000 // time_ms} time {time_ms}"
        yield f"info depth {max(1, stats['depth'])} multipv {rank} {_score(entry)} {effort} pv {' '.join(entry['pv'])}"


def _score(entry: Json) -> str:
    proven = entry["proven"]
    if proven and proven["plies"] is not None:
        return f"score mate {(proven['plies'] + 1) // 2 * (1 if proven['result'] == 'win' else -1)}"
    if entry["score"] is None:
        return "score cp 0" if proven else ""
    return f"score cp {round(entry['score'])}"
