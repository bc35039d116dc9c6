"""What this process keeps of a game's last search, so that the next move can go on from it."""

import threading
from collections import OrderedDict
from typing import Any, NamedTuple

from engine.games.problem import GameProblem

DEFAULT_SESSION_BYTES = 256 << 20
SMALLEST_ENTRY_BYTES = 32 << 10  # Also bounds the number of sessions.
BYTES_PER_MOVE = 40


class Kept(NamedTuple):
    value: Any  # A tree, or tables.
    moves: list[int]  # Played since the search that left it.


class SessionEntry(NamedTuple):
    conditions: tuple[Any, ...]  # The game, where it started, and the search's settings.
    history: list[int]
    value: Any
    nbytes: int


class SessionStore:
    """Holds the last search of each session, and forgets the least recently used beyond `max_bytes`.

    A search takes its entry out, so two never share one. `settings` are whatever must be equal for a search to use
    another's work, such as the algorithm and its evaluation. A problem without a `session` is passed over,
    and so is a hidden one, whose `history` tells more than the mover knows.
    """

    def __init__(self, max_bytes: int = DEFAULT_SESSION_BYTES) -> None:
        self.max_bytes = max_bytes
        self.nbytes = 0
        self._entries: OrderedDict[str, SessionEntry] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, problem: GameProblem, settings: Any) -> Kept | None:
        """Return what the session's last search left, if this problem has its moves and perhaps more."""
        with self._lock:
            entry = self._remove(problem.session) if problem.session is not None else None
        if entry is None or entry.conditions != _conditions(problem, settings):
            return None
        plies = len(entry.history)
        return Kept(entry.value, problem.history[plies:]) if problem.history[:plies] == entry.history else None

    def keep(self, problem: GameProblem, settings: Any, value: Any, nbytes: int) -> None:
        """The value must hold on to no budget, since a budget refers to its job."""
        nbytes = max(SMALLEST_ENTRY_BYTES, nbytes + BYTES_PER_MOVE * len(problem.history) + problem.spec.nbytes)
        if problem.session is None or problem.is_hidden or nbytes > self.max_bytes:
            return
        with self._lock:
            self._remove(problem.session)
            while self.nbytes + nbytes > self.max_bytes:
                self._remove(next(iter(self._entries)))
            conditions = _conditions(problem, settings)
            self._entries[problem.session] = SessionEntry(conditions, problem.history[:], value, nbytes)
            self.nbytes += nbytes

    def _remove(self, session: str) -> SessionEntry | None:
        entry = self._entries.pop(session, None)
        self.nbytes -= entry.nbytes if entry else 0
        return entry


def _conditions(problem: GameProblem, settings: Any) -> tuple[Any, ...]:
    return problem.spec, problem.origin, settings


SESSIONS = SessionStore()
