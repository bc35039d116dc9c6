"""What the result of a path problem may hold."""

from schemas.base import JsonSchema, array_of

POINT = array_of({"type": "number"}, 2)


def path_result_fields(state: JsonSchema, names_moves: bool = False) -> dict[str, JsonSchema]:
    """Return the `result_fields` of a type whose states have the shape `state`."""

    def number(description: str) -> JsonSchema:
        return {"type": ["number", "null"], "description": description}

    return {
        "path": _items(state, "The states from start to goal; null when none was found."),
        "cost": number("The cost of the path."),
        **({"moves": _items({"type": "string"}, "The moves along the path.")} if names_moves else {}),
        "trace": _items(state, "With `params.trace`: the first 10,000 states in the order expanded."),
        "bound": number("From `anytime_a_star` and `planner`: no path costs less."),
        "competitive_ratio": number("From an online search: the cost of its walk over that of the cheapest path."),
        "trials": _items({"type": "number"}, "From `lrta_star`: the cost of each finished walk."),
    }


def road_result_fields(node: JsonSchema) -> dict[str, JsonSchema]:
    """Return the further `result_fields` of a graph."""

    details = {
        "edges": _items(node, "With `params.edges`: the names of the path's edges."),
        "geometry": _items(POINT, "With `params.geometry`: the [x, y] of the path's nodes."),
    }
    route = {"type": "object", "properties": {"path": array_of(node), "cost": {"type": "number"}, **details}}
    return details | {
        "alternatives": _items(route, "With `params.alternatives`: further routes, cheapest first."),
        "costs": _items(array_of({"type": ["number", "null"]}), "A row for each source; null where there is no way."),
        "reached": _items(array_of({}, 2), "With `within`: each [node, cost], cheapest first."),
        "snapped": snapped_field(node),
    }


def snapped_field(node: JsonSchema) -> JsonSchema:
    found = {"type": "object", "properties": {"node": node, "distance": {"type": "number"}}}
    return array_of(found) | {"description": "For each place that was given by x and y, its node and how far that is."}


def _items(item: JsonSchema, description: str) -> JsonSchema:
    return {"type": ["array", "null"], "items": item, "description": description}
