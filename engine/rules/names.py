"""Lists of names for small integers, as callers read and write them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.errors import Invalid, quote, suggest, within
from engine.rules.arrays import MOST_DIMENSIONS


@dataclass(frozen=True)
class NameList:
    name: str
    members: tuple[str, ...]

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        return {member: number for number, member in enumerate(self.members)}

    def write(self, value: Any) -> Any:
        """Put names in place of the numbers in a value or in nested lists. A number that has no name stays."""
        if isinstance(value, list):
            return list(map(self.write, value))
        return self.members[value] if 0 <= value < len(self.members) else value

    def read(self, value: Any) -> Any:
        return numbers_for_names(value, self.numbers, f"a name in {self.name}")


def numbers_for_names(value: Any, numbers: Mapping[str, int], what: str, depth: int = 0) -> Any:
    """Put numbers in place of the names in a value or in nested lists. Anything else stays, for its reader to judge."""
    if isinstance(value, str):
        if value not in numbers:
            raise Invalid(f"Expected a number or {what}, not {quote(value)}. {suggest(value, numbers)}")
        return numbers[value]
    if not isinstance(value, list) or depth == MOST_DIMENSIONS:
        return value
    items = list(value)
    for index, item in enumerate(value):
        if isinstance(item, str | list):
            with within(index):
                items[index] = numbers_for_names(item, numbers, what, depth + 1)
    return items
