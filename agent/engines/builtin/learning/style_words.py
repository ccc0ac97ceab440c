"""The ways that people ask for a style of reply."""

import re

from agent.engines.builtin.english import verbose
from agent.engines.builtin.replies.letter import GOODBYE, HELLO, as_sentence
from agent.memory.rules import OWN_NAME, Rule

LESS = r"""(?:less|too|overly|not|never|(?:don't|do\ not|no\ need\ to|stop)\ (?:be|being|sound|make\ it))
    \ (?:(?:so|as|too|that|be)\ )?"""
LONG = r"(?:long|wordy|verbose|lengthy|detailed|rambling)"
SHORT = r"(?:short|brief|terse|curt|abrupt|blunt|concise|succinct)"
FORMAL = r"(?:formal|stiff|stuffy|corporate|robotic|cold|professional|businesslike)"
CASUAL = r"(?:casual|informal|chatty|familiar|friendly|relaxed|laid-back|conversational)"
DROP = r"""(?:no|without|drop|skip|lose|remove|delete|cut|omit|avoid|leave\ out|take\ out|get\ rid\ of
    |(?:don't|do\ not|never|stop)\ \w+)"""
GREETING, SIGN_OFF = r"(?:greetings?|salutations?)", r"(?:sign-?\ ?offs?|signature|closing)"

# The first row that matches sets a field, so "less formal" is never read as "formal".
SETTINGS = [
    (name, value, verbose(rf"\b(?:{words})\b"))
    for name, value, words in [
        ("length", "normal", r"(?:normal|usual|ordinary|medium|regular)\ length"),
        (
            "length",
            "short",
            rf"{LESS}{LONG}|less\ (?:text|detail|fluff|waffle)|too\ (?:many\ words|much\ (?:text|detail))",
        ),
        ("length", "long", rf"{LESS}{SHORT}"),
        (
            "length",
            "short",
            rf"{SHORT}(?:e?r|en|ly)?|fewer\ words|to\ the\ point|tighten|trim|condense|cut\ (?:it|this)\ down|brevity",
        ),
        (
            "length",
            "short",
            rf"{DROP}\ (?:the\ )?(?:fluff|waffle|pleasantries|filler)|(?:one|two|[12])\ (?:lines?|sentences?)",
        ),
        ("length", "long", r"(?<!no\ )longer|more\ detail(?:s|ed)?|elaborate|fuller|flesh\ (?:it\ )?out|expand"),
        ("avoid_phrase", "!", rf"{DROP}\ (?:the\ |any\ )?exclamations?"),
        ("sign_off", OWN_NAME, r"sign(?:\ \w+){0,2}\ with\ (?:just\ |only\ )?my\ (?:first\ )?name(?=(?:\ only)?\W*$)"),
        ("tone", "neutral", r"neutral"),
        ("tone", "casual", r"like\ a\ (?:robot|machine|bot)|more\ (?:human|natural)"),
        ("tone", "casual", rf"{LESS}{FORMAL}"),
        ("tone", "formal", rf"{LESS}{CASUAL}"),
        (
            "tone",
            "casual",
            rf"{CASUAL}(?:ly)?|friendlier|warm(?:er)?(?!\ regards|\ wishes)|(?:loosen|lighten)\ (?:it\ )?up",
        ),
        ("tone", "formal", r"(?:formal|professional|polite|businesslike|respectful)(?:ly|r)?"),
        ("greeting", "", rf"{DROP}\ (?:the\ |an?\ |any\ )?(?:{SIGN_OFF}\ (?:or|and)\ (?:the\ )?)?{GREETING}"),
        (
            "sign_off",
            "",
            rf"""{DROP}\ (?:the\ |an?\ |any\ |my\ )?(?:{GREETING}\ (?:or|and)\ (?:the\ )?)?{SIGN_OFF}
            |(?:don't|never)\ sign(?:\ off)?\W*$""",
        ),
    ]
]
POLITE = r"(?:(?:please|just|also|and|can\ you|could\ you|I'd\ rather\ you|I\ (?:like|prefer|want)\ to|I)\ )*"
INSTEAD = r"(?:,?\ (?:instead|rather\ than|not|please|in\ replies|at\ the\ end)\b.*)?[.!]?$"
VALUE = r"(?:“(?P<quoted>[^“”]{1,120})”|(?P<bare>[^“”]{1,60}?))"
SIGNS = verbose(
    rf"""{POLITE}(?:(?:(?P<sign>sign)(?:\ (?:it|me|them|(?:my\ )?(?:e?mails|replies)))?(?:\ off)?
    |(?:end|close|finish)(?:\ \w+){{0,2}}?(?=\ with))(?:\ (?:with|as))?
    |(?P<named>(?:my\ |the\ |change\ the\ )?{SIGN_OFF})(?:\ (?:is|should\ be|to))?):?\ (?:just\ )?{VALUE}{INSTEAD}"""
)
GREETS = verbose(
    rf"""{POLITE}(?:(?:start|open|begin|greet)(?:\ \w+){{0,2}}?\ with
    |(?:my\ |the\ |change\ the\ )?{GREETING}(?:\ (?:is|should\ be|to))?):?\ {VALUE}{INSTEAD}"""
)
USES = verbose(rf"{POLITE}(?:use|say|write|prefer)\ {VALUE}(?:\ (?:as|for)\ (?:the|a|my)\ [\w-]+)?{INSTEAD}")
AVOIDS = verbose(
    rf"""{POLITE}(?:(?:don't|do\ not|never|stop|quit)\ (?:ever\ )?(?:say|use|writ|add|start|open|end)(?:e|ing)?
    (?:\ with)?(?:\ that)?
    |{DROP}(?=\ (?:the\ )?(?:phrase\ |word\ |line\ )?“)|avoid\ saying|hate(?=\ “))\ (?:the\ )?
    (?:phrase\ |word\ |line\ )?{VALUE}(?:\ (?:line|bit|part))?{INSTEAD}"""
)
ADDS = verbose(
    rf"""{POLITE}(?:add|include|(?:end|close|finish|start|open)\ with)\ (?:the\ (?:line|phrase)\ )?“
    (?P<quoted>[^“”]{{1,200}})”{INSTEAD}"""
)
IS_GREETING, IS_SIGN_OFF = (
    verbose(rf"(?P<hello>{HELLO})\b(?P<who>[^,!]*)(?P<mark>[,!]?)"),
    verbose(rf"(?P<bye>{GOODBYE})(?:[,.!]|,?\ (?P<who>(?-i:[A-Z])[\w. ]*))?"),
)
PLAIN_HELLO = verbose(r"(?:hi|hey|hello|dear)(?:\ \S+)?")  # "I prefer afternoon meetings" greets nobody
KEEPS_AS_IS = verbose(r"\b(?:don't|do\ not|no\ need\ to)\ (?:make\ it\ (?:any\ )?(?:\w+er|more|less)|shorten)\b")
DESCRIBES = verbose(
    r"""\b(?:my|your|the|an?|any|so|too|more|less|such|something|anything|emojis?|exclamation|bullets?|jargon
    |contractions|sentences|words)\b"""
)
PART_OF_DRAFT = verbose(r"\b(?:subject|title|paragraph|notice|link|deadline|list)\b")
THANKS = ("thanks", "thank you")
LIFTS = verbose(r"(?:you\ can|it's\ (?:fine|ok|okay)\ to)\ (?:say|use)\ “([^“”]+)”")


