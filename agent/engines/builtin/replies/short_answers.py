"""A bare answer ("yes", "per attempt") made into a statement, with the help of its question."""

import re

from agent.engines.builtin.replies.mentions import CLOCKS, DAYS
from agent.engines.builtin.replies.patterns import verbose
from agent.engines.builtin.replies.topics import AUXILIARY

OTHER_SIDE = {"i": "you", "me": "you", "my": "your", "your": "my", "yours": "mine", "mine": "yours", "you": "me"}
VERB_FORMS = {("I", "are"): "am", ("I", "were"): "was", ("you", "am"): "are", ("you", "was"): "were"}
NEGATIVES = {"am": "am not", "can": "can't", "will": "won't", "shall": "shouldn't", "may": "may not"}
SMALL_WORDS = ("the", "a", "an", "per", "by", "on", "in", "at", "to", "about", "around", "next")

INVERTED = verbose(
    rf"""(?P<wh>(?:wh\w+|how)(?:\ \w+){{0,3}}?\ )?(?P<verb>{AUXILIARY})
    \ (?P<who>i|you|we|it|they|s?he|there)\b\ ?(?:please\ )?(?P<rest>.*)"""
)
# Only a few plain words of a question are said back, so no link, figure or second clause can ride along.
REPEATABLE = verbose(r"(?!.*\b(?:or|and|if|think|any\w*|yet|ever|you)\b)(?:[^\W\d]+(?:[\ '’-]|$)){0,8}")
WHAT_IS = verbose(
    r"""(?:wh\w+(?:\ time)?|how\ (?:much|long))(?:\ (?P<verb>is|are|was)|['’]s)
    \ (?P<what>(?:the|your|our|my)(?:\ [\w'’-]+){1,6})(?<!ing)(?<!ed)"""
)
INDIRECT = verbose(rf"^.*\b(?:know|tell\ \w+)\ (?:if|whether)\ (i|you|we|it|they)\ ({AUXILIARY})\b")
ANY = verbose(r"any\ ((?!thoughts|ideas?|chance|news|updates?)[a-z]+(?:\ [a-z]+)?s)")
ASKS_FOR_A_FIGURE = verbose(r"(?:^|\b(?:know|me|us)\ )(?:when|how\ (?:many|much|long))\b")
WHICH_THING = verbose(rf"(?:which|what)\ (?!time|{AUXILIARY})([a-z]*[a-rt-z])\ (?:{AUXILIARY}|we|you|i)\b")

# The first pattern found in the question gives the wording for yes and for no.
YES_OR_NO = [
    (verbose(question), yes, no)
    for question, yes, no in [
        (r"\bmind\b|\ or\ ", "Yes.", "No."),
        (r"\byou\ (?:please\ )?approve\b", "Yes, I approve.", "No, I'm afraid I can't approve that."),
        (r"\bconfirm\b", "Yes, I can confirm that.", "No, I'm afraid I can't confirm that."),
        (r"\b(?:ok|okay|alright|all\ right)\b|^(?:can|could|may)\ I\b", "Yes, that's fine.", "No, I'm afraid not."),
        (r"^(?:should|shall)\ I\b|^(?:do|would)\ you\ (?:want|like|need)\b", "Yes, please.", "No, thank you."),
        (r"\b(?:know|tell)\b", "Yes.", "No."),
        (r"^(?:is|was)\ (?:the|this|that|your|our)\b", "Yes, it {verb}.", "No, it {verb}n't."),
        (r"^(?:are|were)\ (?:the|these|those|your|our)\b", "Yes, they {verb}.", "No, they {verb}n't."),
    ]
]
# The same for any other fragment, when the question cannot be turned round.
FRAMES = [
    (verbose(question), frame)
    for question, frame in [
        (r"\bwhat\ (?:do\ )?you\ think\b|^(?:any\ )?thoughts\b", "{}"),
        (r"\b(?:prefer|rather)\b", "I'd prefer {}"),
        (r"\bwhat\ (?:do\ )?you\ need\b", "I need {}"),
        (r"^who\b.*\b(?:talk|speak|ask|contact)\b", "That would be {}"),
        (
            rf"^how\ (?:many|much)\b.*\b(?:should|shall)\b|^(?!wh|how|(?:{AUXILIARY})\b)(?:\w+\ ){{1,3}}or\ ",
            "Let's go with {}",
        ),
        (r"^(?!wh(?:en|ere|y)|how).*\byou\ (?:like|want)\b", "I'd like {}"),
        (r"^(?:should|shall)\b.*\ or\ |^(?:which|what)\b.*\b(?:should|shall)\b", "Let's go with {}"),
        (r"^wh\w+\ (?:should|shall)\ I\b", "{}, please"),
        (r"^who\b", "That would be {}"),
        (r"^why\b", "The reason: {}"),
        (r"^(?:is|does|which|what|where)\b|\bknow\ (?:which|what)\b", "It's {}"),
    ]
]


