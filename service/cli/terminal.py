"""What the commands share: how they print, and how they end."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import click

from deepen_client import Error, Unreachable

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class ExitCode(IntEnum):
    SOLVED = 0
    FAILED = 1
    BAD_INPUT = 2  # Also click's own code for a wrong command line.
    INFEASIBLE = 3
    NOTHING_FOUND = 4
    NO_SERVICE = 5


class CommandError(click.ClickException):
    def __init__(self, message: str, code: ExitCode = ExitCode.BAD_INPUT) -> None:
        super().__init__(printable(message))
        self.exit_code = code  # type: ignore[misc]  # click declares one code for a whole class.


def printable(text: str) -> str:
    """Spell out control characters, so that a name in someone's file cannot drive the terminal."""
    return CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def note(message: str) -> None:
    click.secho(printable(message), err=True, fg="yellow")


@contextmanager
def refusals_explained(pointer_prefix: str = "") -> Iterator[None]:
    """End the command with a message when a request is refused. `pointer_prefix` is left off its pointers."""
    try:
        yield
    except Unreachable as error:
        raise CommandError(
            f"{error} Start a service with `deepen serve`, or use --local.", ExitCode.NO_SERVICE
        ) from None
    except Error as error:
        lines = [
            f"{fault['pointer'].removeprefix(pointer_prefix)}: {fault['detail']}".removeprefix(": ")
            for fault in error.errors
        ]
        hint = " Give one with --api-key or DEEPEN_API_KEY." if error.status == 401 else ""
        code = ExitCode.BAD_INPUT if error.status in (400, 413, 422) else ExitCode.NO_SERVICE
        raise CommandError("\n".join(lines) or error.detail + hint, code) from None
