"""A correction is a preference that keeps the mail it was made on, and moves mail that is like it."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from agent.engines.builtin.triage.classifier import Linear, load_classifier
from agent.engines.builtin.triage.kinds import KINDS
from agent.engines.builtin.triage.reasons import describe
from agent.mail.message import Mail
from agent.mail.triage.verdict import excerpt
from agent.memory.preferences import Preference, Preferences, Proposal
from agent.memory.rules import Classification, Rule
from agent.models.embedder import Vector, unpack

# The likeness at which mail follows a correction. `python -m training.fit` prints what each lets through.
LIKE_FROM_SENDER = 0.15
LIKE_FROM_OTHERS = 0.41
BROAD_KINDS = {"question": 0.7}  # a question can be about anything, so being one counts for less
WORDING = {"respond": "Draft a reply to", "notify": "Tell me about", "ignore": "Ignore"}


def correction(mail: Mail, classification: Classification, preferences: Preferences | None = None) -> Proposal:
    """With `preferences`, it takes the place of the sender's latest correction on like mail."""
    held = oldest_first(preferences.current("triage")) if preferences else []
    earlier = [p for p in held if p.scope == mail.sender and _moves(p, mail)]
    subject = excerpt(mail.subject or mail.new_text, 80)
    description = describe(load_classifier().read(mail, unpack(mail.vector), "", ""))
    kind = f" ({description})" if description else ""
    return Proposal(
        topic="triage",
        text=f"{WORDING[classification]} mail like {subject} from {mail.sender_name[:80]}{kind}.",
        scope=mail.sender,
        rule=Rule(name="classification", value=classification),
        example=mail.vector,
        replaces=earlier[-1].id if earlier else "",
    )


def similar_mails(preference: Preference, mails: Iterable[Mail]) -> list[Mail]:
    """The mail already sorted that this correction would move."""
    if not preference.rule or preference.retired:
        return []
    return [m for m in mails if m.classification not in (None, preference.rule.value) and _moves(preference, m)]


def follows(preference: Preference, sender: str, mail_profile: Vector, needs_answer: bool) -> bool:
    """Whether a mail is like enough to follow. Burying one that needs an answer takes more."""
    is_same_sender = bool(sender) and preference.scope == sender
    buries = needs_answer and preference.rule is not None and preference.rule.value == "ignore"
    if buries and not is_same_sender:
        return False
    enough = LIKE_FROM_SENDER if is_same_sender and not buries else LIKE_FROM_OTHERS
    return float(_stored_profile(preference.example) @ mail_profile) >= enough


def profile(vector: Vector, topics: Linear | None = None) -> Vector:
    """A vector that is half wording and half kind of mail. The dot product of two is their likeness.

    Two newsletters share few words, and a question shares many with a status update on the same project.
    """
    chances = (topics or load_classifier().topics).chances({}, vector)
    kinds = chances / np.linalg.norm(chances) * [BROAD_KINDS.get(name, 1) for name in KINDS]
    return (np.concatenate([vector, kinds]) / np.sqrt(2)).astype(np.float32)


def oldest_first(preferences: Iterable[Preference]) -> list[Preference]:
    return sorted(preferences, key=lambda p: p.history[-1].at.timestamp() if p.history else 0)


def _moves(preference: Preference, mail: Mail) -> bool:
    if not preference.example or not mail.vector:
        return False
    return follows(preference, mail.sender, _stored_profile(mail.vector), mail.classification == "respond")


@lru_cache(maxsize=4096)
def _stored_profile(packed: str) -> Vector:
    return profile(unpack(packed))
