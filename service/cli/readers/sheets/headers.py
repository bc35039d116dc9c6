"""The words of a sheet's header, and the columns that they name."""

import re
from collections.abc import Collection, Sequence

from engine.errors import suggest
from service.cli.readers.sheets.table import SheetRow, tidy
from service.cli.readers.text import Unreadable

MOST_TITLE_ROWS = 30
MOST_COLUMNS_LISTED = 12

SOURCE_WORDS = {"from", "source", "src", "origin", "start", "tail", "parent", "von", "de", "origen", "origine"}
TARGET_WORDS = {"to", "target", "dst", "dest", "destination", "end", "head", "child", "nach", "à", "vers", "destino"}
FILLER_WORDS = {"node", "vertex", "id", "name", "city", "station", "stop", "airport", "place", "point", "location"}
PAIRED_NAMES = (("u", "v"), ("node1", "node2"), ("nodea", "nodeb"), ("vertex1", "vertex2"), ("city1", "city2"))
COUNTER_WORDS = {"id", "index", "no", "nr", "row", "key", "unnamed"}
LABEL_WORDS = {"id", "name", "label", "address", "description", "comment", "comments", "note", "notes"}


def words(title: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold()))


def without_unit(title: str) -> str:
    return re.sub(r"\(.*?\)|\[.*?\]", "", title)


def squeeze(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def is_counter(title: str) -> bool:
    return words(title) - {"edge", "link"} <= COUNTER_WORDS


def named_ends(row: SheetRow) -> tuple[int, int] | None:
    """Return the columns whose titles say "from" and "to"."""

    def named(known: set[str]) -> list[int]:
        meanings = [words(cell) - FILLER_WORDS for cell in row.cells]
        return [column for column, meaning in enumerate(meanings) if len(meaning) == 1 and meaning <= known]

    sources, targets = named(SOURCE_WORDS), named(TARGET_WORDS)
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    squeezed = [squeeze(cell) for cell in row.cells]
    for source, target in (("from", "to"), ("source", "target"), *PAIRED_NAMES):
        if squeezed.count(source) == squeezed.count(target) == 1:
            return squeezed.index(source), squeezed.index(target)
    return None


def find_column(wanted: str, header: SheetRow | None, width: int) -> int:
    """Find a column that the user gave by its title, or by its number from 1."""
    wanted = tidy(wanted)
    titles = [cell.casefold() for cell in header.cells] if header else []
    if wanted.casefold() in titles:
        return titles.index(wanted.casefold())
    if wanted.isdecimal() and 1 <= int(wanted) <= width:
        return int(wanted) - 1
    hint = suggest(wanted, header.cells) if header else f"Give numbers from 1 to {width}."
    raise Unreadable(f"There is no column {wanted!r}. {hint}")


def list_columns(header: SheetRow | None, columns: Sequence[int]) -> str:
    listed = [repr(header and header.cells[column][:60] or column + 1) for column in columns[:MOST_COLUMNS_LISTED]]
    return ", ".join(listed) + (f" and {more:,} more" if (more := len(columns) - len(listed)) else "")


def unused_columns(header: SheetRow | None, body: Sequence[SheetRow], used: Collection[int]) -> list[str]:
    """Return a warning that names the other columns with data. Only ids and labels cannot bear on the answer."""
    titles = header.cells if header else [""] * len(body[0].cells)
    unused = [
        column
        for column, title in enumerate(titles)
        if column not in used
        and not words(title) & LABEL_WORDS
        and not (is_counter(title) and (title or column == 0))
        and any(row.cells[column] for row in body)
    ]
    if not unused:
        return []
    subject = "column {} is" if len(unused) == 1 else "columns {} are"
    return [f"The {subject.format(list_columns(header, unused))} not used, and could change the answer."]
