"""Other people's engines as players, over UCI and GTP."""

import contextlib
import queue
import shlex
import subprocess
import threading
from collections.abc import Callable, Mapping

from deepen_client.documents import Json
from service.cli.match.players import Contestant, Forfeit, Turn
from service.cli.terminal import CommandError, ExitCode

PATIENCE_S = 300  # For any one line, beyond the time that a move was given.
UCI_LIMITS = {"time_ms": "movetime", "nodes": "nodes", "depth": "depth"}


class OutsideProgram:
    """A child process that answers lines of text. No shell is involved."""

    def __init__(self, command: str) -> None:
        self.name = command
        try:
            self.process = subprocess.Popen(
                shlex.split(command),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,  # Ctrl-C is for the match, which then ends the engine itself.
            )
        except (OSError, ValueError, IndexError) as error:
            raise CommandError(f"Cannot start {command!r}: {error}") from None
        self.lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as output:
            for line in output:
                self.lines.put(line.strip())
        self.lines.put(None)

    def send(self, line: str) -> None:
        with contextlib.suppress(BrokenPipeError):  # The next `ask` reports that it has ended.
            print(line, file=self.process.stdin, flush=True)

    def ask(self, line: str, *last: str, seconds: float = 0) -> list[str]:
        """Send a line, and return what comes back, up to a line that starts with one of `last`."""
        self.send(line)
        answer: list[str] = []
        while not (answer and answer[-1].startswith(last)):
            try:
                received = self.lines.get(timeout=PATIENCE_S + seconds)
            except queue.Empty:
                raise CommandError(f"{self.name} does not answer {line!r}.", ExitCode.FAILED) from None
            if received is None:
                raise CommandError(f"{self.name} ended without answering {line!r}.", ExitCode.FAILED)
            answer.append(received)
        return answer

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin is not None
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()


class UciPlayer(Contestant):
    """`spell(move, ply)` gives the engine's name for a move, in a described game whose own names are not UCI's."""

    def __init__(
        self,
        command: str,
        budget: Json,
        options: Mapping[str, object] | None = None,
        spell: Callable[[str, int], str] = lambda move, ply: move,
    ) -> None:
        self.budget, self.spell, self.game_id = budget, spell, ""
        self.clock_ms, self.increment_ms = budget.get("clock_ms"), budget.get("increment_ms", 0)
        self.program = OutsideProgram(command)
        offers = [line.casefold() for line in self.program.ask("uci", "uciok")]
        for name, value in (options or {}).items():
            if not any(offer.startswith(f"option name {name.casefold()} type ") for offer in offers):
                self.close()
                raise CommandError(f"{command} has no option {name!r}.")
            self.program.send(f"setoption name {name} value {str(value).lower() if type(value) is bool else value}")
        self.program.ask("isready", "readyok")

    def choose(self, turn: Turn) -> str:
        if turn.game_id != self.game_id:
            self.game_id = turn.game_id
            self.program.ask("ucinewgame\nisready", "readyok")
        position, played = turn.problem.get("position"), turn.problem["moves"]
        if position is not None and not isinstance(position, str):
            raise CommandError("A UCI engine can start only from the opening or from a FEN.")
        moves = " ".join(self.spell(move, ply) for ply, move in enumerate(played))
        self.program.send(f"position {f'fen {position}' if position else 'startpos'} moves {moves}")
        limits = [f"{word} {self.budget[name]}" for name, word in UCI_LIMITS.items() if name in self.budget]
        if turn.clock_ms:
            limits += [f"{side}time {turn.clock_ms} {side}inc {self.increment_ms}" for side in "wb"]
        seconds = (turn.clock_ms or self.budget.get("time_ms", 0)) / 1000
        answer = self.program.ask(f"go {' '.join(limits)}", "bestmove", seconds=seconds)[-1]
        best = [*answer.split(), ""][1]
        return {self.spell(move, len(played)): str(move) for move in turn.position["moves"]}.get(best, best)

    def close(self) -> None:
        self.program.close()


class GtpPlayer(Contestant):
    """For Go and Othello. Its strength is set on its own command line, or by a time in whole seconds."""

    def __init__(self, command: str, budget: Json) -> None:
        self.budget = budget
        self.clock_ms = budget.get("clock_ms")
        self.program = OutsideProgram(command)
        self.game_id, self.told = "", 0  # How many of that game's moves it knows.
        self._command("protocol_version")

    def choose(self, turn: Turn) -> str:
        problem = turn.problem
        if problem.get("game") not in ("go", "othello") or "position" in problem:
            raise CommandError("A GTP engine can play only go and othello, from the empty board.")
        if turn.game_id != self.game_id:
            self._start(turn)
        for ply, move in enumerate(problem["moves"][self.told :], self.told):
            if move != "pass" or problem["game"] == "go":  # Othello's engines skip a forced pass themselves.
                self._command(f"play {'bw'[ply % 2]} {move}")
        self.told = len(problem["moves"]) + 1
        if problem["game"] == "othello" and turn.position["moves"] == ["pass"]:
            return "pass"
        colour = "bw"[turn.position["player"]]
        if turn.clock_ms:
            self._command(f"time_left {colour} {turn.clock_ms // 1000} 0")
        answer = self._command(f"genmove {colour}").casefold()
        if answer == "resign":
            raise Forfeit("resigned.")
        return {move.casefold(): str(move) for move in turn.position["moves"]}.get(answer, answer)

    def _start(self, turn: Turn) -> None:
        self.game_id, self.told = turn.game_id, 0
        self._command(f"boardsize {len(turn.position['position']['rows'])}")
        self._command("clear_board")
        if turn.problem["game"] == "go":
            self._command(f"komi {turn.problem.get('options', {}).get('komi', 7.5)}")
        if self.clock_ms:
            self._command(f"time_settings {self.clock_ms // 1000} 0 0")
        elif "time_ms" in self.budget:
            self._command(f"time_settings 0 {max(1, self.budget['time_ms'] // 1000)} 1")

    def _command(self, line: str) -> str:
        answer = self.program.ask(line, "=", "?", seconds=(self.clock_ms or self.budget.get("time_ms", 0)) / 1000)[-1]
        if answer.startswith("?"):
            raise CommandError(f"{self.program.name} refuses {line!r}: {answer[1:].strip()}", ExitCode.FAILED)
        return answer[1:].strip()

    def close(self) -> None:
        self.program.close()
