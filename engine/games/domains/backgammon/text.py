"""Backgammon as players write it: rolls, plays, and GNU Backgammon's position ID.

A side is a list of its checkers on each point, from 0 (borne off) to 25 (the bar), counted from its own end.
"""

import base64
import itertools
import re
from typing import Any

from engine.errors import Invalid, quote, suggest, within
from engine.games.domains.grids import check_fields, read_player
from engine.games.domains.records import bare_move

Side = list[int]
Step = tuple[int, int]  # From a point to a point.

OFF, BAR, CHECKERS = 0, 25, 15
OPENING_ID = "4HPwATDgc/ABMA"
POINT_NAMES = {BAR: "bar", OFF: "off"}
POINTS = {str(point): point for point in range(BAR + 1)} | {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}
PASSES = ("pass", "cannot move", "can't move", "no move", "no play")
DICE = r"([1-6]) ?[-,]? ?([1-6])"


def read_dice(text: Any) -> tuple[int, int]:
    """Return the high die and the low."""
    if not isinstance(text, str) or not (found := re.fullmatch(DICE, bare_move(text))):
        raise Invalid(f"Expected a roll of the dice, such as '3-1', not {quote(text)}.")
    return int(max(found[1], found[2])), int(min(found[1], found[2]))


def split_turn(text: str) -> tuple[str | None, str | None]:
    """Return the roll that an entry of a record begins with, and the play after it: `31: 8/5 6/5`."""
    dice, _, play = bare_move(text).partition(":")
    if not re.fullmatch(DICE, dice.strip()):
        return None, None
    return dice, play.strip() or None


def write_play(steps: list[Step]) -> str:
    return " ".join("/".join(POINT_NAMES.get(point, str(point)) for point in step) for step in steps) or "pass"


def read_play(text: str) -> list[Step]:
    """Read `24/18 18/13`, and also `24/13`, `24/18*/13`, `8/5(2)` and commas."""
    if (spelt := bare_move(text).lower()) in PASSES:
        return []
    words = spelt[:100].replace(",", " ").replace("*", "").split()
    steps: list[Step] = []
    for word in words:
        route, times = (found[1], int(found[2])) if (found := re.fullmatch(r"(.*)\(([1-4])\)", word)) else (word, 1)
        points = [POINTS.get(name, -1) for name in route.split("/")]
        steps += times * list(itertools.pairwise(points)) or [(-1, -1)]
    if len(text) > 100 or not 1 <= len(steps) <= 4 or any(not source > target >= OFF for source, target in steps):
        raise Invalid(
            f"A play is pass or up to four steps, such as '24/18 18/13' or 'bar/22 6/off', not {quote(text)}."
        )
    return steps


def outcome(steps: list[Step], other: Side) -> tuple[list[int], set[int]]:
    """Return how each of the mover's points changes, and the points on which the steps hit."""
    change = [0] * (BAR + 1)
    for source, target in steps:
        change[source] -= 1
        change[target] += 1
    return change, {target for _, target in steps if target != OFF and other[BAR - target] == 1}


def fits_dice(steps: list[Step], dice: list[int]) -> bool:
    """Say whether each step can be given dice of its own that add up to it, or to more if it bears off."""
    if not steps:
        return True
    source, target = steps[0]
    for order in dice, dice[::-1]:
        for used, pips in enumerate(itertools.accumulate(order), start=1):
            if max(source - pips, OFF) == target and fits_dice(steps[1:], order[used:]):
                return True
    return False


