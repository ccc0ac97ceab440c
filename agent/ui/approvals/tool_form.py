"""The editor for a tool that has none of its own. It is drawn from the tool's schema."""

import json
from typing import Any

import streamlit as st

from agent.mail.message import Approval, Mail
from agent.mail.tools.plugin import ConfirmTool
from agent.ui.approvals.fields import kept
from agent.ui.widgets.text import plain
from agent.views.approvals import ApprovalsView


def any_tool(view: ApprovalsView, mail: Mail, approval: Approval) -> dict[str, Any]:
    """One field for each argument. Gives those that the owner changed."""
    if approval.action == ConfirmTool.name:
        return _after_a_crash(approval)
    tool, changes = view.tool(approval.action), {}
    st.caption(plain((tool.__doc__ or "").strip().partition("\n\n")[0][:300]))
    for name, schema in tool.json_schema().get("properties", {}).items():
        value = approval.args.get(name, schema.get("default"))
        entered = _field(name, schema, value, kept(approval, f"argument-{name}"))
        if entered != value and not (value is None and entered in ("", False, [])):
            changes[name] = entered
    return changes


def _field(name: str, schema: dict[str, Any], value: Any, options: dict[str, Any]) -> Any:
    label = plain(name.replace("_", " ").capitalize())
    options["help"] = plain(schema.get("description", "")) or None
    kinds = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]
    match kinds:
        case [{"enum": [*choices]}]:
            return st.selectbox(label, choices, choices.index(value) if value in choices else None, **options)
        case [{"type": "boolean"}]:
            return st.checkbox(label, bool(value), **options)
        case [{"type": "integer"}] if abs(value or 0) < 2**53:  # a browser rounds larger numbers
            return st.number_input(label, value=value and int(value), step=1, **options)
        case [{"type": "number"}]:
            return st.number_input(label, value=None if value is None else float(value), format="%g", **options)
        case [{"type": "string"}]:
            is_long = "\n" in (value or "") or len(value or "") > 80
            return (st.text_area if is_long else st.text_input)(label, value or "", **options)
        case [{"type": "array", "items": {"type": "string"} as item}]:
            offered = item.get("enum", list(dict.fromkeys(value or [])))
            return st.multiselect(label, offered, value or [], accept_new_options="enum" not in item, **options)
    typed = st.text_area(f"{label} (JSON)", json.dumps(value, ensure_ascii=False, indent=2), **options)
    try:
        return json.loads(typed)
    except ValueError:
        return typed  # the tool's schema then says what it expects


def _after_a_crash(approval: Approval) -> dict[str, Any]:
    st.json(approval.args["tool_args"])
    answers = {False: "Yes, it ran. Go on.", True: "No, it did not run. Run it now."}
    again = st.radio("Did it run?", list(answers), format_func=answers.__getitem__, **kept(approval, "again"))
    return {"run_again": True} if again else {}
