import json
from datetime import date, time
from typing import Annotated, Any, Literal

import pytest
from pydantic import BaseModel, Field, WithJsonSchema, create_model

from agent.models.shapes import response_format, sketch


class Slot(BaseModel):
    """When the boat is free."""

    day: date
    start: time | None = Field(default=None, description="Local time.")


class Hire(BaseModel):
    """Hire a boat."""

    tool: Literal["hire"] = "hire"
    title: str = Field(description="The boat's name.", max_length=40)
    slots: list[Slot]
    fallback: Slot | None


class Wait(BaseModel):
    """Do nothing yet."""

    tool: Literal["wait"]


class Step(BaseModel):
    """Not for the model."""

    call: Hire | Wait = Field(discriminator="tool", description="One step.")


class Tree(BaseModel):
    branches: list["Tree"]


def holding(schema):
    return create_model("Call", args=(Annotated[dict[str, Any], WithJsonSchema(schema)], ...))


def test_the_sketch_has_every_field_and_comment():
    assert sketch(Step).splitlines()[1:] == [
        "{",
        " // One step",
        " call: { // Hire a boat",
        '  tool: "hire"',
        "  title: string // The boat's name; at most 40 characters",
        "  slots: Array<Slot>",
        "  fallback: Slot|null",
        " }|{ // Do nothing yet",
        '  tool: "wait"',
        " }",
        "}",
        "type Slot = { // When the boat is free",
        ' day: "YYYY-MM-DD"',
        ' start: "HH:MM"|null // Local time',
        "}",
    ]


def test_the_schema_is_bare_and_strict():
    sent = response_format(Step)["json_schema"]
    assert (sent["name"], sent["strict"]) == ("Step", True)
    hire, _ = sent["schema"]["properties"]["call"]["anyOf"]
    assert hire["properties"]["tool"] == {"enum": ["hire"], "type": "string"}
    assert hire["properties"]["title"] == {"type": "string"}  # a field may share a keyword's name
    assert (hire["required"], hire["additionalProperties"]) == (["tool", "title", "slots", "fallback"], False)
    assert sent["schema"]["$defs"]["Slot"]["required"] == ["day", "start"]
    for word in ("const", "oneOf", "discriminator", "description", "default", "format", "maxLength"):
        assert f'"{word}"' not in json.dumps(sent)


def test_a_class_may_hold_itself():
    assert response_format(Tree)["json_schema"]["schema"]["type"] == "object"
    assert "type Tree = {\n branches: Array<Tree>" in sketch(Tree)


@pytest.mark.parametrize(
    ("schema", "strict", "written"),
    [
        ({"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}, True, "id: integer"),
        ({"properties": {"id": {"type": "integer"}}, "anyOf": [{"required": ["id"]}]}, False, "id?: integer"),
        ({"type": "object", "properties": {}}, True, "args: {"),
        ({"type": "object", "properties": {"id": {"type": ["string", "null"]}}}, False, "id?: string|null"),
        ({"type": "object", "additionalProperties": {"type": "number"}}, False, "Record<string, number>"),
        ({"type": "object", "properties": {"x": {}}, "required": ["x"]}, False, "x: any"),
        ({"type": "object", "properties": {"x": True}, "required": ["x"]}, False, "x: any"),
        ({"type": "object", "properties": {"x": {"type": "array"}}, "required": ["x"]}, False, "x: Array<any>"),
    ],
)
def test_a_foreign_schema_is_strict_only_if_it_fits(schema, strict, written):
    shape = holding(schema)
    assert response_format(shape)["json_schema"]["strict"] is strict
    assert written in sketch(shape)
