"""Chat without a language model. It looks things up and quotes them, and composes nothing."""

import calendar
import re
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from langchain_core.messages import AnyMessage

from agent.chat.tools.memory import NOTHING, quote
from agent.chat.turn import Call, Memory, MessageReading, Reply, ToolResult, Turn, previous_details
from agent.dining.situation import on_screen
from agent.engines.builtin.chat.clauses import is_question
from agent.engines.builtin.chat.errands import read_errand
from agent.engines.builtin.chat.facts import (
    ASKS_TO_REPLACE,
    CHANGE,
    MEANT,
    RELATED,
    perhaps_replaced,
    read_changes,
    without_kept_facts,
)
from agent.engines.builtin.chat.from_mail import is_sure, mail_query, quoted_mail
from agent.engines.builtin.chat.intents import read_intent
from agent.engines.builtin.dining.requests import follows_up
from agent.engines.builtin.english import sentences
from agent.engines.builtin.times.requests import find_times
from agent.mail.passages import find_passages
from agent.memory.words import stems
from agent.models.embedder import unpack
from agent.scheduling.requests import TimeChoice

if TYPE_CHECKING:
    from agent.context import Context

TOOL_FOR = {
    "recall": "search_memory",
    "question": "search_memory",
    "recent": "get_recent_messages",
    "picks": "get_past_picks",
    "about me": "get_preferences",
    "inbox": "read_inbox",
    "mail": "read_inbox",
    "more": "show_more",
    "meetings": "find_meetings",
    **dict.fromkeys(["waiting", "promised", "due", "open"], "list_follow_ups"),
    "free": "get_free_time",
    "dining": "find_restaurants",
}
CAN_DO = (
    "I can answer questions from your mail, say what needs you, draft a mail or an invitation, set a reminder, "
    "remember what you tell me, check when you are free, and find a place to eat."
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
    "act": "I can't do that from chat. Try “Write to Dana about the budget”, “Book 30 minutes with Dana on Friday” or "
    "“Remind me on Monday to pay Leo”. Replies, and all approving, are on the Approvals page.",
    "task": f"That {NEEDS_MODEL} Without one, {CAN_DO}",
    "unclear": "I can't act on that from chat, so I have changed nothing. If you were telling me something, "
    "you can ask me about it later.",
    "correction": "I'm not sure what that corrects. Please say the whole sentence again.",
    "statement": "Noted. You can ask me about that later.",
}
HEADINGS = {
    "picks": "This was my last pick:",
    "recent": "Here is what we said:",
    "about me": "Here is what you've taught me:",
}
CLOSEST = "This is the closest that I remember."
NOWHERE = "I found nothing about that in your mail, or in what you have told me."
SURE = 0.5  # below this similarity, a memory is offered as only the closest
AS_GOOD = 0.1  # memories within this of the best are quoted with it
RECENT = 500  # messages that are looked through for news of a change
NEXT_QUESTION = re.compile(r"(?<=\?) (?=[^?]{1,200}\?)")
FOLLOW_UP = re.compile(r"(?:and|or|what about|how about)\b", re.IGNORECASE)
ASKS_IF_BUSY = re.compile(r"\b(?:busy|booked|unavailable)\b", re.IGNORECASE)  # in a mail, these rule a day out
ABOUT_QUESTIONS = re.compile(r"\b(?:ask|question|talk|discuss)", re.IGNORECASE)
ASKS_FOR_A_FACT = re.compile(r"(?:what|which|when|where)\b.{0,40}\b(?:did|was)\b|which\b|who\b", re.IGNORECASE)
COURTESIES = set(stems("hi hello hey good morning evening night thanks ok okay bye steward yes"))
# A question about a day that says no more than this is about the calendar.
ABOUT_A_DAY = set(
    stems("anything happening going got planned plans look like next week today tomorrow morning afternoon evening")
)
ABOUT_A_DAY |= set(stems(" ".join([*calendar.month_name, *calendar.month_abbr, *calendar.day_name])))


class Want(NamedTuple):
    intent: str
    call: Call | str | None  # the call that answers it, or a question in return
    in_mail: Call | None  # a search of the mail for the same thing


def read_message(context: "Context", history: list[AnyMessage]) -> MessageReading:
    if order := read_errand(context, history):  # what a mail is to say is not a fact about the owner
        return MessageReading(request=str(history[-1].text), calls=[order] if isinstance(order, Call) else [])
    facts, request = read_changes(context, history)
    calls = []
    for want in _wants(context, history, request):
        calls += [call for call in (want.call, want.in_mail) if isinstance(call, Call)]
    return MessageReading(facts=facts, request=request, calls=calls)


