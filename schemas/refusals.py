"""Turns the engine's errors into the `errors` of a problem document (RFC 9457)."""

from typing import Any

from engine.errors import Fault, Invalid, Place
from schemas import problem_details
from schemas.base import MOST_FINDINGS


def pointer(place: Place) -> str:
    """Spell a place as a JSON pointer (RFC 6901)."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in place)


def errors_of(error: Invalid) -> list[dict[str, str]]:
    return [{"pointer": pointer(place), "detail": detail} for place, detail in error.findings[:MOST_FINDINGS]]


def details_of(error: Invalid) -> dict[str, Any]:
    """Return the whole problem document."""
    errors = errors_of(error)
    detail = f"{errors[0]['pointer']}: {error}" if errors[0]["pointer"] else str(error)
    if len(errors) > 1:
        detail += f" `errors` lists {len(errors) - 1} more."
    return problem_details.document(
        422, detail, errors=errors, **(error.reproduction if isinstance(error, Fault) else {})
    )
