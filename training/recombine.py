"""More examples, made from the written ones, to teach what short tidy mails cannot."""

import random
import re
from collections.abc import Iterator, Sequence

from agent.engines.builtin.triage.kinds import COSTLY_TO_MISS
from training.examples import BETWEEN_PEOPLE, Example, read_sentences

FOOTERS = (
    "\n\nRead more: https://a.example/1 https://a.example/2 https://a.example/3 https://a.example/4",
    "\n\nYou are subscribed to this list. To unsubscribe, follow https://a.example/leave",
    "",
)
LINKED_SIGNATURE = (
    "\n\nWebsite (https://a.example) | Map (https://a.example/1) | Profile (https://a.example/2)"
    " | Photos (https://a.example/3)"
)
OPENINGS = (
    "I hope this email finds you well.",
    "I hope you're having a great week!",
    "Hope all is well.",
    "Good morning.",
    "",
)
CLOSINGS = (
    "If you have any questions, please don't hesitate to reach out.\n\nBest regards,\nJordan Lee",
    "Thank you for your time and attention.\n\nSincerely,\nDana Cruz\nOperations Manager",
    "Please let me know if you have any questions or concerns.\n\nKind regards,\nRobin",
    "Thank you, and have a wonderful day!\n\nWarm regards,\nThe Team",
    "Feel free to contact us if you need anything else.\n\nThanks,\nCasey",
)
GREETING = re.compile(r"(?:Hi|Hello|Hey|Dear) \w+[,:]\s+")


def recombine(examples: Sequence[Example]) -> Iterator[Example]:
    sentences = read_sentences()
    requests = [sentence for sentence, asks in sentences if asks]
    remarks = [sentence for sentence, asks in sentences if not asks and not sentence.endswith("?")]
    rhetorical = [sentence for sentence, asks in sentences if not asks and sentence.endswith("?")]
    for example in examples:
        dice, text = random.Random(example.email.text), example.email.text
        peers = [other.email.text for other in examples if other.kind == example.kind]
        if (
            example.kind not in ("copied", "discussion", "forward")
            and not example.email.headers
            and dice.random() < 0.4
        ):
            # Any kind of mail can come wrapped in courtesies, so they must count for nothing.
            greeting = f"{dice.choice(('Hi', 'Dear', 'Hello'))} {example.owner_name},"
            body = GREETING.sub("", text, count=1)
            yield _with(example, f"{greeting}\n\n{dice.choice(OPENINGS)} {body}\n\n{dice.choice(CLOSINGS)}")
        if example.label != "ignore" and dice.random() < 0.15:
            # The signature of an HTML mail can hold as many links as a newsletter.
            yield _with(example, text + LINKED_SIGNATURE)
        if example.kind in COSTLY_TO_MISS and dice.random() < 0.5:
            # Firms send bills and warnings with the footer of their marketing.
            yield _with(example, text + "".join(FOOTERS))
        if example.kind in BETWEEN_PEOPLE:
            # The same news with and without a request shows that the request decides, whatever the topic.
            first, gap, rest = text.partition("\n\n-" if example.kind == "forward" else "\n\nBest")
            if not text.startswith("-") and len(example.email.to) < 4 and not example.email.headers:
                yield _with(example, f"{first} {dice.choice(requests)}{gap}{rest}", "question")
                yield _with(example, f"{first} {dice.choice(remarks)}{gap}{rest}")
        if example.kind == "forward":
            # A request in the forwarded text is not the sender's.
            yield _with(example, f"{text} {dice.choice(requests)}")
        if example.kind in ("newsletter", "marketing", "announcement", "status"):
            yield _with(example, text.replace(". ", f". {dice.choice(rhetorical)} ", 1))
        if example.kind in ("newsletter", "marketing", "discussion"):
            yield _with(example, "\n\n".join([text, *dice.choices(peers, k=10)]) + dice.choice(FOOTERS))
        if example.kind in ("status", "review") and dice.random() < 0.5:
            news = [other.email.text for other in examples if other.kind == "status"]
            yield _with(example, "\n\n".join([text, *dice.choices(news, k=8)]))


def _with(example: Example, text: str, kind: str = "") -> Example:
    email = example.email.model_copy(update={"text": text, "new_text": text})
    return example._replace(email=email, kind=kind or example.kind)
