"""What a mail asks of the owner: its questions and requests, its deadline, and what came with it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from agent.engines.builtin.english import sentences
from agent.engines.builtin.replies import cues
from agent.engines.builtin.replies.letter import split_letter
from agent.engines.builtin.replies.names import first_name
from agent.engines.builtin.replies.topics import noun_phrase, topic_of
from agent.engines.builtin.triage.classifier import find_request, load_classifier
from agent.mail.message import Email
from agent.mail.writing.checks import LINKS

Kind = Literal["fact", "review", "task", "meeting", "event"]
MAX_TEXT, MAX_SENTENCE, MAX_ASKS = 4000, 300, 6


class Ask(NamedTuple):
    text: str
    kind: Kind  # a "fact" is anything that only the owner can answer, choices included
    topic: str  # such as "the budget", or empty
    lead_in: str = ""  # the sentence before it, which "Does that work?" is about


class Asks(NamedTuple):
    questions: tuple[Ask, ...]  # requests too
    deadline: str  # such as "by Friday"
    materials: str  # such as "the revised contract"
    reports_problem: bool
    is_urgent: bool
    news: str  # a key of `cues.NEWS`, or empty

    def of(self, *kinds: Kind) -> list[Ask]:
        return [ask for ask in self.questions if ask.kind in kinds]


def find_asks(email: Email) -> Asks:
    files = [file for file in email.attachments if not file.content_type.startswith(("image/", "text/calendar"))]
    text = (email.own_text or email.latest_text)[:MAX_TEXT]  # a forwarded mail's questions were put to someone else
    return _find_asks(email.subject[:MAX_SENTENCE], text, len(files), email.kind == "invitation")


def question_for_owner(email: Email, asks: list[Ask]) -> str | None:
    """What to ask the owner first, if the reply needs a fact or a choice that only the owner has."""
    facts = [f"“{LINKS.sub('(link)', ask.text)}”" for ask in asks if ask.kind == "fact"]
    if not facts:
        return None
    who = first_name(email) or "The sender"
    if len(facts) == 1:
        return f"{who} asks: {facts[0]} What should I answer?"
    numbered = "\n".join(f"{number}. {fact}" for number, fact in enumerate(facts, 1))
    return f"{who} asks:\n{numbered}\nWhat should I answer? Give one answer on each line."


def core_question(sentence: str) -> str:
    """The question without a lead-in such as "Also,"."""
    found = cues.QUESTION_START.search(sentence)
    return (found[1] if found else sentence).rstrip("?!. ")


@lru_cache(maxsize=64)  # the composer and each check ask about the same mail
def _find_asks(subject: str, text: str, files: int, is_invitation: bool) -> Asks:
    said = [sentence[:MAX_SENTENCE] for sentence in sentences(split_letter(text).body)] or [subject]
    whole = " ".join([subject, *said])
    event, materials = cues.EVENT.search(whole), _materials(said, files)
    asks: list[Ask] = []
    for lead_in, sentence in pairwise(["", *said]):
        if not (asks and cues.FOLLOWS_UP.match(sentence)):  # "Would that be OK?" is still the same request
            found = _asks_in(sentence, event[0].lower() if event else "", bool(materials))
            asks += [ask._replace(lead_in=lead_in) for ask in found]
    if not asks and (request := find_request(load_classifier().asking, said)).chance >= 0.5:
        asks = [] if cues.COURTESY.search(request.sentence) else [_unmarked_ask(request.sentence)]
    if is_invitation:
        asks = [Ask(subject, "event", "")]
    is_problem = bool(cues.PROBLEM.search(whole)) and not (
        materials and any(a.kind == "review" and a.topic for a in asks)
    )
    if is_problem:
        asks = [ask._replace(kind="task", topic="") if _is_call_for_help(ask) else ask for ask in asks]
        is_problem = not asks or any(ask.kind == "task" and not ask.topic for ask in asks)
    # One meeting or event is often asked for in several sentences.
    distinct = {ask.kind if ask.kind in ("meeting", "event") else ask.text: ask for ask in asks}
    is_urgent = bool(cues.URGENT.search(" ".join([subject, *(ask.text for ask in asks if ask.kind != "meeting")])))
    news = next((kind for kind, cue in cues.NEWS.items() if cue.search(whole)), "")
    return Asks(tuple(distinct.values())[:MAX_ASKS], _deadline(said, asks), materials, is_problem, is_urgent, news)


def _asks_in(sentence: str, event: str, has_materials: bool) -> list[Ask]:
    request, is_question = cues.REQUEST.search(sentence), sentence.rstrip('!"”) ').endswith("?")
    if event and (cues.INVITED.search(sentence) or ((request or is_question) and cues.ATTEND.search(sentence))):
        return [Ask(sentence, "event", f"the {event}")]
    if not (request or is_question) or cues.COURTESY.search(sentence):
        return []
    wanted = sentence[request.end() :] if request else ""
    if review := cues.REVIEW.match(wanted):
        second = cues.SECOND_REQUEST.search(wanted)
        also = topic_of(second[1]) if second and not cues.REVIEW.match(second[1]) else ""
        first = Ask(sentence, "review", noun_phrase(wanted[review.end() :]))
        return [first, Ask(second[1], "task", also)] if second and also else [first]
    if cues.MEETING.search(sentence) and not cues.WHERE_TO_MEET.search(sentence):
        return [Ask(sentence, "meeting", "")]
    if cues.OPINION.search(sentence) and has_materials:
        return [Ask(sentence, "review", "")]
    question = core_question(sentence)
    is_for_owner = re.match(r"wh\w+|how", question, re.I) or cues.TELL.match(wanted) or cues.FAVOUR.match(wanted)
    return [Ask(sentence, "task" if wanted and not is_for_owner else "fact", topic_of(wanted or question))]


def _unmarked_ask(sentence: str) -> Ask:
    """A request with no "please" or question mark, which triage's fitted model found: "Send me a short bio"."""
    if cues.MEETING.search(sentence):
        return Ask(sentence, "meeting", "")
    if cues.WANTS_A_VIEW.search(sentence):
        return Ask(sentence, "review", "")
    return Ask(sentence, "fact" if cues.WANTS_AN_ANSWER.search(sentence) else "task", "")


def _is_call_for_help(ask: Ask) -> bool:
    is_open = ask.kind in ("task", "fact") or (ask.kind == "review" and not ask.topic)
    return is_open and bool(cues.INVESTIGATE.search(ask.text))


def _deadline(said: list[str], asks: list[Ask]) -> str:
    """One in a request counts first. Elsewhere it must be a need: "we ship by Friday" sets the owner no deadline."""
    requests = [ask.text for ask in asks if ask.kind != "meeting"]
    if asks and not requests:
        return ""  # "before Friday" is then when to meet
    meetings = {ask.text for ask in asks if ask.kind == "meeting"}
    for sentence in [*requests, *(s for s in said if s not in meetings and cues.NEED.search(s))]:
        if found := cues.DEADLINE.search(sentence):
            return f"{'before' if found['lead'].lower().startswith(('before', 'ahead')) else 'by'} {found['when']}"
    return ""


def _materials(said: list[str], files: int) -> str:
    found = [match for sentence in said for match in cues.SENT_ALONG.finditer(sentence)]
    named = (noun_phrase(match["after"] or match["before"] or match["subject"]) for match in found)
    return next(filter(None, named), ("", "the attachment", "the attachments")[min(files, 2)])
