"""What the result of a path problem may hold."""

from schemas.base import JsonSchema, array_of

POINT = array_of({"type": "number"}, 2)


def path_result_fields(state: JsonSchema, names_moves: bool = False) -> dict[str, JsonSchema]:
    """Return the `result_fields` of a type whose states have the shape `state`."""

    def number(description: str) -> JsonSchema:
        return {"type": ["number", "null"], "description": description}

    def items(item: JsonSchema, description: str) -> JsonSchema:
        return {"type": ["array", "null"], "items": item, "description": description}

    return {
        "path": items(state, "The states from start to goal; null when none was found."),
        "cost": number("The cost of the path."),
        **({"moves": items({"type": "string"}, "The moves along the path.")} if names_moves else {}),
        "trace": items(state, "With `params.trace`: the first 10,000 states in the order expanded."),
        "bound": number("From `anytime_a_star`: no path costs less."),
        "competitive_ratio": number("From an online search: the cost of its walk over that of the cheapest path."),
        "trials": items({"type": "number"}, "From `lrta_star`: the cost of each finished walk."),
    }
