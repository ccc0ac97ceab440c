"""The chat agent that needs no language model. It looks things up and quotes them; it composes nothing."""

import re

from langchain_core.messages import AnyMessage

from agent.chat.intents import read_intent
from agent.chat.tools.memory import NOTHING
from agent.chat.turn import Call, ChatContext, Finding, Reply, Turn
from agent.engines.builtin.times.requests import find_times

TOOL_FOR = {
    "recall": "search_memory",
    "question": "search_memory",
    "recent": "get_recent_messages",
    "about me": "get_preferences",
    "inbox": "read_inbox",
    "free": "get_free_time",
    "dining": "find_restaurants",
}
CAN_DO = (
    "I can remember what you tell me and recall it later, say what in your inbox needs you, "
    "check when you are free, and find a place to eat."
)
NEEDS_MODEL = "needs a language model, and none is connected. You can add one in Settings."
SAYS = {
    "hello": "Hello, {name}. What can I do for you?",
    "how are you": "Ready to help, thank you. What can I do for you?",
    "thanks": "You're welcome.",
    "okay": "All right.",
    "bye": "Goodbye, {name}.",
    "help": f"I'm Steward, your assistant. {CAN_DO} For anything else, connect a language model in Settings.",
    "clock": "It is {now:%H:%M} on {now:%A}, {now.day} {now:%B %Y}.",
    "forget": "To forget something for good, find it on the Memory page and choose Forget.",
    "set up": "Connect a mailbox, a calendar or a language model in Settings. Mail files go on the Inbox page.",
    "privacy": "Your mail and memory stay on the computer that runs me. Only the services that you connect in Settings "
    "see any of it, and a restaurant search sends its guide the name of the place.",
    "why sorted": "Open the mail on the Inbox page to see my reason. If I was wrong, move it there, and I'll learn.",
    "act": "I don't send, book or set reminders from chat. Replies and invitations wait on the Approvals page.",
    "task": f"That {NEEDS_MODEL} Without one, {CAN_DO}",
    "statement": "Noted. You can ask me about that later.",
}
HEADINGS = {"recent": "Here is what we said:", "about me": "Here is what you've taught me:"}
SURE = 0.5  # below this similarity, a memory is offered as only the closest
AS_GOOD = 0.1  # memories within this of the best are quoted with it
NEXT_QUESTION = re.compile(r"(?<=\?) (?=[^?]{1,200}\?)")
FOLLOW_UP = re.compile(r"(?:and|or|what about|how about)\b", re.IGNORECASE)


class BuiltinChatAgent:
    def next_call(self, turn: Turn) -> Call | None:
        made = [call for call, _ in turn.steps]
        return next((call for _, call in _wants(turn) if call and call not in made), None)

    def answer(self, turn: Turn, revisions: list[AnyMessage]) -> Reply:
        lines, used = _acknowledged(turn), []
        for intent, call in _wants(turn):
            finding = next((finding for made, finding in turn.steps if made == call), None)
            if finding and TOOL_FOR[intent] == "search_memory":
                text, ids = _recalled(finding, about_owner=intent == "recall")
                lines, used = [*lines, text], used + ids
            elif finding:
                lines += [HEADINGS[intent]] if finding.memories else []
                lines, used = [*lines, finding.text], used + [memory.id for memory in finding.memories]
            elif intent in SAYS and not (turn.learned and intent in ("statement", "hello", "okay")):
                settings = turn.context.settings
                now = turn.context.now().astimezone(settings.zone)
                lines.append(SAYS[intent].format(name=settings.owner_name.partition(" ")[0], now=now))
        text = "\n".join(dict.fromkeys(lines)) or "Thanks. That fits what I already know."
        return Reply(text.splitlines(keepends=True), list(dict.fromkeys(used)))


def _wants(turn: Turn) -> list[tuple[str, Call | None]]:
    """Each question in the message, as its intent and the call that answers it."""
    earlier = [str(message.text) for message in turn.history[:-1] if message.type == "human"]
    wants: list[tuple[str, Call | None]] = []
    for request in filter(None, NEXT_QUESTION.split(turn.request, maxsplit=2)):
        intent, query = _intent(request, earlier, turn.context)
        query = query or (request if intent in ("recall", "question", "free", "recent") else "")
        count = re.search(r"\blast ([1-9])\b", request)
        limit = int(count[1]) if count else 2 if intent == "recent" and " just " in request else 5
        wants.append((intent, Call(tool=TOOL_FOR[intent], query=query, limit=limit) if intent in TOOL_FOR else None))
        earlier.append(request)
    return wants


def _intent(request: str, earlier: list[str], context: ChatContext) -> tuple[str, str]:
    if FOLLOW_UP.match(request) and find_times(request, context.now(), context.settings.zone).wanted:
        before = next((text for text in reversed(earlier) if not FOLLOW_UP.match(text)), "")
        if read_intent(before, [], context.embed)[0] == "free":  # "and on Friday?"
            return "free", ""
    return read_intent(request, earlier, context.embed)


def _recalled(finding: Finding, about_owner: bool) -> tuple[str, list[str]]:
    ranked = sorted(finding.memories, key=lambda memory: -memory.closeness)
    if not ranked or (ranked[0].closeness < SURE and not about_owner):
        return NOTHING + ("" if about_owner else f" A general question {NEEDS_MODEL}"), []
    best = [memory for memory in ranked[:3] if memory.closeness >= ranked[0].closeness - AS_GOOD]
    heading = [] if ranked[0].closeness >= SURE else ["This is the closest that I remember."]
    return "\n".join([*heading, *(memory.text for memory in best)]), [memory.id for memory in best]


def _acknowledged(turn: Turn) -> list[str]:
    lines = []
    for preference in filter(None, map(turn.context.preferences.table.get, turn.learned)):
        if preference.retired:
            lines.append(f"Understood. I no longer go by “{preference.text}”")
        else:
            replaces = " That replaces what you said before." * any(not it.retired for it in preference.history[-2:-1])
            lines.append(f"I'll remember: “{preference.text}”{replaces}")
        if preference.text.startswith("To "):  # "remember to ..."
            lines.append("I can't set a reminder, but you can ask me about it.")
    return lines