def read_style(wish: str, is_message: bool, is_invitation: bool) -> list[Rule]:
    """The style rules that a wish states.

    An adjective is not read as style in a message for the sender ("tell her it was too long") or on an invitation.
    """
    if worded := _wording(wish, is_message):
        is_thanks = worded.name == "avoid_phrase" and worded.value.lower() in THANKS
        return [Rule(name="avoid_phrase", value=thanks) for thanks in THANKS] if is_thanks else [worded]
    is_about_meeting = (is_invitation or "meeting" in wish.lower()) and not re.search(r"\b(?:repl|e?mail)", wish, re.I)
    if is_message or is_about_meeting or PART_OF_DRAFT.search(wish) or KEEPS_AS_IS.search(wish):
        return []
    found = {name: value for name, value, pattern in reversed(SETTINGS) if pattern.search(wish)}
    return [Rule(name=name, value=value) for name, value in reversed(found.items())]


def lifted_style(wish: str) -> list[str]:
    return [Rule(name="avoid_phrase", value=phrase).subject for phrase in LIFTS.findall(wish)]


def _wording(wish: str, is_message: bool) -> Rule | None:
    """A rule that gives the very words to use or to avoid."""
    for pattern in (GREETS, SIGNS, USES):
        if not (found := pattern.match(wish)):
            continue
        words = found["quoted"] or found["bare"]
        if pattern is USES and is_message and not re.search(r"instead|rather than|\bnot\b|\bas\b", wish):
            continue  # "say thanks" is a message, and "say cheers instead of best" is a sign-off
        hello = IS_GREETING.fullmatch(words) if pattern is not SIGNS else None
        if hello and (found["quoted"] or pattern is GREETS or PLAIN_HELLO.fullmatch(words)):
            who = hello["who"] if hello["who"].strip().lower() in ("there", "all", "team") else " {name}"
            return Rule(name="greeting", value=f"{hello['hello'].capitalize()}{who}{hello['mark'] or ','}")
        if pattern is not GREETS and (bye := IS_SIGN_OFF.fullmatch(words)):
            closing = bye["bye"][0].upper() + bye["bye"][1:]
            return Rule(name="sign_off", value=f"{closing},\n{bye['who'] or ''}".strip())
        if (
            pattern is SIGNS
            and (found["sign"] or found["named"])
            and (found["quoted"] or re.fullmatch(r"\W*[A-Z][\w. ,]*", words))
        ):
            return Rule(name="sign_off", value=words.replace(", ", ",\n", 1))
    if found := ADDS.match(wish):
        return Rule(name="add_phrase", value=as_sentence(found["quoted"]))
    found = AVOIDS.match(wish)
    if found and (found["quoted"] or not DESCRIBES.match(found["bare"])):
        return Rule(name="avoid_phrase", value=found["quoted"] or found["bare"])
    return None
