"""The result that every game algorithm gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.games.game import Game
from engine.games.notation import Notation
from engine.result import Outcome, Result


@dataclass(frozen=True)
class Candidate:
    """One of the mover's moves, as a search judged it."""

    move: int
    value: float  # The mover's expected payoff.
    continuation: Sequence[int] = ()  # The expected line after the move.
    visits: int | None = None
    score: float | None = None  # For the mover, in the game's own unit.


@dataclass(frozen=True)
class Proof:
    """How the game is certain to end for the mover."""

    result: str  # win, loss or draw
    plies: int | None = None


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
    chosen = ranking[0]
    fields = {
        "move": notation.name(chosen.move),
        "player": notation.seat(),
        "value": _plain(chosen.value),
        "score": chosen.score,
        "proven": proof and {"result": proof.result, "plies": proof.plies},
        "pv": notation.name_line([chosen.move, *chosen.continuation]),
        "moves": [
            {"move": notation.name(candidate.move), "value": _plain(candidate.value), "visits": candidate.visits}
            for candidate in ranking[:top]
        ],
    }
    return Result(Outcome.OPTIMAL if solved else Outcome.FEASIBLE, fields, stats or {})


def finished(notation: Notation) -> Result:
    """Return the result for a game that is already over."""
    nothing = dict.fromkeys(("move", "player", "value", "score", "proven"))
    return Result(Outcome.OPTIMAL, nothing | {"pv": [], "moves": [], "payoffs": final_payoffs(notation)})


def final_payoffs(notation: Notation) -> list[float]:
    return [_plain(payoff) for payoff in notation.payoffs()]


def _plain(value: float) -> float:
    return value + 0.0  # Negating a draw gives -0.0, which JSON would show.
