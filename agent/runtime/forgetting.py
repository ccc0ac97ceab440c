"""Forgetting removes a memory, and its copies in traces and in the history of lessons."""

import json

from agent.context import Context
from agent.memory.linked import forgotten_with
from agent.runtime.traces import Run

GONE = "[forgotten]"
DISTINCTIVE = 12  # a shorter text, such as "yes", turns up in traces that never read this memory


def forget(context: Context, id: str) -> None:
    """Erase the preference, kept answer or conversation entry with this id, and whatever repeats it."""
    for each in [id, *forgotten_with(context.preferences, context.conversation, id)]:
        if preference := context.preferences.table.get(each):
            context.preferences.forget(each)
            for revision in preference.history:
                _blank_out(context, revision.text)
        elif entry := context.conversation.table.get(each):
            _drop_turns(context, each, entry.content)
        elif kept := context.answers.table.get(each):
            context.answers.table.delete(each)
            _blank_out(context, kept.answer)
        context.conversation.forget(each)  # also blanks the answers that cite it


def _drop_turns(context: Context, entry_id: str, text: str) -> None:
    """The traces of the turns that said, were given or found an entry. Traces cut long texts, so the start decides."""
    runs = context.storage.table("runs", Run)
    for run in runs.all():
        if run.kind in ("chat", "dining") and (
            entry_id in run.entry_ids or run.title == text or _quotes(run, text[:80])
        ):
            runs.delete(run.id)


def _blank_out(context: Context, text: str) -> None:
    runs = context.storage.table("runs", Run)
    for run in runs.all():
        if _quotes(run, text):
            trace = run.model_dump_json()
            for form in _forms(text):
                trace = trace.replace(form, GONE)
            runs.put(Run.model_validate_json(trace))
    for decision in context.decisions.all():
        if text in decision.learned:
            context.decisions.update(decision.id, learned=[other for other in decision.learned if other != text])


def _quotes(run: Run, text: str) -> bool:
    trace = run.model_dump_json()
    return len(text) >= DISTINCTIVE and any(form in trace for form in _forms(text))


def _forms(text: str) -> list[str]:
    """How a text looks in a trace's JSON: inside a state change, which is JSON itself, and inside a note."""
    once = json.dumps(text, ensure_ascii=False)[1:-1]
    return [json.dumps(once, ensure_ascii=False)[1:-1], once]
