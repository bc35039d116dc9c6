"""Runs one task of a depth-first search on several threads, which share a table and divide the moves among them."""

from collections.abc import Callable
from typing import Generic, TypeVar

from engine.budget import Budget
from engine.games.alphabeta.search_thread import NO_LIMIT, Walker, meeting_place

W = TypeVar("W", bound=Walker)
T = TypeVar("T")

NODES_WORTH_SHARING = 10_000  # Until a search has visited this many, starting threads costs more than it saves.
LONGEST_STINT = 3  # Times the positions visited so far.


class Team(Generic[W]):
    """`recruit` makes a walker with a game of its own. All of them must be given the same table."""

    def __init__(self, budget: Budget, recruit: Callable[[], W], *, alone: bool = False) -> None:
        self.budget = budget
        self.recruit = recruit
        self.size = 1 if alone else budget.threads
        self.members = [recruit()]
        self.nodes = 0

    @property
    def leader(self) -> W:
        return self.members[0]

    def run(self, task: Callable[[W], T | None], nodes: float = NO_LIMIT) -> T | None:
        """Return the first answer that any walker reaches within `nodes` positions, or None if they all halt."""
        last_node = self.nodes + nodes
        while self.size > 1:
            # The table grows only between stints. A task that starts again finds its earlier work there.
            stint = max(NODES_WORTH_SHARING, LONGEST_STINT * self.nodes)
            if self.nodes + stint >= last_node:
                break
            found = self._run_once(task, stint)
            if found is not None or self.budget.ended() or not any(walker.is_spent() for walker in self.members):
                return found
        return self._run_once(task, last_node - self.nodes)

    def _run_once(self, task: Callable[[W], T | None], nodes: float) -> T | None:
        before = self.budget.nodes
        try:
            if self.size > 1 and self.nodes >= NODES_WORTH_SHARING and self._fill():
                return self._run_together(task, nodes)
            self.leader.begin(self.budget, nodes)
            return task(self.leader)
        finally:
            self.nodes += self.budget.nodes - before

    def _fill(self) -> bool:
        try:
            while len(self.members) < self.size:
                self.members.append(self.recruit())
        except MemoryError:
            self.size = 1
        return self.size > 1

    def _run_together(self, task: Callable[[W], T | None], nodes: float) -> T | None:
        answers: list[T] = []
        meeting, table = meeting_place(), self.leader.table

        def work(budget: Budget, index: int) -> None:
            walker = self.members[index]
            walker.begin(budget, nodes / self.size, meeting)
            try:
                if (found := task(walker)) is not None:
                    answers.append(found)
            finally:
                walker.call_off()

        table.make_room()
        table.shared = True
        self.budget.in_threads(work)
        table.shared = False
        return answers[0] if answers else None
