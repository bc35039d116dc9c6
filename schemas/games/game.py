"""The `game` problem type."""

import functools
from typing import Any

from engine.algorithm import resolve
from engine.errors import Fault, Invalid, quote, suggest, within
from engine.games.catalog import CATALOG, Title
from engine.games.domains.records import is_result
from engine.games.game import Game
from engine.games.problem import GameProblem, Rulebook
from schemas import base, values
from schemas.games.results import RESULT_FIELDS
from schemas.problem_schema import ProblemSchema
from schemas.rules.game import GAME_RULES

MOST_MOVES = 100_000


def _read_move(value: Any) -> str:
    if isinstance(value, str):
        return value
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(values.integer(value))
    raise Invalid(f"A move is a string, not {quote(value)}.")


def _read_moves(value: Any) -> list[str]:
    if len(values.sequence(value)) > MOST_MOVES:
        raise Invalid(f"At most {MOST_MOVES:,} moves can be replayed, not {len(value):,}. Send a later position.")
    return values.each(value, _read_move)


class GameSchema(ProblemSchema):
    """A position in a built-in `game`, a game described by `rules`, or an explicit `tree`. The answer is a move."""

    kind = "game"
    query_fields = ("position", "moves")
    result_fields = RESULT_FIELDS

    game = base.choice("A built-in game. GET /v1/games gives each one's options and notation.", CATALOG)
    options = base.Field(
        "The built-in game's options, such as the size of its board.",
        {"anyOf": [base.settings_schema(title.options).json_schema() for title in CATALOG.values() if title.options]},
        values.without_nulls,
    )
    rules = base.Field("A game of your own, in the rules language.", GAME_RULES.json_schema(), values.mapping)
    tree = base.Field(
        'Player 0\'s payoff, a list of trees, an object of named trees, or {"chance": [[probability, tree], …]}.',
        {"type": ["number", "array", "object"]},
    )
    position = base.Field(
        "Where to start, in the game's notation. Default: the opening.", {"type": ["object", "string"]}
    )
    moves = base.Field(
        "Moves played from `position`, chance's included.", base.array_of({"type": ["string", "integer"]}), _read_moves
    )

    def build(self, fields: dict[str, Any]) -> Rulebook:
        source = base.one_of(fields, "game", "rules", "tree")
        if source == "game":
            with within("options"):
                return _built_in(CATALOG[fields["game"]], fields.get("options", {}))
        if fields.get("options"):
            raise Invalid(f"Options belong to a built-in game, not to {source}.", "options")
        with within(source):
            rulebook: Rulebook = resolve(READERS[source])(fields[source])
        return rulebook

    def pose(self, built: Rulebook, query: dict[str, Any]) -> GameProblem:
        position = query.get("position")
        game = _start(built, position)
        problem = GameProblem(game, built)
        if built.guesses_mover and position and position.get("player") is None:
            problem.warn(
                f"The position does not say who is to move. Player {game.position()['player']} is taken to, which is "
                "right only if nothing was captured and nobody passed. Send position.player."
            )
        for index, text in enumerate(query.get("moves", ())):
            try:
                game.replay(text)
            except Invalid as error:
                if is_result(text) and not isinstance(error, Fault):
                    raise Invalid(f"{error} The result of a game is no move.", "moves", index) from None
                error.move_below("moves", index)
                raise
        if rule := game.claimable_draw():
            problem.warn(f"The game is drawn by {rule}. Further moves would be replayed, as if nobody had claimed it.")
        return problem

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        return sent if "position" in sent else stored | sent  # The stored moves belong to the stored position.

    def check_stored_query(self, built: Rulebook, query: dict[str, Any]) -> None:
        if built.has_opening or query:
            self.pose(built, query)


# Each makes a `Rulebook` from its field, and is imported only when it is needed.
READERS = {"tree": "engine.games.domains.tree:read_tree", "rules": "schemas.rules.game:read_rules"}


def _built_in(title: Title, sent: dict[str, Any]) -> Rulebook:
    schema = base.settings_schema(title.options)
    for name in sent:
        if name not in schema.fields:
            hint = suggest(name, schema.fields) if schema.fields else "It takes none."
            raise Invalid(f"{title.name} has no option {quote(name)}. {hint}", name)
    start = functools.partial(title.create, **schema.check(sent))
    return Rulebook(start, title.strongest, title.features, title.has_opening, title.guesses_mover)


def _start(rulebook: Rulebook, position: Any) -> Game:
    if position is None and not rulebook.has_opening:
        raise Invalid("This game has no opening of its own, so it needs a position.", "position")
    try:
        return rulebook.start(position)
    except Fault:
        raise  # It lies in the rules, and knows its place there.
    except Invalid as error:
        error.move_below("position")
        raise