def answer(turn: Turn) -> Reply:
    if not turn.steps and isinstance(question := read_errand(turn.context, turn.history), str):
        return Reply([question], [])
    lines, used = _acknowledged(turn), []
    for intent, call, in_mail in _wants(turn.context, turn.history, turn.reading.request):
        result, searched = (next((result for made, result in turn.steps if made == it), None) for it in (call, in_mail))
        passages = searched.passages if searched else []
        if isinstance(call, str):
            lines.append(call)
        elif result and TOOL_FOR[intent] == "search_memory":
            text, ids = _recalled_or_quoted(turn, result, searched, about_owner=intent == "recall")
            lines, used = [*lines, text], used + ids
        elif result and result.is_empty and is_sure(passages):
            lines += [result.text, quoted_mail(passages)]
        elif result:
            lines += [HEADINGS[intent]] if result.memories else []
            lines, used = [*lines, result.text], used + [memory.id for memory in result.memories]
        elif (
            intent in ("statement", "unclear")
            and not turn.learned
            and (older := perhaps_replaced(turn.context, turn.text))
        ):
            lines, used = [*lines, ASKS_TO_REPLACE.format(older.text)], [*used, older.id]
        elif intent in SAYS and not (turn.learned and intent in ("statement", "unclear", "hello", "okay")):
            settings = turn.context.settings
            now = turn.context.now().astimezone(settings.zone)
            lines.append(SAYS[intent].format(name=settings.owner_name.partition(" ")[0], now=now))
    text = "\n".join(dict.fromkeys(lines)) or "Thanks. That fits what I already know."
    return Reply(text.splitlines(keepends=True), list(dict.fromkeys(used)))


def _wants(context: "Context", history: list[AnyMessage], text: str) -> list[Want]:
    """What each question in the message asks for, with the tool calls that would answer it."""
    after_cards = "recommendation" in previous_details(history)
    earlier = [str(message.text) for message in history[:-1] if message.type == "human"]
    wants: list[Want] = []
    for request in filter(None, NEXT_QUESTION.split(text, maxsplit=2)):
        intent, query = _intent(context, request, earlier)
        is_open = intent in ("question", "recall", "statement", "unclear", "okay")
        if after_cards and is_open and follows_up(request, on_screen(history).places):
            intent = "dining"
        call = _call(context, intent, query, request) if intent in TOOL_FOR else None
        may_be_in_mail = intent in ("question", "recall", "meetings") and context.archive.has_mail
        wants.append(
            Want(intent, call, Call(tool="search_mail", query=mail_query(request)) if may_be_in_mail else None)
        )
        earlier.append(request)
    return wants


def _intent(context: "Context", request: str, earlier: list[str]) -> tuple[str, str]:
    if MEANT.fullmatch(request):
        return "correction", ""
    intent, query = read_intent(request, earlier, context.embed)
    if intent == "dining" and _is_about_a_mail(context, request):
        return "question", ""
    could_be_a_day = FOLLOW_UP.match(request) or (intent in ("question", "recall") and not query)
    if could_be_a_day and find_times(request[:1000], context.now(), context.settings.zone).wanted:
        before = next((text for text in reversed(earlier) if not FOLLOW_UP.match(text)), "")
        goes_on = FOLLOW_UP.match(request) and read_intent(before, [], context.embed)[0] == "free"  # "and on Friday?"
        if goes_on or all(word in ABOUT_A_DAY or word[0].isdigit() for word in stems(request)):
            return "free", ""
    return intent, query


def _is_about_a_mail(context: "Context", request: str) -> bool:
    """A question may name a restaurant or a food, and still ask what a mail said."""
    if not (ASKS_FOR_A_FACT.match(request) and context.archive.has_mail):
        return False
    return request.lower().startswith("who") or is_sure(find_passages(context, mail_query(request)))


def _call(context: "Context", intent: str, query: str, request: str) -> Call | str:
    tool, today = TOOL_FOR[intent], context.now().astimezone(context.settings.zone).date()
    if tool == "search_memory":
        return Call(tool=tool, query=query or request, limit=20)  # most of these are sifted out afterwards
    if tool == "list_follow_ups":
        return Call(tool=tool, query=intent)
    if intent == "recent":
        count = re.search(r"\blast ([1-9])\b", request)
        times = [TimeChoice(days=[today - timedelta(1)])] if "yesterday" in request.lower() else []
        return Call(tool=tool, limit=int(count[1]) if count else 2 if " just " in request else 5, times=times)
    if intent != "free" or "next meeting" in request.lower():
        return Call(tool=tool, query=query, limit=1 if intent == "picks" else 5)
    asked = find_times(ASKS_IF_BUSY.sub("free", request), context.now(), context.settings.zone)
    if asked.doubt:
        return f"I'm not sure which time you mean. {asked.doubt}"
    soon = [today, today + timedelta(1)]
    times = [TimeChoice(days=choice.days or soon, hours=choice.hours) for choice in asked.wanted or [TimeChoice()]]
    return Call(tool=tool, times=times, minutes=asked.minutes)


