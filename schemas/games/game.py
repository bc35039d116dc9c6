"""The `game` problem type."""

from typing import Any

from engine.algorithm import resolve
from engine.errors import Fault, Invalid, quote, within
from engine.games.catalog import CATALOG
from engine.games.domains.records import is_result
from engine.games.game import Game
from engine.games.problem import GameProblem
from engine.games.spec import GameSpec
from schemas import base, values
from schemas.games.records import read_record, spec_for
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
    query_fields = ("position", "moves", "record")
    result_fields = RESULT_FIELDS

    game = base.choice("A built-in game. GET /v1/games gives each one's options and notation.", CATALOG)
    options = base.Field(
        "The built-in game's options, such as the size of its board.",
        {"anyOf": [base.settings_schema(entry.options).json_schema() for entry in CATALOG.values() if entry.options]},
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
    record = base.text("Instead of `position` and `moves`: a game of chess in PGN, Go in SGF or checkers in PDN.")

    def build(self, fields: dict[str, Any]) -> GameSpec:
        source = base.one_of(fields, "game", "rules", "tree")
        if source == "game":
            entry = CATALOG[fields["game"]]
            with within("options"):
                checked = base.check_settings(entry.options, sent := fields.get("options", {}), entry.name, "option")
                return entry.spec(**{name: checked[name] for name in sent})
        if fields.get("options"):
            raise Invalid(f"Options belong to a built-in game, not to {source}.", "options")
        with within(source):
            spec: GameSpec = resolve(READERS[source])(fields[source])
        return spec

    def pose(self, built: GameSpec, query: dict[str, Any]) -> GameProblem:
        if "record" in query:
            return self._pose_record(built, query)
        position = query.get("position")
        problem = GameProblem(_start(built, position), built, position)
        notation = problem.notation
        if built.guesses_mover and position and position.get("player") is None:
            problem.warn(
                f"The position does not say who is to move. Player {notation.position()['player']} is taken to, "
                "which is right only if nothing was captured and nobody passed. Send position.player."
            )
        for index, text in enumerate(query.get("moves", ())):
            try:
                problem.history += notation.replay(text)
                problem.plies += [index] * (len(problem.history) - len(problem.plies))
            except Invalid as error:
                if is_result(text) and not isinstance(error, Fault):
                    raise Invalid(f"{error} The result of a game is no move.", "moves", index) from None
                error.move_below("moves", index)
                raise
        if rule := notation.claimable_draw():
            problem.warn(f"The game is drawn by {rule}. Further moves would be replayed, as if nobody had claimed it.")
        return problem

    def _pose_record(self, built: GameSpec, query: dict[str, Any]) -> GameProblem:
        if query.get("position") is not None or query.get("moves"):
            raise Invalid("A record holds its own position and moves, so send it alone.", "record")
        with within("record"):
            record = read_record(built.name, query["record"])
            spec, moves = spec_for(record, built), _read_moves(record.moves)
        try:
            problem = self.pose(spec, {"position": record.position, "moves": moves})
        except Invalid as error:
            place, detail = error.findings[0]
            where = record.places[int(place[1])] if place[0] == "moves" else "The position that is set up"
            raise Invalid(f"{where}: {detail}", "record") from None
        problem.warn(*record.warnings)
        return problem

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        starts_afresh = "position" in sent or "record" in sent  # The stored moves belong to the stored position.
        return sent if starts_afresh else stored | sent

    def check_stored_query(self, built: GameSpec, query: dict[str, Any]) -> None:
        if built.has_opening or query:
            self.pose(built, query)


# Each makes a `GameSpec` from its field, and is imported only when it is needed.
READERS = {"tree": "engine.games.domains.tree:read_tree", "rules": "schemas.rules.game:read_rules"}


def _start(spec: GameSpec, position: Any) -> Game:
    if position is None and not spec.has_opening:
        raise Invalid("This game has no opening of its own, so it needs a position.", "position")
    try:
        return spec.start(position)
    except Fault:
        raise  # It lies in the rules, and knows its place there.
    except Invalid as error:
        error.move_below("position")
        raise
