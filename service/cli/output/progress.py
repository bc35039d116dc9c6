"""A progress bar with the best so far, shown only on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from deepen_client.documents import Json
from service.cli.backends.interface import ProgressCallback
from service.cli.output.report import headline


@contextmanager
def progress_bar() -> Iterator[ProgressCallback]:
    console = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TimeElapsedColumn(),
        TextColumn("{task.fields[best]}", style="bold", markup=False),
        TextColumn("Ctrl-C keeps the best so far", style="dim"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("loading", total=1, best="")

        def watch(job: Json) -> None:
            description = "queued" if job.get("status") == "queued" else job["algorithm"]
            progress.update(task, description=description, completed=_share_spent(job), best=headline(job["result"]))

        yield watch


@contextmanager
def loading_bar() -> Iterator[Callable[[str, float | None], None]]:
    """Yields a function that is told what is being done, and what share of it is, if that is known."""
    console = Console(stderr=True)
    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(24), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("reading", total=None)

        def show(description: str, share: float | None) -> None:
            progress.update(task, description=description, total=None if share is None else 1.001, completed=share)

        yield show


def _share_spent(job: Json) -> float:
    """The first limit reached ends the search, so the one nearest to its end tells how far it is."""
    stats, budget = job["stats"] or {}, job["budget"]
    spent = {"time_ms": stats.get("search_ms"), "nodes": stats.get("nodes")}
    return min(0.999, float(max((spent[limit] or 0) / budget[limit] for limit in spent if budget.get(limit))))
