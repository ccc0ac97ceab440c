"""Turns a structured rule into the sentence that the Memory page and the prompts show."""

from collections.abc import Iterable

from agent.mail.learning.scope import with_scope
from agent.memory.preferences import Preference, Proposal
from agent.memory.rules import OWN_NAME, MeetingHabits, ReplyKind, Rule, Topic

# By the rule's name and value, or else by its name.
SENTENCES = {
    ("greeting", ""): "Start replies without a greeting.",
    "greeting": "Open replies with “{}”.",
    ("sign_off", ""): "End replies without a sign-off.",
    ("sign_off", OWN_NAME): "Sign off with my first name alone.",
    "sign_off": "Sign off with “{}”.",
    ("length", "short"): "Keep replies short.",
    ("length", "normal"): "Write replies of ordinary length.",
    ("length", "long"): "Write fuller replies.",
    "tone": "Write in a {} tone.",
    "add_phrase": "Say “{}” in replies.",
    "avoid_phrase": "Do not say “{}” in replies.",
    "minutes": "Keep meetings to {} minutes.",
    "earliest": "Start meetings at {} or later.",
    "latest": "End meetings by {}.",
    "avoid_day": "Keep {}s free of meetings.",
    "title": "Title invitations “{}”.",
    "title_words": "Keep the titles of invitations to {} words.",
}
REPLY_KINDS: dict[ReplyKind, str] = {
    "confirmation": "that confirm a meeting",
    "arrangement": "that look for a time to meet",
    "answer": "that answer a question or a request",
    "note": "to mail that asks for nothing",
}


def topic_of(rule: Rule) -> Topic:
    return "calendar" if rule.name in MeetingHabits.model_fields else "response"


def proposals_for(rules: Iterable[Rule], known: list[Preference], scope: str = "") -> list[Proposal]:
    """Turn rules into proposals.

    If this sender has their own meeting habit on the same subject, that one is replaced, since it would override a
    general one.
    """
    habits = [it for it in known if it.topic == "calendar"]

    def narrowest(rule: Rule) -> str:
        return max((it.scope for it in habits if it.rule and it.rule.subject == rule.subject), key=len, default="")

    return [proposal_for(rule, scope or narrowest(rule)) for rule in rules]


def proposal_for(rule: Rule, scope: str = "") -> Proposal:
    sentence = SENTENCES.get((rule.name, rule.value)) or SENTENCES[rule.name]
    text = sentence.format(rule.value.replace(",\n", ", ").replace("\n", " / ").rstrip(",."))
    text = f"{text.removesuffix('.')} {REPLY_KINDS[rule.only_in]}." if rule.only_in else text
    return with_scope(Proposal(topic=topic_of(rule), text=text, rule=rule), scope)
