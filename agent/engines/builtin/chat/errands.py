"""Orders to write, to book and to remind, and the wording of a new mail."""

import calendar
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from langchain_core.messages import AnyMessage
from pydantic import ValidationError

from agent.chat.turn import Call, previous_details
from agent.engines.builtin.chat.clauses import FILLER, is_question
from agent.engines.builtin.chat.intents import PLEASE
from agent.engines.builtin.english import verbose
from agent.engines.builtin.replies.composer import revised
from agent.engines.builtin.replies.letter import Letter, as_sentence
from agent.engines.builtin.replies.owner_words import ordered_sentence, tidy
from agent.engines.builtin.replies.style import greeting_for, sign_off_for, style_for
from agent.engines.builtin.times.requests import find_times
from agent.mail.case import Case
from agent.mail.tools.write_email import WriteEmail
from agent.mail.writing.checks import ADDRESS

if TYPE_CHECKING:
    from agent.context import Context

DAYS = "|".join([*calendar.day_name, "today", "tomorrow", "next"])
WORD = rf"(?!(?:I|me|us|you|an?|the|about|from|address|ask|tell|say|let|{DAYS})\b)[^\W\d][\w'-]*"
PERSON = rf"(?:{ADDRESS}|(?:my\s|the\s|dr\.?\s)?{WORD}(?:\s(?=(?-i:[^\W\d_a-z])){WORD}){{0,2}})"
WHO = rf"(?P<who>{PERSON}(?:(?:,\s(?=(?-i:[A-Z]))|,?\sand\s){PERSON}){{0,9}})"
A_MAIL = r"an?\s(?:\w+\s)?(?:e-?mail|mail|message|note)"
WRITE = verbose(rf"""{PLEASE}
    (?P<verb>(?:write|e-?mail)\sto | (?:write|send|draft|compose)\s{A_MAIL}\sto | (?:write|send)(?=\s\S+\s{A_MAIL})
      | e-?mail | message | tell | ask )
    \s{WHO} (?:\s{A_MAIL})? [,:]? (?:\s(?P<rest>(?s:.*)))? [.?!]?$
""")
BOOK = verbose(rf"""{PLEASE}(?:book|schedule|arrange|set\sup)\s(?!.{{0,20}}\b(?:table|room|flight|hotel)\b).{{0,80}}?
    \bwith\s{WHO}""")
TOPIC = verbose(
    rf"\s(?:about|to\s(?:discuss|go\sover))\s(?P<topic>.+?)(?=\s(?:on\s|this\s)?(?:{DAYS})\b|\sat\s\d|[.?!]?$)"
)
REMIND = verbose(rf"""{PLEASE}(?:remind\sme|set\sa\sreminder)(?!\s(?:what|who|where|when|which|how|why)\b)
    (?P<when>.{{0,40}}?)\s(?P<link>to|about|that)\s(?P<what>.+?)[.?!]?$""")
LEAD_IN = verbose(r"^(?:and\s|to\s(?=say|ask|tell|thank|let))")
AS_ORDER = {"saying": "say", "asking": "ask", "telling": "tell", "thanking": "thank", "that": "say that"}
ABOUT = verbose(
    r"(?:about|regarding|re:?)\s(?P<topic>.+?)(?:[.?!]?$|(?:[:,]|\sand|\s(?=saying|asking))\s?(?P<more>(?s:.+)))"
)


def read_errand(context: "Context", history: list[AnyMessage]) -> Call | str | None:
    """The call that the last message orders, a question about it, or None if it orders none."""
    text = FILLER.sub("", str(history[-1].text).strip())
    if found := WRITE.match(text):
        verb, rest = found["verb"].lower(), (found["rest"] or "").strip()
        if verb in ("tell", "ask") and not rest:
            return None
        about = f"{verb} them {rest}" if verb in ("tell", "ask") else rest
        return Call(tool="write_email", people=_people(found["who"]), query=about)
    if found := BOOK.match(text):
        topic = TOPIC.search(text[:1000])
        title = topic["topic"][:1].upper() + topic["topic"][1:200] if topic else ""
        call = Call(tool="schedule_meeting", people=_people(found["who"]), query=title)
        return _timed(context, call, TOPIC.sub("", text[:1000]).replace(found["who"], "them"))
    if (found := REMIND.match(text)) and (found["when"] or found["link"].lower() == "to"):
        call = _timed(context, Call(tool="set_reminder", query=found["what"]), found["when"] or found["what"])
        is_unread = isinstance(call, Call) and found["when"] and not call.times
        return "I'm not sure which day you mean. Say it again with a day, such as “on Monday”." if is_unread else call
    return _completed(context, history, text)


def write_mail(case: Case, about: str) -> WriteEmail:
    """The owner's words with a greeting and a sign-off. Nothing is added to what they say."""
    errand, case = case.mail, replace(case, mail=case.mail.addressed)
    if drafts := [step for step in case.steps if step.feedback]:
        return WriteEmail.of(drafts[-1].args | {"content": revised(case, drafts)})
    topic = ABOUT.match(about)
    said = _sentence(topic["more"] or "") if topic else _sentence(about)
    body = f"I'm writing about {topic['topic']}. {said}".strip() if topic else said
    subject = as_sentence(topic["topic"] if topic else " ".join(said.split()[:8])).rstrip(".")
    style, owner = style_for(case), case.context.settings.owner_name
    greeting = greeting_for(case.mail, style) if len(errand.to) == 1 else "Hello,"
    return WriteEmail.new(
        errand, subject or f"A note from {owner}", str(Letter(greeting, body, sign_off_for(owner, style)))
    )


def _sentence(words: str) -> str:
    first, _, rest = LEAD_IN.sub("", words).partition(" ")
    order = f"{AS_ORDER.get(first.lower(), first)} {rest}".strip()
    return ordered_sentence(order) or tidy(words)


def _people(listed: str) -> list[str]:
    return [re.sub(r"(?i)^(?:the|dr\.?) ", "", name) for name in re.split(r",? and |, ", listed)]


def _timed(context: "Context", call: Call, text: str) -> Call | str:
    asked = find_times(text[:1000], context.now(), context.settings.zone)
    if asked.doubt:
        return f"I'm not sure which time you mean. {asked.doubt}"
    given = {"times": asked.wanted, "minutes": asked.minutes or call.minutes, "meal": asked.meal or call.meal}
    return call.model_copy(update=given)


def _completed(context: "Context", history: list[AnyMessage], text: str) -> Call | str | None:
    """If the last answer asked for an address or a time and this message gives it, return the completed call."""
    unfinished = previous_details(history).get("unfinished")
    if not isinstance(unfinished, dict) or is_question(text):
        return None
    try:
        call, place = Call.model_validate(unfinished.get("call")), unfinished.get("person")
    except ValidationError:  # from an imported file that was edited
        return None
    if call.tool not in ("write_email", "schedule_meeting"):
        return None
    if isinstance(place, int):
        is_full_name = text.lower().startswith(f"{''.join(call.people[place : place + 1]).lower()} ")
        named = re.findall(ADDRESS, text)[:1] or [text.rstrip(".")] * is_full_name
        people = [*call.people[:place], *named, *call.people[place + 1 :]]
        return call.model_copy(update={"people": people}) if named else None
    timed = _timed(context, call, text)
    return timed if isinstance(timed, str) or timed.times else None
