"""The engine's side of the Go Text Protocol, version 2: its lines, and its commands."""

import dataclasses
import importlib.metadata
import inspect
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from deepen_client import Error
from deepen_client.documents import Json
from engine.errors import Invalid
from schemas.games.records.go_moves import PASS, Point, fixed_handicap
from schemas.games.records.sgf import LARGEST_BOARD, parse_sgf
from service.cli.backends.interface import JobBackend
from service.cli.output.diagrams import diagram
from service.cli.protocols.gtp_clock import GoClock
from service.cli.protocols.gtp_game import GtpFailure, GtpGame
from service.cli.readers.text import Unreadable, decode

COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}
IGNORED_CHARACTERS = re.compile(r"#.*|[\x00-\x08\x0a-\x1f\x7f]")
HOPELESS_VALUE = -0.95
COMMANDS = """protocol_version name version known_command list_commands quit boardsize clear_board komi
    fixed_handicap place_free_handicap set_free_handicap play genmove reg_genmove undo time_settings time_left
    kgs-time_settings final_score final_status_list loadsgf showboard""".split()


class GtpEngine:
    """Each command is the method of its name. It takes the command's words, and returns its response, if any."""

    def __init__(self, backend: JobBackend, params: Json, budget: Json, *, resigns: bool) -> None:
        self.backend, self.params, self.budget, self.resigns = backend, params, budget, resigns
        self.game = GtpGame(LARGEST_BOARD, 7.5)
        self.time_control: GoClock | None = None
        self.clocks: dict[int, GoClock] = {}

    def run(self, lines: Iterable[str], write: Callable[[str], None]) -> None:
        for line in lines:
            words = IGNORED_CHARACTERS.sub("", line).split()
            number = words.pop(0) if words and words[0].isdecimal() else ""
            if not (words or number):
                continue
            try:
                write(f"={number} {self._answer(*words or [''])}\n")
            except (GtpFailure, Invalid) as failure:
                write(f"?{number} {failure}\n")
            except Error as error:
                write(f"?{number} {error.errors[0]['detail'] if error.errors else error.detail}\n")
            if words[:1] == ["quit"]:
                return

    def _answer(self, name: str, *words: str) -> str:
        if name not in COMMANDS:
            raise GtpFailure("unknown command")
        command = getattr(self, name.replace("-", "_"))
        try:
            inspect.signature(command).bind(*words)
        except TypeError:
            raise GtpFailure("syntax error: wrong number of arguments") from None
        return command(*words) or ""

    # Administration

    def protocol_version(self) -> str:
        return "2"

    def name(self) -> str:
        return "deepen"

    def version(self) -> str:
        return importlib.metadata.version("deepen")

    def known_command(self, name: str) -> str:
        return str(name in COMMANDS).lower()

    def list_commands(self) -> str:
        return "\n".join(COMMANDS)

    def quit(self) -> None:
        pass

    # Setting up

    def boardsize(self, size: str) -> None:
        if not 2 <= _integer(size) <= LARGEST_BOARD:
            raise GtpFailure("unacceptable size")
        self.game, self.clocks = GtpGame(int(size), self.game.komi), {}

    def clear_board(self) -> None:
        self.boardsize(str(self.game.size))

    def komi(self, points: str) -> None:
        if not abs(_number(points)) <= LARGEST_BOARD**2:
            raise GtpFailure(f"unacceptable komi: at most {LARGEST_BOARD**2}")
        self.game.komi = float(points)

    def fixed_handicap(self, count: str) -> str:
        return self._place(fixed_handicap(_integer(count), self.game.size), "invalid number of stones")

    def place_free_handicap(self, count: str) -> str:
        """The protocol lets an engine place fewer stones than were asked for."""
        if not 2 <= _integer(count) < self.game.size**2:
            raise GtpFailure("invalid number of stones")
        layouts = (fixed_handicap(stones, self.game.size) for stones in range(min(int(count), 9), 1, -1))
        middle = self.game.size // 2
        return self._place(next(filter(None, layouts), [(middle, middle), (middle - 1, middle - 1)]), "")

    def set_free_handicap(self, *vertices: str) -> None:
        points = [self.game.point(vertex) for vertex in vertices]
        is_sound = 2 <= len(set(points)) == len(points) < self.game.size**2
        self._place(points if is_sound else [], "bad vertex list")

    def _place(self, points: list[Point], objection: str) -> str:
        if self.game.owners or self.game.stones:
            raise GtpFailure("board not empty")
        if not points:
            raise GtpFailure(objection)
        self.game.owners, self.game.first = dict.fromkeys(points, 0), 1
        return " ".join(map(self.game.vertex, points))

    def loadsgf(self, file: str, move_number: str | None = None) -> str:
        try:
            record = parse_sgf(decode(Path(file).read_bytes(), None, lambda note: None))
        except (OSError, Unreadable, Invalid) as error:
            raise GtpFailure(f"cannot load file: {error}") from None
        stones = record.stones[: max(0, _integer(move_number) - 1) if move_number else None]
        komi = self.game.komi if record.komi is None else record.komi
        game = GtpGame(record.size, komi, record.owners, stones, record.first)
        self.backend.position(game.problem())
        self.game = game
        return ("black", "white")[1 - stones[-1][0] if stones else record.first]

    # Playing

    def play(self, colour: str, vertex: str) -> None:
        move = PASS if vertex.lower() == PASS else self.game.vertex(self.game.point(vertex))
        stones = [*self.game.stones, (_player(colour), move)]
        try:
            self.backend.position(dataclasses.replace(self.game, stones=stones).problem())
        except Error as error:
            raise GtpFailure("illegal move") if error.status == 422 else error from None
        self.game.stones = stones

    def genmove(self, colour: str) -> str:
        began = time.perf_counter()
        if (move := self.reg_genmove(colour)) != "resign":
            self.game.stones.append((_player(colour), move))
        if clock := self._clock(_player(colour)):
            clock.charge(time.perf_counter() - began)
        return move

    def reg_genmove(self, colour: str) -> str:
        clock = self._clock(player := _player(colour))
        budget = {"threads": self.budget["threads"]} | clock.budget() if clock else self.budget
        request = {"problem": self.game.problem(player), "params": self.params, "budget": budget}
        job = self.backend.solve(request | {"session": self.game.session})
        if job["status"] != "succeeded":
            raise GtpFailure(job["error"]["detail"] if job["error"] else "the search was cancelled")
        return "resign" if self.resigns and job["result"]["value"] < HOPELESS_VALUE else str(job["result"]["move"])

    def undo(self) -> None:
        if not self.game.stones:
            raise GtpFailure("cannot undo")
        self.game.stones.pop()

    def showboard(self) -> str:
        return "\n" + re.sub(r"\n\s*\n", "\n", diagram("go", self.backend.position(self.game.problem())["position"]))

    # Time

    def time_settings(self, main: str, period: str, stones: str) -> None:
        control = GoClock(_number(main), _number(period), _integer(stones))
        is_unlimited = not control.period_stones and (control.period_s > 0 or control.left_s <= 0)
        self.time_control, self.clocks = None if is_unlimited else control, {}

    def kgs_time_settings(self, system: str, main: str = "0", period: str = "0", count: str = "0") -> None:
        if system not in ("none", "absolute", "canadian", "byoyomi"):
            raise GtpFailure("syntax error: unknown time system")
        self.time_settings(main, period, "1" if system == "byoyomi" else count)  # It never spends a Japanese period.

    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        clock = self._clock(_player(colour)) or self.clocks.setdefault(_player(colour), GoClock(0))
        clock.left_s, clock.stones_left = _number(seconds), min(_integer(stones), clock.period_stones or 1000)

    def _clock(self, player: int) -> GoClock | None:
        if self.time_control and player not in self.clocks:
            self.clocks[player] = dataclasses.replace(self.time_control)
        return self.clocks.get(player)

    # Scoring

    def final_score(self) -> str:
        lead = self.game.black_lead()
        return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"

    def final_status_list(self, status: str) -> str:
        if status not in ("alive", "dead", "seki"):
            raise GtpFailure("syntax error: expected alive, dead or seki")
        living, dead = self.game.living_and_dead()  # Under area scoring, stones in seki are simply alive.
        return " ".join(map(self.game.vertex, {"alive": living, "dead": dead}.get(status, {})))


def _player(colour: str) -> int:
    if colour.lower() not in COLOURS:
        raise GtpFailure("syntax error: expected black or white")
    return COLOURS[colour.lower()]


def _integer(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise GtpFailure("syntax error: expected an integer")
    return int(text)


def _number(text: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,9}\.?[0-9]*|\.[0-9]+)", text):
        raise GtpFailure("syntax error: expected a number")
    return float(text)
