"""The sender's own sentences, and the features that tell a request from a courtesy."""

import re
from itertools import pairwise
from math import sqrt

from agent.caches import text_cache
from agent.mail.message import Email
from agent.text import sentences

MAX_CHARACTERS = 2400
MAX_SENTENCE_WORDS = 45
SHORT = 160  # characters

WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\?")
LINK = re.compile(r"https?://\S+")
REPLY_SUBJECT = re.compile(r"(?:\[[^\]]{1,30}\] )?re:", re.I)

# Words that play one part in a request share a feature, so that "could you ring" learns from "would you send".
ROLES = {
    "MODAL": "can could would will won't wouldn't couldn't can't shall should may might",
    "AUX": "do does did is are was were have has don't doesn't didn't isn't aren't haven't hasn't",
    "WH": "what when where which who whom whose why how what's who's where's when's how's",
    "PLEASE": "please pls plz kindly",
    "US": "me us",
    "WE": "i we i'd we'd i'm we're i'll we'll i've we've",
    "NEED": "need needs want wants require requires appreciate await awaiting waiting wondering wonder hoping",
    "TELL": "send tell call ring phone email give advise confirm reply respond answer forward fax resend provide "
    "approve sign review check comment pick choose decide suggest propose explain clarify verify rsvp prepare "
    "arrange schedule book handle print update",
    "TALK": "talk discuss meet chat speak",
    "VIEW": "thoughts comments feedback input opinion view views approval decision advice guidance ok signature",
    "BROWSE": "click visit see note find enjoy join shop subscribe unsubscribe download read learn log disregard",
    "DAY": "monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight noon asap eod",
    "DOUBT": "questions question concerns problems queries hesitate anything further",
}
ROLE_OF = {word: role for role, words in ROLES.items() for word in words.split()}

# Shapes of a sentence, written over roles. Fitting decides how much each counts, and in which direction.
FORMS = {
    name: re.compile(pattern)
    for name, pattern in {
        "any": r"\^",
        "question mark": r"\?$",
        "question word order": r"^\^ (?:\w+ )?(?:AUX|MODAL) (?:you|WE|this|that|it|there|he|she|they|anyone)\b",
        "could you": r"(?:MODAL|AUX) (?:you|u)\b|(?:if|whether) you MODAL",
        "please": r"PLEASE (?!BROWSE|let US know if|AUX not)",
        "please tell": r"PLEASE (?:\w+ )?TELL",
        "imperative": r"^\^ (?:\w+ )?TELL (?:US|it|over|back|the|your)\b",
        "let me know": r"let US know|\blmk\b|back to US",
        "your view": r"your (?:\w+ )?(?:VIEW|TELL|help)|any VIEW|WH (?:AUX )?you think",
        "we need": r"NEED (?:you|your|to know|to hear)\b|NEED (?:if|whether|WH)|grateful (?:if|for)",
        "let us talk": r"(?:let's|(?:WE|you) MODAL|MODAL WE|(?:NEED|like) to) (?:\w+ )?TALK",
        "courtesy": r"\b(?:if|with|any)\b.{0,40}DOUBT|feel free|WE (?:MODAL )?(?:\w+ ){0,3}help",
        "promise": r"^\^ WE MODAL(?! like| NEED| be)|let you know",
        "thanks": r"\bthanks? (?:you )?for\b",
    }.items()
}


def own_words(email: Email) -> str:
    """What the sender wrote, without any forwarded message. Of a long mail, the start and the end."""
    text = LINK.sub("http://link", email.own_text)  # a tracking link can be longer than the mail around it
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS * 2 // 3]}\n\n{text[-MAX_CHARACTERS // 3 :]}"
    return text.strip()


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in sentences(LINK.sub("", text)) if len(sentence) > 2]


def possible_requests(email: Email) -> list[str]:
    """The sender's sentences. Above a text as short as a signature, the subject may be the whole message."""
    found = split_sentences(written := own_words(email))
    is_in_subject = len(written) < SHORT and not REPLY_SUBJECT.match(email.subject) and email.forwarded_at is None
    return [*found, email.subject[:200]] if is_in_subject or not found else found


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


@text_cache(128)  # sorting, skimming and reading a mail each ask
def sentence_features(sentence: str) -> dict[str, float]:
    """The forms that the sentence takes, and its words and pairs of words, both as written and by role."""
    words = ["^", *words_of(sentence)[:MAX_SENTENCE_WORDS], *("?" if sentence.endswith("?") else "")]
    roles = [ROLE_OF.get(word, word) for word in words]
    # Forms count for more than words, or a long request would be outvoted by what it is about.
    grams = {*words, *roles, *map(" ".join, pairwise(words)), *map(" ".join, pairwise(roles))}
    line = " ".join(roles)
    forms = {f"form: {name}": 1.0 for name, form in FORMS.items() if form.search(line)}
    return dict.fromkeys(grams, 1.5 / sqrt(len(grams))) | forms
