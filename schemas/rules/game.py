"""The `rules` of a game."""

import dataclasses
import functools
from collections.abc import Collection
from typing import Any

from engine.errors import Invalid, within
from engine.games.spec import GameSpec
from engine.prepared import PREPARED
from schemas import base, values
from schemas.rules import described, fields, trial_winner, view

MOST_PLAYERS = 8
MOST_PLIES = 1_000_000
LONGEST_DESCRIPTION = 10_000


class MoveSchema(described.ActionSchema):
    seen_by = fields.expression("Whether `viewer` sees the move's parameters. The mover always does. Default: all do.")


class PlayerActionSchema(MoveSchema):
    playout_weight = fields.expression("How likely the move is in a playout, and how early it is searched. Default 1.")


class ChanceSchema(MoveSchema):
    weight = fields.expression("Chance picks among its legal moves in proportion to their weights.", default=1)


class VerdictSchema(base.Schema):
    winner = fields.expression("The player who gets `max_payoff` while the others lose as much, or -1 for a draw.")
    payoffs = base.Field(
        "What each player gets, within `max_payoff`.", base.array_of(fields.EXPRESSION), values.sequence
    )

    def check(self, document: Any, partial: Collection[str] = ()) -> dict[str, Any]:
        verdict = super().check(document, partial)
        base.one_of(verdict, "winner", "payoffs")
        return verdict


class EndingSchema(VerdictSchema):
    when = fields.expression("When the game is over.", required=True)
    description = described.short_text("A sentence that tells the players why it is over.", LONGEST_DESCRIPTION)


class GameRulesSchema(described.RulesSchema):
    players = base.integer("How many play.", 1, MOST_PLAYERS, default=2)
    actions = described.list_of("The players' moves, in order.", PlayerActionSchema(), required=True)
    chance = described.list_of(
        "Whenever one is legal, chance moves in place of a player.", ChanceSchema(), default=list
    )
    end = described.list_of("Tried in order in every position.", EndingSchema(), default=list)
    no_moves = base.choice("What befalls a player without a move.", ("draw", "lose", "win", "pass"), default="draw")
    stalemate = base.nested(
        "The result when play stops for want of a move, in place of `no_moves`' own.", VerdictSchema()
    )
    max_plies = base.integer("The game is a draw after this many moves from `position`.", 1, MOST_PLIES, default=1_000)
    max_payoff = base.number("Payoffs and evaluations lie within plus and minus this.", 1e-6, 1e9, default=1)
    evaluate = base.Field(
        "A guess at player 0's payoff in an unfinished game, or a list with one for each player.",
        {"anyOf": [fields.EXPRESSION, base.array_of(fields.EXPRESSION)]},
    )
    invariant = fields.expression("A `position` in which this is false is refused.")
    description = described.short_text("Text for people.", LONGEST_DESCRIPTION)
    player_names = view.labels("What each player is called.")
    view = base.nested("How the playground draws the game.", view.ViewSchema())
    zero_sum = base.boolean("Promises that two players' `payoffs` cancel, where that is not plain.", default=False)
    visible = base.Field(
        'When `viewer` sees some cells, as {"hand[p]": "viewer == p"}. Cells that are not named are seen by all.',
        {"type": "object", "additionalProperties": fields.EXPRESSION},
        values.without_nulls,
        default=dict,
    )
    guess = fields.block("Statements that fill in the cells that `viewer` cannot see, with random(n) and shuffle(a).")
    symmetries = base.Field(
        'For learning: where a reflection or rotation sends cells and moves, as {"drop(c)": "drop(6 - c)", …}.',
        base.array_of({"type": "object", "additionalProperties": {"type": "string"}}),
        lambda value: values.each(value, values.mapping),
        default=list,
    )


class GamePositionSchema(described.PositionSchema):
    player = base.integer("Who is to move.", 0, default=0)


GAME_RULES = GameRulesSchema()
POSITION = GamePositionSchema()


def read_rules(document: dict[str, Any]) -> GameSpec:
    content_hash = described.content_hash(document)

    def make() -> GameSpec:
        spec = _compile(GAME_RULES.check(document), document)
        return dataclasses.replace(spec, trial_winner=functools.partial(trial_winner.recall, document, content_hash))

    return PREPARED.get(("game rules", content_hash), make)


def _compile(checked: dict[str, Any], sent: dict[str, Any]) -> GameSpec:
    # Imported here, because LLVM is large and most processes never need it.
    from engine.games.domains.described.game import DescribedGame
    from engine.games.domains.described.hidden.spec import with_hidden_information
    from engine.games.domains.described.program import compile_game
    from engine.games.domains.described.rules import GameRules
    from engine.games.domains.described.spec import described_spec

    rules = GameRules(checked, sent)
    code = compile_game(rules)

    def start(document: Any) -> DescribedGame:
        position = POSITION.check({} if document is None else document)
        if position["player"] >= rules.players:
            raise Invalid(f"The players are 0 to {rules.players - 1}, and there is no {position['player']}.", "player")
        with within("state"):
            cells = rules.state.read(position["state"])
        return DescribedGame(rules, code).start(cells.tobytes(), position["player"], is_opening=document is None)

    return with_hidden_information(described_spec(rules, start, code.nbytes + rules.scope.nbytes), rules, checked)
