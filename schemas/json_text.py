"""Reads and writes JSON text."""

import codecs
import json
import math
import re
from typing import Any

import numpy as np
import orjson

from engine.columns import has_long_integer
from engine.errors import Place
from schemas.refusals import pointer

DEEPEST = 256
NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}"')
CHUNK_BYTES = 1 << 20
NOT_FINITE = re.compile(r"[-+]?(?:(?P<infinity>inf)|nan)", re.IGNORECASE)


class NotJson(ValueError):
    pass


def loads(text: bytes) -> Any:
    """Read a caller's JSON, or raise `NotJson`."""
    if not text or text.isspace():
        raise NotJson("The body is empty. Send a JSON object.")
    if _too_deep(text):
        raise NotJson(f"The body is nested more than {DEEPEST} deep.")
    try:
        return loads_checked(text)
    except orjson.JSONDecodeError as error:
        raise NotJson(_describe_not_finite(error) or f"The body is not JSON in UTF-8: {error}.") from None


def loads_checked(text: bytes) -> Any:
    """Read what `loads` has accepted before."""
    value = orjson.loads(memoryview(text)[len(codecs.BOM_UTF8) :] if text.startswith(codecs.BOM_UTF8) else text)
    if not has_long_integer(text):
        return value
    del value  # orjson, which is stricter and quicker, rounds integers of more than 64 bits.
    return json.loads(text.decode("utf-8-sig"))


def _describe_not_finite(error: orjson.JSONDecodeError) -> str | None:
    """Explain an error that is at an infinity or a NaN, which Python's own `json` writes by default."""
    match = NOT_FINITE.match(error.doc, error.pos)
    if match and match["infinity"]:
        cause = "is Infinity, which JSON does not have. For a missing leg or a wall, write null"
    elif match:
        cause = "is NaN, which JSON does not have. For a missing value, write null"
    elif "infinity" in error.msg:
        cause = "is too large, and would be read as infinity"
    else:
        return None
    try:
        place = _find_not_finite(json.loads(error.doc, parse_int=float))
    except ValueError:
        place = None
    position = f"line {error.lineno:,}, column {error.colno:,}"
    return f"The value at {f'{pointer(place)} ({position})' if place else position} {cause}."


def _find_not_finite(value: Any) -> Place | None:
    if isinstance(value, float):
        return None if math.isfinite(value) else ()
    for step, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if (place := _find_not_finite(item)) is not None:
            return (step, *place)
    return None


def _too_deep(text: bytes) -> bool:
    """Measure the nesting without parsing: a running sum over the brackets that are outside strings."""
    if len(text) <= DEEPEST:
        return False
    if b"\\" in text:
        text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    depth = quotes = 0
    for start in range(0, len(text), CHUNK_BYTES):
        structure = text[start : start + CHUNK_BYTES].translate(None, NOT_STRUCTURE).replace(b'""', b"")
        if len(text) <= CHUNK_BYTES and len(structure) <= DEEPEST:
            return False
        marks = np.frombuffer(structure, np.uint8)
        is_quote = marks == ord('"')
        brackets = marks[~is_quote & ((quotes + is_quote.cumsum()) % 2 == 0)]
        depths = depth + np.where((brackets == ord("[")) | (brackets == ord("{")), 1, -1).cumsum()
        if depths.size:
            if depths.max() > DEEPEST:
                return True
            depth = int(depths[-1])
        quotes += int(is_quote.sum())
    return False


def dumps(value: Any) -> bytes:
    """Write one line."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    except TypeError:  # orjson stops short of our deepest nesting, and at integers of more than 64 bits.
        return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
