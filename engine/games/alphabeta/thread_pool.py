"""Runs one task of a depth-first search on several threads, which share a table and divide the moves among them."""

from collections.abc import Callable
from typing import Generic, TypeVar

from engine.budget import Budget
from engine.games.alphabeta.search_thread import NO_LIMIT, SearchThread, shared_state

S = TypeVar("S", bound=SearchThread)
T = TypeVar("T")

NODES_WORTH_SHARING = 10_000  # Until a search has visited this many, starting threads costs more than it saves.
SLICE_GROWTH = 3  # A time slice lasts this many times the positions visited so far.


class ThreadPool(Generic[S]):
    """`make_thread` makes a search thread with a game of its own. All of them must be given the same table."""

    def __init__(self, budget: Budget, make_thread: Callable[[], S], *, alone: bool = False) -> None:
        self.budget = budget
        self.make_thread = make_thread
        self.size = 1 if alone else budget.threads
        self.threads = [make_thread()]
        self.nodes = 0

    @property
    def main_thread(self) -> S:
        return self.threads[0]

    def run(self, task: Callable[[S], T | None], nodes: float = NO_LIMIT) -> T | None:
        """Return the first answer that any thread reaches within `nodes` positions, or None if they all halt."""
        last_node = self.nodes + nodes
        while self.size > 1:
            # The table grows only between time slices. A task that starts again finds its earlier work there.
            slice_nodes = max(NODES_WORTH_SHARING, SLICE_GROWTH * self.nodes)
            if self.nodes + slice_nodes >= last_node:
                break
            found = self._run_once(task, slice_nodes)
            if found is not None or self.budget.ended() or not any(thread.is_spent() for thread in self.threads):
                return found
        return self._run_once(task, last_node - self.nodes)

    def _run_once(self, task: Callable[[S], T | None], nodes: float) -> T | None:
        before = self.budget.nodes
        try:
            if self.size > 1 and self.nodes >= NODES_WORTH_SHARING and self._add_threads():
                return self._run_together(task, nodes)
            self.main_thread.begin(self.budget, nodes)
            return task(self.main_thread)
        finally:
            self.nodes += self.budget.nodes - before

    def _add_threads(self) -> bool:
        try:
            while len(self.threads) < self.size:
                self.threads.append(self.make_thread())
        except MemoryError:
            self.size = 1
        return self.size > 1

    def _run_together(self, task: Callable[[S], T | None], nodes: float) -> T | None:
        answers: list[T] = []
        shared, table = shared_state(), self.main_thread.table

        def work(budget: Budget, index: int) -> None:
            thread = self.threads[index]
            thread.begin(budget, nodes / self.size, shared)
            try:
                if (found := task(thread)) is not None:
                    answers.append(found)
            finally:
                thread.abort_others()

        table.make_room()
        table.shared = True
        self.budget.in_threads(work)
        table.shared = False
        return answers[0] if answers else None
