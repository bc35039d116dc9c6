"""Turns the engine's errors into the `errors` of a problem document (RFC 9457)."""

from engine.errors import Invalid, Place
from schemas.base import MOST_FINDINGS


def pointer(place: Place) -> str:
    """Spell a place as a JSON pointer (RFC 6901)."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in place)


def errors_of(error: Invalid) -> list[dict[str, str]]:
    return [{"pointer": pointer(place), "detail": detail} for place, detail in error.findings[:MOST_FINDINGS]]
