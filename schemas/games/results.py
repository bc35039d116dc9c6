"""What a game's result may hold, as JSON Schema."""

from engine.review.verdicts import VERDICTS
from schemas.base import JsonSchema, array_of

MOVES = array_of({"type": "string"})
PAYOFFS = array_of({"type": "number"})

PROOF: JsonSchema = {
    "type": ["object", "null"],
    "description": "How the game is certain to end for the mover, and after how many moves.",
    "properties": {"result": {"enum": ["win", "loss", "draw"]}, "plies": {"type": ["integer", "null"]}},
    "required": ["result", "plies"],
}

CANDIDATE: JsonSchema = {
    "type": "object",
    "properties": {
        "move": {"type": "string"},
        "value": {"type": "number"},
        "visits": {"type": ["integer", "null"]},
        "score": {"type": ["number", "null"]},
        "proven": PROOF,
        "pv": MOVES,
        "probability": {"type": "number", "description": "From `equilibrium`: how often the strategy makes the move."},
    },
    "required": ["move", "value", "visits"],
}

REVIEWED_MOVE: JsonSchema = {
    "type": "object",
    "description": "Values are the mover's. They are null, and so is the verdict, if the budget ended first.",
    "properties": {
        "ply": {"type": "integer", "description": "The move's index in `moves`."},
        "player": {"type": "integer"},
        "move": {"type": "string"},
        "value": {"type": ["number", "null"]},
        "best": {"type": ["string", "null"]},
        "best_value": {"type": ["number", "null"]},
        "loss": {"type": ["number", "null"]},
        "verdict": {"enum": [*VERDICTS, None]},
        "pv": MOVES | {"description": "The line that answers the move played."},
    },
    "required": ["ply", "player", "move", "value", "best", "best_value", "loss", "verdict", "pv"],
}

RESULT_FIELDS: dict[str, JsonSchema] = {
    "move": {"type": ["string", "null"], "description": "The move to play; null if the game is over."},
    "player": {"type": ["integer", "null"], "description": "Whose move it is."},
    "value": {"type": ["number", "null"], "description": "The mover's expected payoff. From `cfr`: player 0's."},
    "score": {"type": ["number", "null"], "description": "The same in the game's own unit: centipawns, discs."},
    "proven": PROOF,
    "pv": MOVES | {"description": "The expected line, from `move` on. It can be sent as `moves`."},
    "moves": array_of(CANDIDATE) | {"description": "The best `params.top` moves, best first."},
    "turn": MOVES | {"description": "With `params.whole_turn`: the mover's moves until another is to move."},
    "review": array_of(REVIEWED_MOVE) | {"description": "From `review`: each move that a player made."},
    "payoffs": PAYOFFS | {"description": "Each player's payoff, if the game is over."},
    "count": {"type": ["integer", "null"], "description": "From `perft`: move sequences `budget.depth` long."},
    "model": {"type": ["string", "null"], "description": "From learning: the id of the new model."},
    "search": {"type": "string", "description": "From `learn`: the algorithm that `auto` uses with the model."},
    "exploitability": {"type": ["number", "null"], "description": "From `cfr`: the mean gain of best responses."},
    "iterations": {"type": "integer", "description": "From `cfr`: how many it ran."},
    "games": {"type": "integer", "description": "From learning: the games played."},
    "training": {
        "type": "object",
        "description": "From learning: the latest losses, and the share of the points in the latest test.",
        "properties": {name: {"type": ["number", "null"]} for name in ("value_loss", "policy_loss", "score")},
    },
}
