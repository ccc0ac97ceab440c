"""Whether a mail is like one on which the owner corrected the class."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from agent.engines.builtin.triage.classifier import Linear, load_classifier
from agent.engines.builtin.triage.kinds import KINDS
from agent.mail.message import Mail
from agent.memory.preferences import Preference
from agent.models.embedder import Vector, unpack

# The likeness at which mail follows a correction. `python -m training.fit` prints what each lets through.
LIKE_FROM_SENDER = 0.15
LIKE_FROM_OTHERS = 0.41
BROAD_KINDS = {"question": 0.7}  # a question can be about anything, so being one counts for less


def similar_mails(preference: Preference, mails: Iterable[Mail]) -> list[Mail]:
    return [mail for mail in mails if _moves(preference, mail)]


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


def _moves(preference: Preference, mail: Mail) -> bool:
    if not preference.example or not mail.vector:
        return False
    return follows(preference, mail.sender, _stored_profile(mail.vector), mail.classification == "respond")


@lru_cache(maxsize=4096)
def _stored_profile(packed: str) -> Vector:
    return profile(unpack(packed))
