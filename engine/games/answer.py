"""The result that every game algorithm gives."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.games.game import Game
from engine.games.notation import Notation
from engine.result import Outcome, Result

LINES_LISTED = 256  # The `pv` of any later entry of `moves` is the move alone, since spelling lines takes time.


@dataclass(frozen=True)
class Proof:
    """How the game is certain to end for the mover."""

    result: str  # win, loss or draw
    plies: int | None = None


@dataclass(frozen=True)
class Candidate:
    """One of the mover's moves, as a search judged it."""

    move: int
    value: float  # The mover's expected payoff.
    continuation: Sequence[int] = ()  # The expected line after the move.
    visits: int | None = None
    score: float | None = None  # For the mover, in the game's own unit.
    proof: Proof | None = None  # Of the game's end after this move.


def proof_of(game: Game, value: float, plies: int | None) -> Proof | None:
    """Say what a position's exact `value` proves. With chance, only an extreme value is more than an expectation."""
    if game.has_chance and (abs(value) < game.largest_payoff or value == 0):
        return None
    if value == 0:
        return Proof("draw")
    return Proof("win" if value > 0 else "loss", None if game.won_on_points else plies)


def answer(
    notation: Notation,
    ranking: Sequence[Candidate],
    top: int = 1,
    *,
    solved: bool = False,
    proof: Proof | None = None,
    stats: dict[str, Any] | None = None,
) -> Result:
    """Play the first move of `ranking`. The game stands at the root, and `solved` says that the move is proven best."""
    chosen = dataclasses.replace(ranking[0], proof=proof) if proof else ranking[0]
    entries = [
        _entry(notation, candidate, with_line=index < LINES_LISTED)
        for index, candidate in enumerate([chosen, *ranking[1:top]])
    ]
    fields = {
        "move": entries[0]["move"],
        "player": notation.seat(),
        "value": _plain(chosen.value),
        "score": chosen.score,
        "proven": proof and entries[0]["proven"],
        "pv": entries[0]["pv"][:],
        "moves": entries,
    }
    return Result(Outcome.OPTIMAL if solved else Outcome.FEASIBLE, fields, stats or {})


def _entry(notation: Notation, candidate: Candidate, *, with_line: bool) -> dict[str, Any]:
    if with_line and candidate.continuation:
        line = notation.name_line([candidate.move, *candidate.continuation])
    else:
        line = [notation.name(candidate.move)]
    proof = candidate.proof
    return {
        "move": line[0],
        "value": _plain(candidate.value),
        "visits": candidate.visits,
        "score": candidate.score,
        "proven": proof and {"result": proof.result, "plies": proof.plies},
        "pv": line,
    }


def finished(notation: Notation) -> Result:
    """Return the result for a game that is already over."""
    nothing = dict.fromkeys(("move", "player", "value", "score", "proven"))
    return Result(Outcome.OPTIMAL, nothing | {"pv": [], "moves": [], "payoffs": final_payoffs(notation)})


def final_payoffs(notation: Notation) -> list[float]:
    return [_plain(payoff) for payoff in notation.payoffs()]


def _plain(value: float) -> float:
    return value + 0.0  # Negating a draw gives -0.0, which JSON would show.
