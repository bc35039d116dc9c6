"""Remembers which search won the trial of a set of rules, and has a missing trial run in the background."""

from typing import Any

from engine.games.trial.choice import SearchChoice
from engine.prepared import PREPARED, Codec, Parts
from schemas.rules.described import content_hash


def _pack(choice: SearchChoice) -> Parts:
    return {"algorithm": choice.algorithm, "params": dict(choice.params)}


CODEC = Codec(_pack, lambda parts: SearchChoice(**parts), local=True)


def recall(rules: dict[str, Any], rules_hash: str, start: bool) -> SearchChoice | None:
    """Return None until the trial has ended. With `start`, a service begins it meanwhile."""
    found = PREPARED.find(("trial", rules_hash), CODEC)
    if found is None and start:
        PREPARED.prepare_later(("trial", rules_hash), CODEC, "schemas.rules.trial:prepare", lambda: {"rules": rules})
    return found


def remember(rules: dict[str, Any], choice: SearchChoice) -> None:
    PREPARED.put(("trial", content_hash(rules)), choice, CODEC)
