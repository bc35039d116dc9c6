"""The `puzzle` problem type."""

from typing import TYPE_CHECKING, Any

from engine.errors import within
from engine.prepared import PREPARED
from engine.problem import Problem
from schemas import base, values
from schemas.paths.results import path_result_fields
from schemas.problem_schema import ProblemSchema
from schemas.rules import described, fields

if TYPE_CHECKING:  # Imported where they are used, because LLVM is large and most processes never need it.
    from engine.paths.domains.described.rules import PuzzleRules


class StepSchema(described.ActionSchema):
    cost = fields.expression("What the move costs, worked out in the state before it.", default=1)


class PuzzleRulesSchema(described.RulesSchema):
    actions = described.list_of("The moves, in order.", StepSchema(), required=True)
    goal = fields.expression("When the puzzle is solved.", required=True)
    invariant = fields.expression("A state in which this is false is never entered.", default=True)
    heuristic = fields.expression("A guess at the cost left.")
    admissible = base.boolean("Promises that the heuristic never overestimates.", default=False)


PUZZLE_RULES = PuzzleRulesSchema()


class PuzzleSchema(ProblemSchema):
    """A puzzle of your own, in the rules language. The answer is the cheapest sequence of moves to a goal."""

    kind = "puzzle"
    interface = "Space"
    query_fields = ("position",)
    result_fields = path_result_fields({"type": "object"}, names_moves=True) | {
        "model": {"type": ["string", "null"], "description": "From `learn`: the id of the new model."}
    }

    rules = base.Field("Its state, moves and goal.", PUZZLE_RULES.json_schema(), values.mapping, required=True)
    position = base.nested("Where to start. Default: the opening.", described.PositionSchema())

    def build(self, fields: dict[str, Any]) -> "PuzzleRules":
        from engine.paths.domains.described.rules import PuzzleRules

        document = fields["rules"]
        key = "puzzle rules", described.content_hash(document)
        with within("rules"):
            return PREPARED.get(key, lambda: PuzzleRules(PUZZLE_RULES.check(document)))

    def pose(self, built: "PuzzleRules", query: dict[str, Any]) -> Problem:
        from engine.paths.domains.described.problem import PuzzleProblem

        with within("position", "state"):
            cells = built.state.read(query["position"]["state"] if "position" in query else {})
        return PuzzleProblem(built, cells.tobytes())
