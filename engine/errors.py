"""Errors in the caller's input. Each carries its place: the path to the faulty value in the request."""

import difflib
from collections.abc import Iterable
from typing import Any

Place = tuple[str | int, ...]

LONGEST_QUOTE = 60
MOST_NAMES_LISTED = 16
MOST_NAMES_COMPARED = 5_000


class Invalid(Exception):
    """Bad input: `Invalid("a weight cannot be negative", "edges", 3, 2)`.

    A place starts at the value that the raising code was given; each enclosing `within` puts its own steps in front.
    """

    def __init__(self, detail: str, *place: str | int) -> None:
        super().__init__(detail, *place)
        self.findings: list[tuple[Place, str]] = [(place, detail)]

    def __str__(self) -> str:
        return self.findings[0][1]

    def add(self, detail: str, *place: str | int) -> None:
        self.findings.append((place, detail))

    def move_below(self, *steps: str | int) -> None:
        self.findings = [((*steps, *place), detail) for place, detail in self.findings]


class Fault(Invalid):
    """A caller's own rules went wrong while running. `reproduction` holds the `moves` or `solution` that show it."""

    def __init__(self, detail: str, *place: str | int, **reproduction: Any) -> None:
        super().__init__(detail, *place)
        self.reproduction = reproduction


class within:
    """Put `steps` in front of the place of any `Invalid` raised inside. A class is faster than `contextmanager`."""

    def __init__(self, *steps: str | int) -> None:
        self.steps = steps

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Invalid):
            error.move_below(*self.steps)


def quote(value: object) -> str:
    """Show a caller's value in a message, cut short if it is long."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, list | tuple | dict):
        kind = "an object" if isinstance(value, dict) else "a list"
        return f"{kind} of {len(value)}" if value else f"an empty {kind.split()[1]}"
    text = repr(value[:LONGEST_QUOTE] if isinstance(value, str) else value)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"


def suggest(name: object, known: Iterable[object]) -> str:
    """Return a sentence with the known names nearest to a wrong one, or else all of them if they are few."""
    names = [str(candidate) for candidate, _ in zip(known, range(MOST_NAMES_COMPARED), strict=False)]
    by_folded = {candidate[:LONGEST_QUOTE].casefold(): candidate for candidate in names}
    nearest = difflib.get_close_matches(str(name)[:LONGEST_QUOTE].casefold(), by_folded)
    if nearest:
        return f"Did you mean {' or '.join(quote(by_folded[match]) for match in nearest)}?"
    if not names:
        return "There are none to choose from."
    listed = ", ".join(candidate[:LONGEST_QUOTE] for candidate in names[:MOST_NAMES_LISTED])
    return f"Choose from {listed}{', …' if len(names) > MOST_NAMES_LISTED else '.'}"
