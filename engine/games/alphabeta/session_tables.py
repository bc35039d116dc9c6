"""The transposition tables of one search, which a session hands on to the next."""

from typing import Any

from engine.budget import Budget
from engine.games.alphabeta.transpositions import TranspositionTable
from engine.games.live.sessions import SESSIONS
from engine.games.problem import GameProblem


class SessionTables:
    """An entry is about a position, whatever the root was, so a table needs no re-rooting."""

    def __init__(self, problem: GameProblem, budget: Budget, settings: Any) -> None:
        self.problem, self.budget, self.settings = problem, budget, settings
        kept = SESSIONS.take(problem, settings)
        self.suspended: dict[str, TranspositionTable] = kept.value if kept else {}
        self.in_use: dict[str, TranspositionTable] = {}
        self.reused = 0

    def open(self, purpose: str, most_bytes: int) -> TranspositionTable:
        table = self.suspended.pop(purpose, None)
        if table is not None and table.resume(self.budget, most_bytes):
            self.reused += table.count_entries()
        else:
            table = TranspositionTable(self.budget, most_bytes)
        self.in_use[purpose] = table
        return table

    def close(self) -> None:
        """Keep the tables, unless a fault in the rules may have left nonsense there."""
        if self.problem.session is None or self.budget.error:
            return
        for table in self.in_use.values():
            table.suspend()
        tables = self.suspended | self.in_use
        SESSIONS.keep(self.problem, self.settings, tables, sum(table.nbytes for table in tables.values()))
