"""Rewrites JSON Schema into the subset that client generators handle, so that a problem type need not know it.

A generated client tells the alternatives of a union apart by their JSON type alone, needs `items` on every array,
knows no tuples, cannot build classes inside a union's list, and sends every `default` as if the caller had. So a union
keeps one alternative for each JSON type, wide enough for all that it had, and defaults move into the descriptions.
The service still checks the exact rules.
"""

import json
from collections.abc import Iterator, Sequence

from schemas.base import JsonSchema

NUMBER_KEYWORDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "enum", "const", "format")
KEYWORDS = {
    "string": ("enum", "const", "format", "pattern", "minLength", "maxLength"),
    "integer": NUMBER_KEYWORDS,
    "number": NUMBER_KEYWORDS,
    "boolean": ("const",),
    "array": ("items", "prefixItems", "minItems", "maxItems"),
    "object": ("properties", "required", "additionalProperties", "minProperties", "maxProperties"),
    "null": (),
}
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def portable(schema: JsonSchema) -> JsonSchema:
    """Return a schema that accepts all that `schema` does."""
    return schema if "oneOf" in schema and "discriminator" in schema else union([schema])


def union(schemas: Sequence[JsonSchema]) -> JsonSchema:
    """Return one portable schema for whatever any of `schemas` accepts."""
    alternatives = [alternative for schema in schemas for alternative in _alternatives(schema)]
    return ({} if {} in alternatives else _joined(alternatives)) | _description(schemas)


def _alternatives(schema: JsonSchema) -> Iterator[JsonSchema]:
    """Yield references and schemas of one type each, or `{}` for any value."""
    if options := schema.get("anyOf") or schema.get("oneOf"):
        for option in options:
            yield from _alternatives(option)
    elif "$ref" in schema:
        yield {"$ref": schema["$ref"]}
    elif kinds := _types(schema):
        for kind in kinds:
            alternative = {"type": kind} | {word: schema[word] for word in KEYWORDS[kind] if word in schema}
            if "enum" in alternative:
                alternative["enum"] = [choice for choice in alternative["enum"] if choice is not None]
            yield alternative
    else:
        yield {}


def _types(schema: JsonSchema) -> list[str]:
    if "type" in schema:
        return [schema["type"]] if isinstance(schema["type"], str) else list(schema["type"])
    choices = [schema["const"]] if "const" in schema else schema.get("enum", ())
    return list(dict.fromkeys(JSON_TYPES[type(choice)] for choice in choices))


def _joined(alternatives: list[JsonSchema]) -> JsonSchema:
    groups: dict[str, list[JsonSchema]] = {}
    for alternative in alternatives:
        groups.setdefault(alternative.get("$ref") or alternative["type"], []).append(alternative)
    if "number" in groups:
        groups["number"] += groups.pop("integer", [])
    null = groups.pop("null", [])[:1]
    merged = [_merged(group) for group in groups.values()]
    if len(merged) + len(null) > 1:
        merged = [_const_as_enum(alternative) for alternative in merged]
    if len(merged) == 1 and not null:
        return merged[0]
    if len(merged) == 1 and "type" in (only := merged[0]):
        return only | {"type": [only["type"], "null"]} | ({"enum": [*only["enum"], None]} if "enum" in only else {})
    return {"anyOf": [*map(_with_plain_contents, merged), *null]}


def _const_as_enum(schema: JsonSchema) -> JsonSchema:
    """A generated client that meets another value than a `const` fails, and tries no further alternative."""
    return {"type": schema["type"], "enum": [schema["const"]]} if "const" in schema else schema


def _with_plain_contents(alternative: JsonSchema) -> JsonSchema:
    """Put what is in a union's array or map under `then`, unless it is plain. Only validators look there."""
    word = "items" if "items" in alternative else "additionalProperties"
    contents = alternative.get(word)
    if not isinstance(contents, dict) or _is_plain(contents):
        return alternative
    return alternative | {word: {"if": {}, "then": contents}}


def _is_plain(schema: JsonSchema) -> bool:
    """Say whether a generator needs no class for the schema."""
    contents = schema.get("items", schema.get("additionalProperties"))
    needs_class = schema.keys() & {"anyOf", "$ref", "properties", "enum"}
    return not needs_class and (not isinstance(contents, dict) or _is_plain(contents))


def _merged(group: list[JsonSchema]) -> JsonSchema:
    """Merge schemas of one type. A constraint stays only if all of them have it."""
    first = group[0]
    shared = {word: value for word, value in first.items() if all(other.get(word) == value for other in group)}
    if "$ref" in first:
        return shared
    shared = {"type": first["type"]} | shared
    if first["type"] == "array":
        shared.pop("prefixItems", None)
        return shared | {"items": union([item for array in group for item in _items(array)])}
    if first["type"] == "object":
        return shared | _fields(group)
    if "const" not in shared and all("enum" in other or "const" in other for other in group):
        choices = [choice for other in group for choice in other.get("enum") or [other["const"]]]
        return shared | {"enum": list(dict.fromkeys(choices))}
    return shared


def _items(array: JsonSchema) -> list[JsonSchema]:
    leading = array.get("prefixItems", [])
    is_tuple = leading and (array.get("items") is False or array.get("maxItems") == len(leading))
    return [*leading] if is_tuple else [*leading, array.get("items", {})]


def _fields(objects: list[JsonSchema]) -> JsonSchema:
    others = [part.get("additionalProperties", True) for part in objects]
    typed_others = [other for other in others if isinstance(other, dict)]
    shapes: dict[str, list[JsonSchema]] = {}
    for part in objects:
        for name, shape in part.get("properties", {}).items():
            shapes.setdefault(name, []).append(shape)
    for part, other in zip(objects, others, strict=True):
        if isinstance(other, dict):
            for name in shapes.keys() - part.get("properties", {}).keys():
                shapes[name].append(other)

    fields: JsonSchema = {"properties": {name: union(options) for name, options in shapes.items()}} if shapes else {}
    required = [name for name in shapes if all(name in part.get("required", ()) for part in objects)]
    is_open = any(other is True for other in others)
    rest = is_open or (union(typed_others) if typed_others else False)
    return fields | ({"required": required} if required else {}) | {"additionalProperties": rest}


def _description(schemas: Sequence[JsonSchema]) -> JsonSchema:
    """Keep a description only if it is true of all the schemas that have one."""
    texts = set()
    for schema in schemas:
        default = f"Default: `{json.dumps(schema['default'])}`." if "default" in schema else ""
        texts.add(f"{schema.get('description', '')} {default}".strip())
    texts.discard("")
    return {"description": texts.pop()} if len(texts) == 1 else {}