def find_play(text: str, plays: dict[int, list[Step]], other: Side, high: int, low: int) -> int:
    """Return the legal play that `text` spells. A step over several dice hits on its way only if it has to."""
    steps = read_play(text)
    for _, target in steps:
        if target != OFF and other[BAR - target] > 1:
            raise Invalid(f"{quote(text)} cannot be played: the other player holds point {target}.")
    if not fits_dice(steps, [high] * 4 if high == low else [high, low]):
        raise Invalid(f"{quote(text)} does not fit the roll {high}-{low}.")
    change, hits = outcome(steps, other)
    sources = {source for source, _ in steps if change[source] < 0}
    outcomes = {play: outcome(own, other) for play, own in plays.items() if sources <= {step[0] for step in own}}
    alike = {play: its_hits for play, (its_change, its_hits) in outcomes.items() if its_change == change}
    found = [play for play in alike if alike[play] == hits] or [play for play in alike if alike[play] > hits]
    starred = {POINTS[name] for name in re.findall(r"(\w+)\*", bare_move(text).lower()) if name in POINTS}
    if found and not starred <= hits:  # The star belongs to a hit on the way.
        found = [play for play in alike if alike[play] > hits]
        if not found:
            raise Invalid(f"{quote(text)} marks a hit, and there is no blot on point {max(starred - hits)}.")
    if len(found) == 1:
        return found[0]
    if found:
        raise Invalid(f"{quote(text)} could be {' or '.join(repr(write_play(plays[play])) for play in found)}.")
    hint = suggest(text, (write_play(own) for own in plays.values()))
    raise Invalid(f"{quote(text)} is not a legal play of {high}-{low} here. {hint}")


def write_id(mover: Side, other: Side) -> str:
    """The ID is 80 bits: for the waiting player and then the mover, a 1 for each checker and a 0 after each point."""
    bits = "".join("1" * count + "0" for side in (other, mover) for count in side[1:])
    return base64.b64encode(int(bits[::-1], 2).to_bytes(10, "little")).decode().rstrip("=")


def read_id(text: Any) -> tuple[Side, Side]:
    """Return the side on roll, and the other."""
    if isinstance(text, str) and re.fullmatch(r"[A-Za-z0-9+/]{14}:[A-Za-z0-9+/]{12}", text.strip()):
        raise Invalid("The match ID after the colon is not read. Send the position ID alone, with player and dice.")
    if isinstance(text, str) and text.lstrip().startswith("XGID"):
        raise Invalid(f"An XGID is not read. Send GNU Backgammon's position ID, such as {OPENING_ID!r}.")
    if not isinstance(text, str) or not re.fullmatch(r"[A-Za-z0-9+/]{14}(==)?", text := text.strip()):
        raise Invalid(f"Expected a position ID of 14 characters, such as {OPENING_ID!r}, not {quote(text)}.")
    number = int.from_bytes(base64.b64decode(text[:14] + "=="), "little")
    counts = [len(run) for run in f"{number:080b}"[::-1].split("0")]
    other, mover = counts[:BAR], counts[BAR : 2 * BAR]
    if len(counts) <= 2 * BAR or any(counts[2 * BAR :]) or max(sum(mover), sum(other)) > CHECKERS:
        raise Invalid(f"{quote(text)} is not a position: a player has at most {CHECKERS} checkers.")
    mover, other = [CHECKERS - sum(mover), *mover], [CHECKERS - sum(other), *other]
    for point in range(1, BAR):
        if mover[point] and other[BAR - point]:
            raise Invalid(f"Both players have checkers on the mover's point {point}.")
    if mover[OFF] == CHECKERS:
        raise Invalid("The player on roll has borne off every checker, so the other cannot have moved last.")
    if all(side[BAR] and min(side[1:7]) > 1 for side in (mover, other)):
        raise Invalid("Both players are on the bar against a closed board, which no game can reach.")
    return mover, other


def read_position(position: Any) -> tuple[Side, Side, int, tuple[int, int]]:
    """Return the side on roll, the other, who is on roll, and the dice: zeros if they are yet to be rolled."""
    check_fields(position, ("id", "player", "dice"))
    with within("id"):
        mover, other = read_id(position.get("id"))
    player = read_player(position) or 0
    with within("dice"):
        return mover, other, player, (0, 0) if position.get("dice") is None else read_dice(position["dice"])
