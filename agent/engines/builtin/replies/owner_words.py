"""The owner's shorthand ("tell her it's fine", "ask him for the slides") as sentences to the sender."""

import re

from agent.engines.builtin.english import sentences
from agent.engines.builtin.replies.asks import Ask, core_question
from agent.engines.builtin.replies.letter import as_sentence
from agent.engines.builtin.replies.mentions import WEEKDAY
from agent.engines.builtin.replies.patterns import verbose
from agent.engines.builtin.replies.short_answers import statement, yes_or_no
from agent.engines.builtin.replies.topics import AUXILIARY

THEM = r"(?:him|her|them|the\ sender|(?-i:[A-Z])\w+)"
LEAD_IN = r"(?:(?:please|just|also|and|then|but|can\ you|could\ you),?\ )*"
THAT = r"[:,]?\ (?:that\ (?!is\b|was\b|works\b|sounds\b))?(.*)"
# An order to the assistant, and what the sender reads in its place.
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
        (rf"tell\ {THEM}\ to\ ((?:enjoy|have\ a|get\ well|feel\ better|take\ care).*)", "{}"),
        (rf"(?:tell|remind)\ {THEM}\ to\ (.*)", "Please {}"),
        (rf"ask\ (?:{THEM}\ )?to\ (.*)", "Could you {}?"),
        (rf"ask\ (?:{THEM}\ )?for\ (.*)", "Could you send me {}?"),
        (rf"ask\ (?:{THEM}\ )?about\ (.*)", "Could you tell me more about {}?"),
        (rf"ask\ (?:{THEM}\ )?((?:if|whether|wh\w+|how)\ .*)", "Could you let me know {}?"),
        (rf"(?:tell|remind)\ (?:{THEM}|[a-z]+(?=\ (?:that|i|we|it)\b)){THAT}", "{}"),
        (rf"(?:say|let\ \w+\ know|add\ an?\ \w+\ (?:saying|to\ say)){THAT}", "{}"),
        (rf"(?:mention|add|explain|note|write|confirm)(?=\ (?:that|i|we)\b|:){THAT}", "{}"),
        (rf"(?:reply|respond|answer|write\ back)(?:\ (?:with|saying)|(?=\ that\b|:|\ yes|\ no\b)){THAT}", "{}"),
    ]
]
NEXT_ORDER = verbose(
    r"""(?:,|,?\ and|,?\ but|,\ then)\ (?=(?:also\ )?
    (?:tell|ask|say|apologi[sz]e|(?:thank|wish)\ (?:him|her|them)|let\ \w+\ know)\b)"""
)
MANNERS = dict.fromkeys(("short", "brief"), ("length", "short")) | {"formal": ("tone", "formal")}
MANNERS |= dict.fromkeys(("casual", "informal", "friendly"), ("tone", "casual"))
MANNER = verbose(
    rf"(?:,?\ (?:and|but)\ |,\ )?\b(?:keep|make)\ (?:it|the\ reply)\ ({'|'.join(MANNERS)})\b(?:,?\ and\b|[,.])?"
)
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
CLAUSE_START = r"(?:^|(?<=yes,\ )|(?<=\bno,\ )|(?<=sure,\ )|(?<=course,\ )|(?<=sorry,\ )|(?<=idea,\ ))"
SUBJECT = rf"(?:I|you|we|they|it|s?he|the|that|this|{AUXILIARY}|be|work|happen)\b"
MENDS = [
    (re.compile(r"(?<![\w./@'-])[a-z]+(?![\w/@-]|\.\w)"), lambda word: SPELLING.get(word[0], word[0])),
    (verbose(rf"(?<![\w./@-]){WEEKDAY}"), lambda day: day[0].capitalize()),
    (verbose(r"\b(it)s(?=\ (?:an?|the|in|on|at|not|all|fine|ok|done|ready)\b)"), r"\1's"),
    (verbose(r"^(yes|no)\ (?=(?:I|it|we|that|you|please|the|of\ course)\b)"), r"\1, "),
    # People in a hurry leave themselves out.
    (verbose(rf"{CLAUSE_START}will\ (?!do\b|{SUBJECT})(?=(?-i:[a-z]))(?!\w+s\b|.*\?)"), "I'll "),
    (verbose(rf"{CLAUSE_START}can't,?\ sorry\b"), "sorry, I can't"),
    (verbose(rf"{CLAUSE_START}(can't|won't|didn't|haven't)\ (?!{SUBJECT})"), r"I \1 "),
    (verbose(rf"{CLAUSE_START}((?:happy|glad)\ to)\b(?!\ hear)"), r"I'd be \1"),
    (verbose(r"^((?:still\ )?(?:waiting|working)\ (?:on|for))\b"), r"I'm \1"),
]
YES = verbose(r"(?:y|yes|yep|yeah|yup|sure|correct|of\ course|absolutely)[.!]*")
NO = verbose(r"(?:n|no|nope|nah)[.!]*")
STOCK: dict[str, str] = dict.fromkeys(("ok", "okay", "fine"), "That's fine with me.")
STOCK |= dict.fromkeys(("no idea", "dunno", "don't know"), "I'm afraid I don't know.")
STOCK |= {"approved": "That's approved.", "done": "That's done.", "not sure": "I'm not sure."}
STOCK |= {"not yet": "Not yet, I'm afraid.", "thanks": ""}  # a reply says its own thanks
HAS_VERB = verbose(
    rf"""\b(?:{AUXILIARY}|i|we|you|it|they|he|she|let['’]s|please|thanks?|sorry|works?|sounds|looks)\b
    | n['’]t\b | \b(?:that|there)['’]s
    | ^(?:yes|no|not|sure|go|use|keep|send|try|ask|see|take|leave|ship|book|bring|put|either|both|neither
    |still|waiting|working)\b"""
)


