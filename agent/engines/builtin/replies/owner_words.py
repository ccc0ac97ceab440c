"""The owner's shorthand ("tell her it's fine", "ask him for the slides") as sentences to the sender."""

import calendar
import re

from agent.engines.builtin.english import verbose
from agent.engines.builtin.replies.letter import as_sentence
from agent.settings import WEEKDAYS

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})\b"
THEM = r"(?:him|her|them|the\ sender|(?-i:[A-Z])\w+)"
LEAD_IN = r"(?:(?:please|just|also|and|then|but|can\ you|could\ you),?\ )*"
THAT = r"[:,]?\ (?:that\ (?!is\b|was\b|works\b|sounds\b))?(.*)"
ADD_A_LINE = r"(?:add|include|(?:end|close)\ with)\ an?\ (?:\w+\ )?(?:line|sentence|statement|note|remark|closing)"
# An order to the assistant, and what the sender reads in its place. The first that matches is used.
ORDERS = [
    (verbose(rf"{LEAD_IN}(?:{order})"), wording)
    for order, wording in [
        (r"(?:(?:draft|write|send)\ (?:an?\ )?)?(?:reply|respond|response|answer)(?:\ to\ \w+)?(?:\ please)?()$", ""),
        (rf"(?:thank\ {THEM}|say\ thanks?(?:\ you)?(?:\ to\ {THEM})?)((?:\ for\ .*)?)$", "Thank you{}"),
        (r"(?:apologi[sz]e|say\ sorry)((?:\ for\ .*)?)$", "I'm sorry{}"),
        (rf"congratulate\ {THEM}(.*)", "Congratulations{}"),
        (rf"wish\ {THEM}\ (.*)", "I wish you {}"),
        (r"(?:politely\ )?(?:decline|turn\ \w+\ down)(?:\ \w+){0,3}()$", "I'm afraid I have to decline"),
        (
            r"(?:politely\ )?decline(?:\ \w+){0,2}?(?:[,:]|\ because)\ ((?:I|we)\b.*)",
            "I'm afraid I have to decline, as {}",
        ),
        (r"accept(?:\ it|\ this)?()$", "I'm happy to accept"),
        (r"offer\ (?:(?:him|her|them)\ )?(?!is\b|was\b)(.*)", "I can offer {}"),
        (r"(?:suggest|propose)\ (.*)", "I'd suggest {}"),
        (rf"tell\ {THEM}\ to\ ((?:enjoy|have\ a|get\ well|feel\ better|take\ care).*)", "{}"),
        (rf"(?:tell|remind)\ {THEM}\ to\ (.*)", "Please {}"),
        (rf"ask\ (?:{THEM}\ )?to\ (.*)", "Could you {}?"),
        (rf"ask\ (?:{THEM}\ )?for\ (.*)", "Could you send me {}?"),
        (rf"ask\ (?:{THEM}\ )?about\ (.*)", "Could you tell me more about {}?"),
        (rf"ask\ (?:{THEM}\ )?((?:if|whether|wh\w+|how)\ .*)", "Could you let me know {}?"),
        (rf"(?:{ADD_A_LINE}\ (?:about|on)|mention|say)\ (looking\ forward\b.*)", "I'm {}"),
        (rf"(?:tell|remind)\ (?:{THEM}|[a-z]+(?=\ (?:that|i|we|it)\b)){THAT}", "{}"),
        (rf"(?:say|let\ (?!me|us)\w+\ know|{ADD_A_LINE}\ (?:saying|to\ say|(?=that))){THAT}", "{}"),
        (rf"(?:mention|add|explain|note|write|confirm)(?=\ (?:that|i|we)\b|:){THAT}", "{}"),
        (r"mention\ (.*(?:\b(?:is|are|was|were|has|have|will|can)\b|\b(?:it|there)'s).*)", "{}"),
        (rf"(?:mention|{ADD_A_LINE}\ (?:about|on))\ (.*)", "I also wanted to mention {}"),
        (rf"(?:reply|respond|answer|write\ back)(?:\ (?:with|saying)|(?=\ that\b|:|\ yes|\ no\b)){THAT}", "{}"),
    ]
]
AFTER_AN_OBJECT = r"the|an?|to|on|at|in|by|for|with|and|if|know|back|soon|there|then|next|this|today|tomorrow"
TO_THE_SENDER = [
    (verbose(rf"\b(?:{before})\b"), after)
    for before, after in [
        (r"s?he(?:\ is|['’]s)", "you're"),
        (r"s?he\ has", "you have"),
        (r"s?he\ was", "you were"),
        (r"s?he\ does(n['’]t)?", r"you do\1"),
        (r"s?he\ (need|want|like|think|know|get|prefer|plan|mean|feel|send|come)s", r"you \1"),
        (rf"s?he|him|her(?=\ (?:{AFTER_AN_OBJECT}|{WEEKDAY})\b|\W*$|,)", "you"),
        (r"his|her", "your"),
    ]
]
SOMEONE_ELSE = re.compile(rf"\b(?!{WEEKDAY})[A-Z][a-z]+\b.{{0,80}}\b(?:s?he|him|his|her)\b")
SPELLING = {"i": "I", "im": "I'm", "ive": "I've", "dont": "don't", "cant": "can't", "wont": "won't", "thats": "that's"}
SPELLING |= {"didnt": "didn't", "isnt": "isn't", "pls": "please", "thx": "thanks", "ok": "OK", "u": "you"}
SPELLING |= {word.replace("'", ""): word for word in ("she's", "he's", "you're", "they're", "doesn't", "haven't")}
SPELLING |= {name.lower(): name for name in (*WEEKDAYS, *calendar.month_name[1:]) if name not in ("March", "May")}
LOWER_CASE_WORD = re.compile(r"(?<![\w./@'-])[a-z]+(?![\w/@-]|\.\w)")
MISSING_COMMA = verbose(r"^(yes|no)\ (?=(?:I|it|we|that|you|please|the|but|of\ course)\b)")


def ordered_sentence(clause: str) -> str | None:
    """What "tell her ..." or "ask him ..." has the reply say. None if the clause is no such order."""
    for pattern, wording in ORDERS:
        if found := pattern.match(clause.strip().rstrip(".?")):
            words = found[1].strip('"“”') if found[1].startswith(('"', "“")) else _to_the_sender(found[1], clause)
            return tidy(wording.format(words))
    return None


def tidy(words: str) -> str:
    """The words with capitals and a full stop. Nothing is added to what they say."""
    words = re.sub(r"^ill(?= .)", "I'll", words, flags=re.S)  # elsewhere in a sentence, it may be meant as typed
    words = LOWER_CASE_WORD.sub(lambda word: SPELLING.get(word[0], word[0]), words)
    return as_sentence(MISSING_COMMA.sub(r"\1, ", words))


def _to_the_sender(words: str, order: str) -> str:
    if SOMEONE_ELSE.search(words):  # "tell her that Sam is away and he will call"
        return words
    for pattern, replacement in TO_THE_SENDER:
        words = pattern.sub(replacement, words)
    if re.search(r"\b(?:ask|tell|thank|wish|let) them\b", order, re.I):
        words = re.sub(r"\btheir\b", "your", re.sub(r"\bthey\b", "you", words))
    return words
