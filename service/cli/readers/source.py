"""What a reader is told about a file, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class FileOptions:
    """What the user said about a file. Each is worked out from the file when it is None."""

    format: str | None = None
    encoding: str | None = None
    columns: Sequence[str] | None = None
    decimal: str | None = None
    weight: str | None = None  # The attribute of a map's edges.
    has_stops: bool = False  # It is a sheet of stops for a fleet.
    fit: str | None = None  # The column of a sheet to find a formula for.

    @classmethod
    def of(cls, options: dict[str, Any], has_stops: bool = False) -> Self:
        """Take a command's `file_options`."""
        columns = options["columns"].split(",") if options["columns"] else None
        return cls(
            options["file_format"],
            options["encoding"],
            columns,
            options["decimal"],
            options["weight"],
            has_stops,
            options.get("fit"),
        )


@dataclass(frozen=True)
class LoadedRequest:
    request: dict[str, Any]
    pointer_prefix: str = "/problem"  # The start of a pointer into the request that has no counterpart in the file.
    warnings: Sequence[str] = ()  # About data in the file that the request leaves out.
    places: Sequence[str | int] = ()  # The names of a tour's cities, which the request knows only by index.
    unit: str | None = None  # Of a map's weights, where it is known: "seconds" or "metres".
