"""A typed rule as the sentence that the owner, and a prompt, will read."""

from collections.abc import Iterable

from agent.memory.preferences import Preference, Proposal
from agent.memory.rules import OWN_NAME, MeetingHabits, Rule, Topic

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
}


def topic_of(rule: Rule) -> Topic:
    return "calendar" if rule.name in MeetingHabits.model_fields else "response"


def proposals_for(rules: Iterable[Rule], known: list[Preference], scope: str = "") -> list[Proposal]:
    """A rule for this sender alone would hide a general one, so where there is such a rule, it is the one corrected."""

    def narrowest(rule: Rule) -> str:
        return max((it.scope for it in known if it.rule and it.rule.subject == rule.subject), key=len, default="")

    return [proposal_for(rule, scope or narrowest(rule)) for rule in rules]


def proposal_for(rule: Rule, scope: str = "") -> Proposal:
    sentence = SENTENCES.get((rule.name, rule.value)) or SENTENCES[rule.name]
    text = sentence.format(rule.value.replace(",\n", ", ").replace("\n", " / ").rstrip(",."))
    return Proposal(topic=topic_of(rule), text=f"With {scope}: {text}" if scope else text, scope=scope, rule=rule)
