"""The built-in engine's replies, composed from what the mail asks and what the owner answers."""

import re

from agent.engines.builtin.replies.arranging import besides_the_meeting
from agent.engines.builtin.replies.asks import Ask, Asks, find_asks
from agent.engines.builtin.replies.brief import Brief, Meeting
from agent.engines.builtin.replies.letter import Letter, split_letter
from agent.engines.builtin.replies.names import first_name
from agent.engines.builtin.replies.owner_words import MANNER, MANNERS
from agent.engines.builtin.replies.pairing import Reply, owner_replies
from agent.engines.builtin.replies.phrasebook import say
from agent.engines.builtin.replies.style import greeting_for, sign_off_for, with_phrases
from agent.engines.builtin.replies.timing import deadline_of, length_words, moment_words
from agent.engines.builtin.replies.topics import occasion_of, plain_title, purpose_of
from agent.mail.message import Email
from agent.mail.writing.checks import LINKS

MEALS = ("breakfast", "coffee", "lunch", "dinner")
ONLINE = re.compile(r"(?:zoom|(?:microsoft )?teams|(?:google )?meet|skype|webex|slack)\b", re.I)
INDOORS = re.compile(r"\b(?:room|boardroom|lobby|library|kitchen)\b", re.I)


def compose_reply(brief: Brief) -> str:
    brief = _in_the_senders_manner(_as_the_owner_asked(brief))
    asks, replies = find_asks(brief.email), owner_replies(brief)
    answered = [ask for reply in replies for ask in reply.answers]
    has_times = bool(brief.booked or brief.offers)
    waiting = [ask for ask in besides_the_meeting(brief) if ask not in answered]

    is_long = brief.style.length == "long"
    opening = [say(brief.style, "opening") if is_long else "", _thanks(brief, asks, replies)]
    answers = [_with_topic(reply) for reply in replies]
    promises = _promises(brief, asks, waiting, has_spoken=bool(replies) or has_times)
    if has_times:
        first, *more = _confirmation(brief, brief.booked) if brief.booked else _offers(brief)
        start = [[*opening, *answers], first] if answers and more else [[*opening, *first, *answers]]
        paragraphs = [*start, *more, promises]
    else:
        paragraphs = [[*opening, *answers], promises] if len(answers) > 1 else [[*opening, *answers, *promises]]
    if brief.booked and not (answers or promises):
        paragraphs[0].append(say(brief.style, "if plans change"))
    paragraphs.append([say(brief.style, "closing") if is_long else ""])
    body = "\n\n".join(filter(None, (" ".join(filter(None, paragraph)) for paragraph in paragraphs)))
    return str(Letter(greeting_for(brief), with_phrases(body, brief), sign_off_for(brief)))


def meeting_title(email: Email, template: str | None = None) -> str:
    """`template` is the owner's title style, which may hold {name} and {subject}."""
    title, name = plain_title(email), first_name(email) or email.sender
    return template.replace("{name}", name).replace("{subject}", title) if template else title


def _as_the_owner_asked(brief: Brief) -> Brief:
    """The answer to a notification may say how to write as well as what: "thank her, and keep it short"."""
    asked = [word for question, words in brief.owner_said if not question for word in MANNER.findall(words)]
    return _restyled(brief, dict(MANNERS[word.lower()] for word in asked)) if asked else brief


def _restyled(brief: Brief, changes: dict[str, str]) -> Brief:
    return brief.model_copy(update={"style": brief.style.model_copy(update=changes)})


def _in_the_senders_manner(brief: Brief) -> Brief:
    """Where the owner has chosen nothing, a formal letter is answered formally and a loving one with love."""
    theirs, style = split_letter(brief.email.latest_text[:4000]), brief.style
    if style.tone != "neutral":
        return brief
    if re.search(r"\blove\b|\bx+$", theirs.sign_off, re.I):
        chosen = {name: getattr(style, name) for name in ("greeting", "sign_off") if getattr(style, name) is not None}
        manner = {"tone": "casual", "greeting": "Hi {name},", "sign_off": "Love,", **chosen}
    else:
        manner = {"tone": "formal"} if theirs.greeting.startswith("Dear") else {}
    return _restyled(brief, manner)


def _thanks(brief: Brief, asks: Asks, replies: list[Reply]) -> str:
    if asks.news and not asks.reports_problem:
        is_said = any(re.search(r"^(?:I'm )?(?:so )?sorry|congrat", reply.text, re.I) for reply in replies)
        return "" if is_said else say(brief.style, asks.news)
    if any(re.search(r"\bthank", reply.text, re.I) for reply in replies):
        return ""
    if asks.materials and brief.style.length == "short" and asks.of("review") and not replies:
        return ""  # the promise to review it names it
    if asks.materials:
        return say(brief.style, "thanks for materials", what=asks.materials)
    if (events := asks.of("event")) and not (brief.booked or brief.offers):
        return say(brief.style, "thanks for invitation", to=f" to {events[0].topic}" if events[0].topic else "")
    if asks.reports_problem and not replies:
        return say(brief.style, "thanks for report")
    is_news = not (asks.questions or brief.booked or brief.offers)
    return say(brief.style, "thanks for news" if is_news else "thanks")


