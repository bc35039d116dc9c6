"""What the registry and the runner know of any problem. Each family subclasses it around its own interface."""

from collections.abc import Callable
from typing import TypeVar

from engine.prepared import PREPARED, Codec
from engine.result import Result

T = TypeVar("T")


class Problem:
    """One question for one search. It is made afresh for each job, around parts that may be cached and shared."""

    kind: str  # Its `type` in a request.
    interface: str | None = None  # What it offers to algorithms that know no particular type, such as "Space".
    ref: str | None = None  # The id of its content, if it is stored.
    session: str | None = None  # Names the series of jobs that this one belongs to, and whose work it may reuse.
    warnings: tuple[str, ...] = ()  # About the input. Every result of the job lists them before the search's own.

    @property
    def stored(self) -> bool:
        """Whether preparing it for many queries is worth while."""
        return self.ref is not None

    def prepared(self, kind: str, make: Callable[[], T], codec: Codec[T] | None = None) -> T:
        """Return something that does not depend on the query, such as landmarks. For a stored problem it is cached."""
        return make() if self.ref is None else PREPARED.get((kind, self.ref), make, codec)

    def warn(self, *warnings: str) -> None:
        self.warnings += tuple(warning for warning in warnings if warning not in self.warnings)

    def check_searchable(self) -> None:
        """Raise `Invalid` if there is nothing to search for, as in a game where chance is to move."""

    def concluded(self, result: Result, *, final: bool) -> Result:
        """Amend a search's result with what only the problem knows. A `final` one may be refused with a `Fault`."""
        return result

    def unanswered(self) -> Result:
        """Return the result of a search that ran out of memory before it could start."""
        raise NotImplementedError
