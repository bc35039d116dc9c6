"""The answers of /v1/positions and /v1/games, with which an application needs no rules of its own."""

from typing import Any

from engine.errors import Invalid, within
from engine.games.answer import final_payoffs
from engine.games.catalog import BUILT_IN_GAMES
from engine.games.problem import GameProblem
from engine.games.state import GameState
from schemas import base
from schemas.base import JsonSchema, object_of
from schemas.games.results import MOVES
from schemas.library import Library
from schemas.problems import read_problem


class PositionRequestSchema(base.Schema):
    problem = base.mapping('A game, or {"ref": ID} for a stored one.', required=True)
    viewer = base.integer("Answer with only what this player can see, and add the `history` as they saw it.", 0)
    expand_record = base.boolean("If the problem has a `record`, add `problem`: the same game, as moves.")


POSITION_REQUEST = PositionRequestSchema()


def _numbers_or_null(description: str) -> JsonSchema:
    return {"type": ["array", "null"], "items": {"type": "number"}, "description": description}


POSITION_ANSWER = object_of(
    player={
        "anyOf": [{"type": "integer"}, {"const": "chance"}, {"type": "null"}],
        "description": "Who is to move; null once the game is over.",
    },
    moves=MOVES | {"description": "The legal moves. With `viewer`, none unless that player is to move."},
    probabilities=_numbers_or_null("Of each move, when chance is to move."),
    payoffs=_numbers_or_null("Of each player, once the game is over."),
    position={
        "description": "The position, as a problem's `position` takes it. Cells that `viewer` cannot see are null."
    },
)
POSITION_ANSWER["properties"]["history"] = MOVES | {"description": "With `viewer`: the moves as seen, such as deal(?)."}
POSITION_ANSWER["properties"] |= {
    "remark": {"type": "string", "description": "A sentence for the players, if there is a check or the game is over."},
    "warnings": base.array_of({"type": "string"}) | {"description": "About the problem as it was sent, if any."},
    "problem": {
        "type": "object",
        "additionalProperties": True,
        "description": "With `expand_record`: the same problem with `position` and `moves` in place of its `record`.",
    },
    "view": {"type": "object", "description": "The rules' `view`, `description` and `player_names`, if they have any."},
    "clicks": base.array_of(base.array_of(base.array_of({"type": "integer"}, 2)))
    | {"description": "With a `view`: for each move, the squares to click, as [row, column]."},
}

GAMES_ANSWER = object_of(
    games=base.array_of(
        object_of(
            name={"type": "string"},
            summary={"type": "string"},
            options={"type": "object", "description": "The JSON Schema of the game's `options`."},
            move_notation={"type": "string"},
            position_notation={"type": "string"},
            features={
                "type": "object",
                "additionalProperties": {"type": "number"},
                "description": "The weights of its linear evaluation, which `params.weights` overrides.",
            },
            algorithm={"type": "string", "description": "What `auto` stands for."},
        )
    )
)


def describe_position(body: Any, library: Library) -> dict[str, Any]:
    """Answer POST /v1/positions, or raise `Invalid`."""
    fields = POSITION_REQUEST.check(body)
    document, viewer = fields["problem"], fields.get("viewer")
    with within("problem"):
        if document.get("type") not in (None, "game"):  # Refused before it is built, which may take long.
            raise Invalid('Only a problem of type "game" has positions.', "type")
        problem = read_problem(document, library)
        if not isinstance(problem, GameProblem):
            raise Invalid(f"Only a game has positions, and this is a stored {problem.kind}.", "ref")
        game, notation = problem.game, problem.notation
        moves = notation.listed_moves()
        described = {
            "player": None if game.is_over() else "chance" if game.is_chance() else notation.seat(),
            "moves": [notation.name(move) for move in moves],
            "probabilities": [game.probability(move) for move in moves] if game.is_chance() else None,
            "payoffs": final_payoffs(notation) if game.is_over() else None,
            "position": notation.position(),
        }
        if remark := notation.remark():
            described["remark"] = remark
        if problem.warnings:
            described["warnings"] = list(problem.warnings)
        if fields.get("expand_record") and document.get("record"):
            described["problem"] = _without_record(problem)
        if view := notation.view():
            described |= {"view": view, "clicks": [notation.clicks(move) for move in moves]}
    if viewer is None:
        return described
    if viewer >= notation.seat_count():
        raise Invalid(f"The players are 0 to {notation.seat_count() - 1}, and there is no {viewer}.", "viewer")
    with within("problem"):
        seen: dict[str, Any] = {"position": notation.position_seen_by(viewer), "history": _history(problem, viewer)}
    if described["player"] != viewer:
        seen |= {"moves": [], "probabilities": None} | ({"clicks": []} if view else {})
    return described | seen


def _without_record(problem: GameProblem) -> dict[str, Any]:
    game = {"type": "game", "game": problem.spec.name, "options": dict(problem.spec.options)}
    return game | {"position": problem.origin, "moves": _history(problem)}


def _history(problem: GameProblem, viewer: int | None = None) -> list[str]:
    state, names = GameState(problem.spec.start(problem.origin), problem.spec), []
    for move in problem.history:
        names.append(state.notation.name(move) if viewer is None else state.notation.name_seen_by(viewer, move))
        state.game.advance(move)
    return names


def list_games() -> dict[str, Any]:
    """Answer GET /v1/games."""
    return {
        "games": [
            {
                "name": entry.name,
                "summary": entry.summary,
                "options": base.settings_schema(entry.options).json_schema(with_null=False),
                "move_notation": entry.move_notation,
                "position_notation": entry.position_notation,
                "features": dict(entry.spec().weights),
                "algorithm": entry.spec().strongest,
            }
            for entry in BUILT_IN_GAMES
        ]
    }
