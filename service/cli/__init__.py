"""The `deepen` command. Each subcommand is the function of its name in the module of its name in `commands`.

The modules import what is heavy (Flask, Redis, the engine) inside their functions, so that `--help` is quick.
"""

import io
import pkgutil
import sys

import click

COMMANDS = (
    "serve",
    "solve",
    "store",
    "check",
    "play",
    "match",
    "trial",
    "review",
    "uci",
    "gtp",
    "examples",
    "algorithms",
    "api",
    "worker",
)


class Commands(click.Group):
    """Imports a subcommand's module only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(f"{__name__}.commands.{cmd_name}:{cmd_name}") if cmd_name in COMMANDS else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="deepen")
def main() -> None:
    """Search as a service: paths, games, optimisation and constraints."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A node's name may not fit the terminal's encoding.
