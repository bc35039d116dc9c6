"""The names of nodes and places in a sheet."""

import re
import unicodedata
from collections.abc import Iterable

from service.cli.readers.text import Note

INTEGER_NAME = re.compile(r"(0|-?[1-9][0-9]{0,14})(\.0)?")  # 007 stays a name; pandas writes 7 as 7.0.


def read_names(cells: Iterable[str], note: Note) -> dict[str, str | int]:
    """Return what each cell stands for: an integer if all of them are integers, else its text."""
    names = list(dict.fromkeys(cells))
    if all(map(INTEGER_NAME.fullmatch, names)):
        return {name: int(name.removesuffix(".0")) for name in names}
    seen: dict[str, str] = {}
    for name in names:
        if len(name) > 1 and (other := seen.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)) != name:
            note(f"{other!r} and {name!r} look alike, but are kept apart.")
            break
    return {name: name for name in names}
