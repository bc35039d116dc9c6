"""Strict marshmallow fields and schemas that document themselves and report mistakes as `Invalid`."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import marshmallow

from engine.algorithm import Param
from engine.errors import Invalid, Place, quote, suggest
from schemas import values

JsonSchema = dict[str, Any]

MOST_FINDINGS = 20


class Field(marshmallow.fields.Field[Any]):
    """A value that `read` checks whole, and that `shape` describes in JSON Schema.

    One call for a whole array is fifteen times as fast as nested fields. Without `read` the value passes as it came,
    for its schema to check beside the other fields. An optional field that is null counts as left out, unless it is
    `nullable`, when null has a meaning of its own.
    """

    def __init__(
        self,
        description: str,
        shape: JsonSchema,
        read: Callable[[Any], Any] | None = None,
        *,
        required: bool = False,
        default: Any = marshmallow.missing,
        nullable: bool = False,
    ) -> None:
        super().__init__(required=required, load_default=default, allow_none=True)
        self.description, self.shape, self.read, self.nullable = description, shape, read, nullable
        template = description.replace("{", "{{").replace("}", "}}")  # marshmallow formats its messages.
        self.error_messages = {**self.error_messages, "required": f"This field is required. {template}"}

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any) -> Any:
        try:
            return self.read(value) if self.read else value
        except Invalid as error:
            raise marshmallow.ValidationError([error]) from None

    def json_schema(self, *, with_null: bool = True) -> JsonSchema:
        # Some generated clients send null for whatever may be null and was not set, so a null that has a meaning of
        # its own is left to the description.
        shape = or_null(self.shape) if with_null and not (self.required or self.nullable) else self.shape
        has_default = self.load_default not in (marshmallow.missing, None) and not callable(self.load_default)
        return {**shape, "description": self.description} | ({"default": self.load_default} if has_default else {})


def or_null(shape: JsonSchema) -> JsonSchema:
    """Widen a shape to take null too."""
    if "type" in shape:
        kinds = [shape["type"]] if isinstance(shape["type"], str) else shape["type"]
        choices = {"enum": [*shape["enum"], None]} if "enum" in shape else {}
        return shape if "null" in kinds else shape | {"type": [*kinds, "null"]} | choices
    for word in "anyOf", "oneOf":
        if word in shape:
            return shape | {word: [*shape[word], {"type": "null"}]}
    return shape and {"anyOf": [shape, {"type": "null"}]}


def _bounded(kind: str, minimum: float | None, maximum: float | None) -> JsonSchema:
    bounds = {"minimum": minimum, "maximum": maximum}
    return {"type": kind} | {name: bound for name, bound in bounds.items() if bound is not None}


def integer(description: str, minimum: float | None = None, maximum: float | None = None, **options: Any) -> Field:
    read = functools.partial(values.integer, minimum=minimum, maximum=maximum)
    return Field(description, _bounded("integer", minimum, maximum), read, **options)


def number(description: str, minimum: float | None = None, maximum: float | None = None, **options: Any) -> Field:
    read = functools.partial(values.number, minimum=minimum, maximum=maximum)
    return Field(description, _bounded("number", minimum, maximum), read, **options)


def boolean(description: str, **options: Any) -> Field:
    return Field(description, {"type": "boolean"}, values.boolean, **options)


def text(description: str, **options: Any) -> Field:
    return Field(description, {"type": "string"}, values.text, **options)


def choice(description: str, choices: Collection[str], **options: Any) -> Field:
    read = functools.partial(values.choice, choices=choices)
    return Field(description, {"type": "string", "enum": list(choices)}, read, **options)


def mapping(description: str, **options: Any) -> Field:
    return Field(description, {"type": "object"}, values.mapping, **options)


def nested(description: str, schema: "Schema", **options: Any) -> Field:
    return Field(description, schema.json_schema(), schema.check, **options)


def array_of(item: JsonSchema, length: int | None = None) -> JsonSchema:
    return {"type": "array", "items": item} | ({} if length is None else {"minItems": length, "maxItems": length})


def object_of(**properties: JsonSchema) -> JsonSchema:
    return {"type": "object", "properties": properties, "required": list(properties)}


class Schema(marshmallow.Schema):
    """A JSON object. An unknown field is an error that names the nearest known ones."""

    class Meta:
        unknown = marshmallow.EXCLUDE  # Reported by `check`, with suggestions.

    def check(self, document: Any, partial: Collection[str] = ()) -> dict[str, Any]:
        """Return the checked fields with defaults filled in. Those named in `partial` need not be there."""
        given: dict[str, Any] = {}
        findings: list[tuple[Place, str]] = []
        for name, value in values.mapping(document).items():
            field = self.fields.get(name)
            if isinstance(field, Field):
                if value is not None or field.nullable:
                    given[name] = value
            elif not self.tolerates(name, document) and len(findings) < MOST_FINDINGS:
                findings.append(((name,), self.describe_unknown(name)))
        try:
            checked: dict[str, Any] = self.load(given, partial=tuple(partial) or None)
        except marshmallow.ValidationError as error:
            findings += _findings(error.messages_dict)
        if findings:
            refusal = Invalid("")
            refusal.findings = findings
            raise refusal
        return checked

    def tolerates(self, name: str, document: Mapping[str, Any]) -> bool:
        """Say whether an unknown field may be ignored."""
        return False

    def describe_unknown(self, name: str) -> str:
        return f"There is no field {quote(name)} here. {suggest(name, self.fields)}"

    def json_schema(self, *, with_null: bool = True) -> JsonSchema:
        """Without `with_null`, each field has the one type that a form or a listing would show."""
        fields = {name: field for name, field in self.fields.items() if isinstance(field, Field)}
        required = [name for name, field in fields.items() if field.required]
        return {
            "type": "object",
            "properties": {name: field.json_schema(with_null=with_null) for name, field in fields.items()},
            **({"required": required} if required else {}),
            "additionalProperties": False,
        }


def _findings(messages: Mapping[str, Any]) -> Iterator[tuple[Place, str]]:
    for name, errors in messages.items():
        for error in errors:
            for place, detail in error.findings if isinstance(error, Invalid) else [((), error)]:
                yield (name, *place), detail


def one_of(fields: Mapping[str, Any], *names: str) -> str:
    """Return which of several alternative fields was sent."""
    sent = [name for name in names if name in fields]
    if len(sent) > 1:
        raise Invalid(f"Send either {sent[0]} or {sent[1]}, not both.", sent[1])
    if not sent:
        raise Invalid(f"One of these fields is required: {', '.join(names)}.")
    return sent[0]


@functools.cache
def settings_schema(params: tuple[Param, ...]) -> Schema:
    """Return the schema of an algorithm's `params`, or of a game's `options`."""
    schema = Schema.from_dict({param.name: _param_field(param) for param in params})()
    assert isinstance(schema, Schema)
    return schema


def check_settings(params: tuple[Param, ...], sent: dict[str, Any], owner: str, noun: str) -> dict[str, Any]:
    """Check an algorithm's `params` or a game's `options`. An unknown one is reported as "`owner` has no `noun` …"."""
    schema = settings_schema(params)
    for name in sent:
        if name not in schema.fields:
            hint = suggest(name, schema.fields) if schema.fields else "It takes none."
            raise Invalid(f"{owner} has no {noun} {quote(name)}. {hint}", name)
    return schema.check(sent)


def _param_field(param: Param) -> Field:
    options = {"required": True} if param.required else {"default": param.default}
    match param.kind:
        case "boolean":
            return boolean(param.summary, **options)
        case "integer":
            return integer(param.summary, param.minimum, param.maximum, **options)
        case "number":
            return number(param.summary, param.minimum, param.maximum, **options)
        case "string" if param.choices:
            return choice(param.summary, param.choices, **options)
        case "string" | "model":
            return text(param.summary, **options)
        case "object":
            return mapping(param.summary, **options)
        case "names":
            return Field(param.summary, array_of({"type": ["string", "integer"]}), values.sequence, **options)
    return Field(param.summary, {}, **options)