def yes_or_no(agrees: bool, question: str) -> str:
    question = INDIRECT.sub(r"\2 \1", question)
    for pattern, yes, no in YES_OR_NO:
        if pattern.search(question):
            return (yes if agrees else no).format(verb=question.split()[0].lower())
    asked = INVERTED.match(question)
    if not asked or asked["wh"]:
        return "Yes." if agrees else "No, I'm afraid not."
    who, verb = _turned(asked)
    rest = _other_side(asked["rest"]) if REPEATABLE.fullmatch(asked["rest"]) else ""
    verb = NEGATIVES.get(verb, f"{verb}n't") if not agrees else "" if verb == "do" and rest else verb
    return _joined("Yes," if agrees else "No,", who, verb, rest) + "."


def statement(fragment: str, question: str) -> str:
    fragment = _as_in_question(fragment, question)
    if what := WHAT_IS.fullmatch(question):
        return f"{_other_side(what['what'])} {what['verb'] or 'is'} {fragment}"
    asked = INVERTED.match(question)
    frame = next((frame for pattern, frame in FRAMES if pattern.search(question)), "{}")
    if frame in ("{}", "It's {}"):
        if asked and _ends_on_its_answer(asked, fragment):
            who, verb = _turned(asked)
            return _joined(who, "" if verb == "do" else verb, _other_side(asked["rest"]), _placed(fragment, question))
        if (thing := WHICH_THING.match(question)) and thing[1].lower() not in fragment.lower():
            return f"The {thing[1]} is {fragment}"
        if kind := ANY.fullmatch(question):
            return f"{kind[1]}: {fragment}"
        if frame == "{}" and ASKS_FOR_A_FIGURE.search(question):
            return f"That would be {fragment}"
    return frame.format(fragment)


def _ends_on_its_answer(asked: re.Match[str], fragment: str) -> bool:
    """True of "when can you send it", and not of "which report did you send to Sam"."""
    wh = (asked["wh"] or "").lower()
    if not wh or asked["verb"].lower() in ("did", "does") or not REPEATABLE.fullmatch(asked["rest"]):
        return False
    if wh.startswith("where"):
        return fragment.startswith(("in ", "at ", "on ", "to "))
    return wh.startswith(("when", "what time", "how soon", "how long")) or len(asked["rest"].split()) <= 1


def _as_in_question(fragment: str, question: str) -> str:
    """An option that the sender listed keeps the sender's capitals and article."""
    if listed := re.search(rf"\b(?:the )?{re.escape(fragment)}(?!\w)", question, re.I):
        return listed[0]
    return fragment[0].lower() + fragment[1:] if fragment.split()[0].lower() in SMALL_WORDS else fragment


def _placed(fragment: str, question: str) -> str:
    if question.lower().startswith("how long") and not re.search(r"\b(?:take|last)\b", question):
        return fragment if re.match(r"for|until|till", fragment) else f"for {fragment}"
    if DAYS.match(fragment) and not fragment.lower().startswith(("to", "this", "tmr")):
        return f"on {fragment}"
    return f"at {fragment}" if CLOCKS.match(fragment) else fragment


def _turned(asked: re.Match[str]) -> tuple[str, str]:
    """The subject and verb of a question, from the side of the one who answers."""
    who, verb = asked["who"].lower(), asked["verb"].lower()
    is_theirs = who == "we" and asked["rest"].startswith("expect")
    who = "you" if is_theirs else {"you": "I", "i": "you"}.get(who, who)
    return who, VERB_FORMS.get((who, verb), "can" if verb == "could" else verb)


def _other_side(words: str) -> str:
    return re.sub(r"\w+", lambda word: OTHER_SIDE.get(word[0].lower(), word[0]), words)


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))