def _recalled_or_quoted(
    turn: Turn, recalled: ToolResult, searched: ToolResult | None, about_owner: bool
) -> tuple[str, list[str]]:
    """Answer from memory or from mail, whichever matches the question well. If both do, quote both."""
    text, ids = _recalled(turn, recalled, about_owner)
    if not searched:
        return text, ids
    remembers, from_mail = bool(ids) and not text.startswith(CLOSEST), quoted_mail(searched.passages)
    if remembers:
        return f"{text}\n{from_mail}" if is_sure(searched.passages) else text, ids
    if is_sure(searched.passages) or not ids:
        return from_mail or NOWHERE + ("" if about_owner else f" A general question {NEEDS_MODEL}"), []
    return text, ids


def _recalled(turn: Turn, result: ToolResult, about_owner: bool) -> tuple[str, list[str]]:
    """The best matches and any later word on the same thing, newest first."""
    found = [kept for memory in result.memories if (kept := _worth_quoting(turn, memory))]
    ranked = sorted(found, key=lambda memory: -memory.closeness)
    if not ranked or (ranked[0].closeness < SURE and not about_owner):
        return NOTHING + ("" if about_owner else f" A general question {NEEDS_MODEL}"), []
    best = [memory for memory in ranked[:3] if memory.closeness >= ranked[0].closeness - AS_GOOD]
    newer = found[: found.index(ranked[0])]
    about = turn.context.embed(ranked[0].text)
    best += [memory for memory in newer if turn.context.embed(memory.text) @ about >= 1.5 * RELATED][:2]
    shown = [memory for memory in found if memory in best]
    shown = [*(it for it in _later_changes(turn, ranked[0]) if it.id not in {m.id for m in shown}), *shown]
    heading = [] if ranked[0].closeness >= SURE else [CLOSEST]
    heading += ["The newest comes first."] * (len(shown) > 1)
    return "\n".join([*filter(None, [" ".join(heading)]), *map(str, shown)]), [memory.id for memory in shown]


def _later_changes(turn: Turn, memory: Memory) -> list[Memory]:
    """Find later messages that may change a memory.

    They need not resemble the question: "I changed jobs" is not like "Where do I work?".
    """
    context = turn.context
    fact, entry = context.preferences.table.get(memory.id), context.conversation.table.get(memory.id)
    since = fact.history[-1].at if fact else entry.timestamp if entry else context.now()
    about = context.embed(memory.text)
    changes = [
        quote(turn, it)
        for it in reversed(context.conversation.recent(RECENT))
        if it.role == "user" and it.timestamp >= since and it.id != memory.id and CHANGE.search(it.content)
        if it.vector and unpack(it.vector) @ about >= RELATED
    ]
    return [kept for change in changes if (kept := _worth_quoting(turn, change))][:1]


def _worth_quoting(turn: Turn, memory: Memory) -> Memory | None:
    """The memory, if it is worth quoting. A greeting, a mere question and a fact that is now a preference are not."""
    entry = turn.context.conversation.table.get(memory.id)
    if not entry or entry.role != "user":
        return memory
    text = without_kept_facts(turn.context, memory.text)
    only_asks = all(map(is_question, sentences(text))) and not ABOUT_QUESTIONS.search(turn.text)
    if only_asks or set(stems(text)) <= COURTESIES or MEANT.fullmatch(text):
        return None
    if text == memory.text:
        return memory
    closeness = float(turn.context.embed(text) @ turn.context.embed(turn.text))
    return memory.model_copy(update={"text": text, "closeness": closeness, "is_outdated": False})


def _acknowledged(turn: Turn) -> list[str]:
    lines = []
    for preference in filter(None, map(turn.context.preferences.table.get, turn.learned)):
        if preference.retired:
            lines.append(f"Understood. I no longer go by “{preference.text}”")
        else:
            replaces = " That replaces what you said before." * any(not it.retired for it in preference.history[-2:-1])
            lines.append(f"I'll remember: “{preference.text}”{replaces}")
        if preference.text.startswith("To "):  # "remember to ..."
            lines.append("If you want it on the Today page, say “Remind me to…”.")
    return lines
