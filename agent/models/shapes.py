"""A pydantic class as the two things that a model server needs: a sketch for the prompt, and a JSON Schema."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

Schema = dict[str, Any]

# Servers differ on formats, patterns and limits, and some refuse them. The sketch states those, and pydantic checks.
SENT = ("type", "enum", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "$defs")
FORMATS = {"date": '"YYYY-MM-DD"', "time": '"HH:MM"', "date-time": '"YYYY-MM-DDTHH:MM"'}
LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "over {}",
    "exclusiveMaximum": "under {}",
    "maxLength": "at most {} characters",
    "minItems": "{} or more",
    "maxItems": "at most {}",
    "pattern": "matches {}",
}


@lru_cache
def sketch(shape: type[BaseModel]) -> str:
    """The shape in the manner of TypeScript, which models read well and which is far shorter than JSON Schema."""
    schema = _schema_of(shape)
    named = [f"type {name} = {_written(part)}" for name, part in schema.get("$defs", {}).items()]
    root = _written({**schema, "description": ""})
    return "\n".join(["Answer with one JSON object of this type, and nothing else:", root, *named])


@lru_cache
def response_format(shape: type[BaseModel]) -> Schema:
    """OpenAI's `response_format`, strict whenever its strict mode can express the shape."""
    schema = _bare(_schema_of(shape))
    if strict := all(map(_fits_strict_mode, _within(schema))):
        for part in _within(schema):
            if "properties" in part:
                part |= {"required": list(part["properties"]), "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": shape.__name__, "schema": schema, "strict": strict}}


class _EveryFieldRequired(GenerateJsonSchema):
    """Strict mode has no optional fields. A schema given through `WithJsonSchema` keeps its own."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True


def _schema_of(shape: type[BaseModel]) -> Schema:
    """The JSON Schema, using only widely supported keywords. A class that is used only once is written inline."""
    schema = json.loads(json.dumps(shape.model_json_schema(schema_generator=_EveryFieldRequired)))  # a deep copy
    uses = Counter(_name(part) for part in _within(schema) if "$ref" in part)
    named = schema.get("$defs", {})
    for part in list(_within(schema)):
        if "oneOf" in part:
            part["anyOf"] = part.pop("oneOf")
        if "properties" in part:  # beside fields, a choice only says which of them go together
            part.pop("anyOf", None)
        if "const" in part:
            part["enum"] = [part.pop("const")]
        if isinstance(part.get("items"), list):  # a tuple, in older drafts
            part["items"] = {"anyOf": part["items"]}
        if "prefixItems" in part:
            part["items"] = {"anyOf": part.pop("prefixItems")}
    if "$ref" in schema:  # a class that holds itself; the root must still be an object
        schema |= named[_name(schema)]
        del schema["$ref"]
    for part in list(_within(schema)):
        if "$ref" in part and uses[name := _name(part)] == 1:
            inner = named.pop(name)
            said = " ".join(filter(None, [part.get("description"), inner.get("description")]))
            del part["$ref"]
            part |= inner | {"description": said}
    return schema


def _name(reference: Schema) -> str:
    return reference["$ref"].rpartition("/")[2]


def _within(schema: Schema) -> Iterator[Schema]:
    """The schema, and every schema inside it."""
    yield schema
    for key in ("properties", "$defs", "anyOf", "oneOf", "prefixItems", "items", "additionalProperties"):
        inner = schema.get(key, [])
        if isinstance(inner, dict):
            inner = list(inner.values()) if key in ("properties", "$defs") else [inner]
        for part in inner if isinstance(inner, list) else []:
            if isinstance(part, dict):  # `true` is a schema too
                yield from _within(part)


def _bare(schema: Schema) -> Schema:
    for part in list(_within(schema)):
        kept = ("$ref",) if "$ref" in part else ("anyOf",) if "anyOf" in part else SENT
        for key in [key for key in part if key not in kept or (key == "$defs" and not part[key])]:
            del part[key]
    return schema


def _fits_strict_mode(part: Schema) -> bool:
    if "properties" in part:
        fields = part["properties"]
        return (
            set(part.get("required", ())) == set(fields)
            and part.get("additionalProperties", False) is False
            and all(isinstance(field, dict) for field in fields.values())
        )
    if "array" in _types(part):
        return isinstance(part.get("items"), dict)
    return "object" not in _types(part) and bool(part.keys() & {"type", "anyOf", "$ref"})


def _types(schema: Schema) -> list[str]:
    kind = schema.get("type", [])
    return [kind] if isinstance(kind, str) else kind


def _written(schema: Schema | bool) -> str:
    if not isinstance(schema, dict):
        return "any"
    if "$ref" in schema:
        return _name(schema)
    if "enum" in schema:
        return "|".join(json.dumps(value, ensure_ascii=False) for value in schema["enum"])
    if "anyOf" in schema:
        return "|".join(map(_written, schema["anyOf"]))
    if "properties" in schema:
        return _written_object(schema)
    return "|".join(_written_type(kind, schema) for kind in _types(schema)) or "any"


def _written_type(kind: str, schema: Schema) -> str:
    if kind == "array":
        return f"Array<{_written(schema.get('items', True))}>"
    if kind == "object":
        return f"Record<string, {_written(schema.get('additionalProperties', True))}>"
    return FORMATS.get(schema.get("format", ""), kind) if kind == "string" else kind


def _written_object(schema: Schema) -> str:
    lines = ["{" + _comment(schema.get("description", ""))]
    for name, field in schema["properties"].items():
        optional = "" if name in schema.get("required", ()) else "?"
        written = f"{name}{optional}: {_written(field)}".split("\n")
        # An object's comment is already written after its opening brace.
        plain = isinstance(field, dict) and "properties" not in field
        if plain and (comment := _comment(field.get("description", ""), *_limits(field))):
            written = [written[0] + comment] if len(written) == 1 else [comment.strip(), *written]
        lines += [f" {line}" for line in written]
    return "\n".join([*lines, "}"])


def _limits(field: Schema) -> list[str]:
    parts = [field, *field.get("anyOf", [])]
    return [words.format(part[key]) for part in parts for key, words in LIMITS.items() if key in part]


def _comment(*sentences: str) -> str:
    text = "; ".join(" ".join(sentence.split()).removesuffix(".") for sentence in sentences if sentence)
    return f" // {text}" if text else ""