def ordered_sentence(clause: str) -> str | None:
    """What "tell her ..." or "ask him ..." has the reply say. None if the clause is no such order."""
    for pattern, wording in ORDERS:
        if found := pattern.match(clause.strip().rstrip(".?")):
            words = found[1].strip('"“”') if found[1].startswith(('"', "“")) else _to_the_sender(found[1], clause)
            return _tidy(wording.format(words))
    return None


def own_sentences(words: str, ask: Ask | None = None) -> str:
    """The owner's words, made fit to send. With the question that they answer, a fragment becomes a statement."""
    clauses = [clause for sentence in sentences(words.replace("\n", "\n\n")) for clause in NEXT_ORDER.split(sentence)]
    said = [clause if (ordered := ordered_sentence(clause)) is None else ordered for clause in clauses]
    said = [sentence for sentence in said if sentence.strip(" .,;:")]
    if not said:
        return ""
    if ask and ask.kind in ("review", "task") and said[0].lower().strip(".!") in ("ok", "okay"):
        said[0] = "I'll do that"
    return " ".join([_answer(said[0], core_question(ask.text) if ask else ""), *map(_tidy, said[1:])]).strip()


def is_bare(words: str) -> bool:
    """Whether the words need their question to be understood."""
    is_fragment = len(words.split()) <= (9 if re.match(r"an? ", words) else 6) and not HAS_VERB.search(words)
    return bool(YES.fullmatch(words) or NO.fullmatch(words)) or is_fragment


def _answer(words: str, question: str) -> str:
    fragment = words.rstrip(". ")
    if YES.fullmatch(words) or NO.fullmatch(words):
        return yes_or_no(bool(YES.fullmatch(words)), question)
    if fragment.lower() in STOCK:
        return STOCK[fragment.lower()]
    return _tidy(statement(fragment, question) if question and is_bare(words) and words[-1] not in "?!" else words)


def _to_the_sender(words: str, order: str) -> str:
    if SOMEONE_ELSE.search(words):  # "tell her that Sam is away and he will call"
        return words
    for pattern, replacement in TO_THE_SENDER:
        words = pattern.sub(replacement, words)
    if re.search(r"\b(?:ask|tell|thank|wish|let) them\b", order, re.I):
        words = re.sub(r"\btheir\b", "your", re.sub(r"\bthey\b", "you", words))
    return words


def _tidy(words: str) -> str:
    for pattern, mended in MENDS:
        words = pattern.sub(mended, words)
    return as_sentence(words)
