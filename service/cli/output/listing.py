"""Tables for the commands that list things."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from service.cli.terminal import printable

WIDTH_WHEN_PIPED = 1_000  # A row stays on one line, for grep.


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    name, *others = headings
    table = Table(Column(name, style="bold", no_wrap=True), *others, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = WIDTH_WHEN_PIPED
    console.print(table)