def _with_topic(reply: Reply) -> str:
    topic = reply.answers[0].topic if reply.needs_topic and reply.answers else ""
    if not topic or topic.lower() in reply.text.lower():
        return reply.text
    starts_with_i = re.match(r"I\b", reply.text)
    return f"As for {topic}: {reply.text if starts_with_i else reply.text[0].lower() + reply.text[1:]}"


def _promises(brief: Brief, asks: Asks, waiting: list[Ask], has_spoken: bool) -> list[str]:
    """Say when each open matter will be answered. Nothing is agreed to but looking and replying."""
    style, deadline = brief.style, deadline_of(brief)
    is_problem = asks.reports_problem and (not has_spoken or any(a.kind == "task" and not a.topic for a in waiting))
    when = "later today" if asks.is_urgent else "by tomorrow" if is_problem else "in the next couple of days"
    if deadline:
        when = "as soon as I can" if deadline.has_passed else deadline.words
    kinds = {ask.kind for ask in waiting}
    reviews = [ask.topic for ask in waiting if ask.kind == "review"]
    others = [ask for ask in waiting if ask.kind == "fact" or (ask.kind == "task" and (ask.topic or not is_problem))]

    said = [say(style, "problem", when=when)] if is_problem else []
    if reviews:
        named = _listed(reviews) if any(reviews) else asks.materials or "it"
        is_same = asks.materials and named.split()[-1] == asks.materials.split()[-1] and " and " not in named
        what = _pronoun(named) if is_same and style.length != "short" else named
        said.append(say(style, "review", what=what, when=when))
    if "event" in kinds or "meeting" in kinds:
        said.append(say(style, "event" if "event" in kinds else "no time yet", when=when))
    if others:
        what = _matters(others, is_rest=bool(said) or has_spoken)
        key = "follow up too" if said else "look into" if what == "this" else "follow up"
        is_named = what == asks.materials and not (said or has_spoken) and style.length != "short"
        said.append(say(style, key, what=_pronoun(what) if is_named else what, when=when))
    if deadline and deadline.has_passed and said:
        return [say(style, "late"), *said]
    if deadline and not said and not deadline.has_passed and not brief.owner_said and not brief.also_say:
        return [say(style, "deadline", when=when)]
    return said


def _pronoun(things: str) -> str:
    return "them" if re.search(r"[^su]s$", things) else "it"


def _matters(asks: list[Ask], is_rest: bool) -> str:
    topics = [ask.topic for ask in asks]
    if all(topics) and len(set(topics)) <= 3:
        return _listed(topics)
    noun = "question" if all(ask.kind == "fact" for ask in asks) else "request" if len(asks) == 1 else "point"
    if len(asks) == 1:
        return f"your other {noun}" if is_rest else "this"
    return f"your other {noun}s" if is_rest else f"{'both' if len(asks) == 2 else 'all'} your {noun}s"


def _listed(topics: list[str]) -> str:
    *first, last = dict.fromkeys(filter(None, topics))
    return f"{', '.join(first)} and {last}" if first else last


def _confirmation(brief: Brief, meeting: Meeting) -> list[list[str]]:
    style, purpose, occasion = brief.style, purpose_of(brief.email), occasion_of(brief.email)
    when, has_link = moment_words(meeting.start, brief), bool(LINKS.search(meeting.location))
    blanks = {"length": length_words(meeting.minutes), "place": "" if has_link else _place(meeting.location)}
    if purpose:
        invitation = say(style, "invitation with purpose", what=purpose, **blanks)
    elif occasion in MEALS or meeting.title.lower().startswith(f"{occasion} with") or not meeting.title:
        invitation = say(style, "invitation", what=occasion if occasion in MEALS else f"our {occasion}", **blanks)
    else:
        invitation = say(style, "invitation", what=f"“{meeting.title}”", **blanks)
    return [[say(style, "booked", when=when), invitation, say(style, "link") if has_link else ""]]


def _offers(brief: Brief) -> list[list[str]]:
    style, purpose, occasion = brief.style, purpose_of(brief.email), occasion_of(brief.email)
    length, times = length_words(brief.offer_minutes), [moment_words(offer, brief) for offer in brief.offers]
    what = f"meet for {occasion}" if occasion in MEALS else f"talk about {purpose}" if purpose else "find a time"
    lead = say(style, brief.named_time) if brief.named_time else say(style, "glad to meet", what=what)
    if len(times) == 1:
        return [[lead, say(style, "offer", length=length, when=times[0])]]
    return [
        [lead, say(style, "offers", length=length)],
        ["\n".join(f"- {time}" for time in times)],
        [say(style, "pick")],
    ]


def _place(location: str) -> str:
    location = " ".join(location.split())
    if location.lower() in ("phone", "video call", "online"):
        return " online" if location.lower() == "online" else f" by {location.lower()}"
    preposition = "on" if ONLINE.match(location) else "in" if INDOORS.search(location) else "at"
    return f" {preposition} {location}" if location else ""
