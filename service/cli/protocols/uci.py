"""The engine's side of the Universal Chess Interface. Commands are read while a thread searches."""

import importlib.metadata
import secrets
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from deepen_client import Error
from deepen_client.documents import Json
from service.cli.backends.interface import JobBackend
from service.cli.protocols.uci_search import UciSearch, read_go

# The GUI decides when a game is drawn.
CHESS: Json = {"type": "game", "game": "chess", "options": {"draws": "claimed"}}


@dataclass(frozen=True)
class SpinOption:
    name: str
    default: int
    minimum: int
    maximum: int


OPTIONS = (
    SpinOption("Hash", 256, 16, 65_536),
    SpinOption("Threads", 1, 1, 1_024),
    SpinOption("MultiPV", 1, 1, 256),
    SpinOption("Skill Level", 10, 1, 10),
    SpinOption("Move Overhead", 10, 0, 10_000),
)
UNUSED_OPTIONS = ("Ponder", "UCI_AnalyseMode")  # A GUI ponders or analyses only with an engine that lists them.


class UciEngine:
    def __init__(self, backend: JobBackend, write: Callable[[str], None], longest_ms: int) -> None:
        self.backend, self.write, self.longest_ms = backend, write, longest_ms
        self.values = {option.name: option.default for option in OPTIONS}
        self.problem: Json | None = CHESS  # None after a bad `position`, so that the one before is not searched.
        self.white_to_move = True
        self.session = secrets.token_hex(8)
        self.search: UciSearch | None = None
        self.lock = threading.Lock()

    def run(self, lines: Iterable[str]) -> None:
        commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self.identify,
            "isready": self.get_ready,
            "setoption": self.set_option,
            "ucinewgame": self.new_game,
            "position": self.set_position,
            "go": self.go,
            "stop": lambda words: self.stop(),
            "ponderhit": self.ponder_hit,
            "debug": lambda words: None,
            "register": lambda words: None,
        }
        for line in lines:
            words = line.split()
            # The protocol says to skip unknown words, and to read on.
            start = next((at for at, word in enumerate(words) if word in commands or word == "quit"), None)
            if start is None:
                continue
            if words[start] == "quit":
                self.stop()
                return
            try:
                commands[words[start]](words[start + 1 :])
            except Error as error:
                self.say(f"info string {error.errors[0]['detail'] if error.errors else error.detail}")
        if self.search:  # Commands were piped in: let a search with a limit finish.
            self.search.finish()

    def say(self, line: str) -> None:
        with self.lock:
            self.write(" ".join(line.split()))

    def identify(self, words: list[str]) -> None:
        self.say(f"id name deepen {importlib.metadata.version('deepen')}")
        self.say("id author the deepen project")
        for spin in OPTIONS:
            self.say(f"option name {spin.name} type spin default {spin.default} min {spin.minimum} max {spin.maximum}")
        for name in UNUSED_OPTIONS:
            self.say(f"option name {name} type check default false")
        self.say("uciok")

    def get_ready(self, words: list[str]) -> None:
        try:
            if self.search is None:  # Load the engine now, so that the first move's clock does not pay for it.
                self.backend.solve({"problem": CHESS, "budget": {"nodes": 100}})
        finally:
            self.say("readyok")

    def set_option(self, words: list[str]) -> None:
        name, _, value = " ".join(words[1:]).casefold().partition(" value ")
        option = next((option for option in OPTIONS if option.name.casefold() == name), None)
        if option and value.isdecimal() and len(value) < 10 and option.minimum <= int(value) <= option.maximum:
            self.values[option.name] = int(value)
        elif option:
            self.say(f"info string {option.name} runs from {option.minimum} to {option.maximum}, not {value}.")
        elif name not in map(str.casefold, UNUSED_OPTIONS):
            self.say(f"info string There is no option {name}.")

    def new_game(self, words: list[str]) -> None:
        self.session = secrets.token_hex(8)

    def set_position(self, words: list[str]) -> None:
        self.problem = None
        split = words.index("moves") if "moves" in words else len(words)
        if words[:1] not in (["fen"], ["startpos"]):
            self.say("info string A position starts with startpos or fen.")
            return
        start = {"position": " ".join(words[1:split])} if words[0] == "fen" else {}
        problem = CHESS | start | {"moves": words[split + 1 :]}
        self.white_to_move = self.backend.position(problem)["position"].split()[1] == "w"
        self.problem = problem

    def go(self, words: list[str]) -> None:
        if self.search:
            self.search.finish()
        if self.problem is None:
            self.say("info string The last position was refused.")
            self.say("bestmove 0000")
            return
        go = read_go(words, self.white_to_move, self.values["Move Overhead"], self.longest_ms)
        params: Json = {"top": self.values["MultiPV"], "level": self.values["Skill Level"]}
        request = {
            "problem": self.problem,
            "params": params | ({"moves": go.moves} if go.moves else {}),
            "budget": {"memory_mb": self.values["Hash"], "threads": self.values["Threads"]},
            "session": self.session,
        }
        self.search = UciSearch(self.backend, request, go, self.longest_ms, self.say)

    def stop(self) -> None:
        if self.search:
            self.search.stop()

    def ponder_hit(self, words: list[str]) -> None:
        if self.search:
            self.search.ponder_hit()
