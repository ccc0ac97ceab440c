"""Names for what a mail is about.

These short noun phrases are the only words of a mail that a built-in reply repeats. They are cut at the first verb,
link or unusual character, so they cannot carry an instruction.
"""

import re

from agent.engines.builtin.replies.mentions import CLOCKS, DAYS, LENGTHS
from agent.engines.builtin.replies.names import first_name
from agent.mail.message import Email
from agent.mail.writing.checks import LINKS

AUXILIARIES = "am is are was were do does did have has had can could will would shall should may might must"
AUXILIARY = AUXILIARIES.replace(" ", "|")
DETERMINERS = {"the": "the", "a": "the", "an": "the", "my": "your", "our": "the", "your": "my"}
DETERMINERS |= {"this": "the", "these": "the", "that": "the", "those": "the"}
ENDS_A_PHRASE = frozenset(
    f"""{AUXILIARIES} {" ".join(DETERMINERS)} i you we they he she it me us them him her his their some any all each
    about above across after against ahead along around as at away back before below between by down during for from
    here in into of off on onto out over per since than there through till to together under until up via with within
    without and or but so if because when whenever where which who what how why while whether once not no yes
    again already also always anymore asap ever just never now only please really soon sometime still then too yet
    today tonight tomorrow yesterday next early later first monday tuesday wednesday thursday friday saturday sunday
    be been being get gets go goes come comes look looks seem seems need needs want wants keep keeps make makes take
    takes say says works fails crashes returns shows went came sent broke broken done gone due ready ok okay fine good
    right wrong correct possible available enough safe sure free better best more""".split()
)
VAGUE = frozenset(
    """bit chance look moment minute minutes second hour time week month day morning afternoon evening end meantime
    way thing things one ones same following attached lot few couple favour favor idea quick side thoughts
    phone question eye hand mind earliest convenience help rest other link instructions""".split()  # noqa: SIM905
)
MAX_WORDS = 4
TOKEN = re.compile(r"\S+")
WORD = re.compile(r"[^\W_][\w'’&-]{0,24}|v?\d{1,3}(?:\.\d{1,3}){1,2}")
PURPOSE = re.compile(
    r"""\b(?:discuss(?:ing)?|(?:talk|chat|speak)\ (?:about|through)|(?:go|run|walk)\ (?:you\ |me\ )?(?:over|through)
    |review|plan
    |(?:call|meeting|sync|minutes|hour|catch\ up|meet|align)(?:\ \w+){0,3}?
    \ (?:about|regarding|on(?=\ the\ (?!phone))))\ (?=(.{3,80}))""",
    re.I | re.X,
)
OCCASION = re.compile(r"\b(breakfast|coffee|lunch|dinner|interview|call|catch[ -]up)\b", re.I)
SUBJECT_PREFIX = re.compile(
    r"^(?:(?:re|fwd?|aw|wg|urgent|invitation|request|meeting request) ?: ?|\[[^\]]{0,40}\] ?)+", re.I
)
SUBJECT_FILLER = re.compile(
    r"(?<!\w)(?:(?:on|at|for|by) )?"
    r"(?:(?:this|next) (?:week|month)|(?:this |next )?\0(?: (?:morning|afternoon|evening))?)",
    re.I,
)
SUBJECT_IS_SENTENCE = re.compile(
    rf"^(?:{AUXILIARY}|please|let['’]?s|got|remember|ignore|always|when|how|what)\b|\b(?:you|me|I)\b",
    re.I,
)
SAYS_NOTHING = frozenset(
    """a an the to for up quick short brief hi hello hey meeting meet call chat sync catch time request question free
    talk availability breakfast coffee lunch dinner soon sometime our or and""".split()  # noqa: SIM905
)


def noun_phrase(text: str, bare: bool = False) -> str:
    """The phrase that the text starts with, as the owner would say it back. `bare` allows one with no article."""
    first, *rest = TOKEN.findall(text[:120]) or [""]
    article = DETERMINERS.get(first.lower())
    if not article and not bare:
        return ""
    words: list[str] = []
    for token in rest if article else [first, *rest]:
        word = token.rstrip(".,;:!?)")
        is_participle = word.islower() and (word.endswith("ly") or (words and re.search(r"[^e]ed$|n['’]t$", word)))
        if not WORD.fullmatch(word) or word.lower() in ENDS_A_PHRASE or is_participle or re.search(r"\d{5}", word):
            break
        words.append(word)
        if word != token:
            break
    words = words[1:] if words[:1] in (["attached"], ["enclosed"]) else words
    phrase = " ".join(words)
    if not 0 < len(words) <= MAX_WORDS or words[-1].lower() in VAGUE or words[0].lower() == "few":
        return ""
    if DAYS.search(phrase) or CLOCKS.search(phrase):
        return ""
    return f"{article} {phrase}" if article else phrase


def topic_of(sentence: str) -> str:
    """The first thing that a sentence names, or nothing."""
    tokens = list(TOKEN.finditer(sentence))
    for before, token in zip([None, *tokens], tokens, strict=False):
        verb = before[0].lower() if before else ""
        # In "does the client agree", nothing shows where the subject ends and the verb begins.
        runs_into_verb = verb in AUXILIARIES.split() and verb not in ("is", "are", "was", "were", "have", "has")
        if not runs_into_verb and token[0].lower() != "that" and (phrase := noun_phrase(sentence[token.start() :])):
            return phrase
    return ""


def purpose_of(email: Email) -> str:
    """What the sender wants to meet about."""
    text = " ".join(email.latest_text[:2000].split())
    return next(filter(None, (noun_phrase(match[1], bare=True) for match in PURPOSE.finditer(text))), "")


def occasion_of(email: Email) -> str:
    """Such as "lunch" or "call", or else "meeting"."""
    found = OCCASION.search(f"{email.subject[:200]}\n{email.latest_text[:2000]}")
    return found[1].lower().replace(" ", "-") if found else "meeting"


def subject_of(email: Email) -> str:
    """The subject as a title, or nothing if it makes none. Days and times are left out, since a meeting can move."""
    subject = SUBJECT_PREFIX.sub("", " ".join(email.subject[:200].split()))
    for pattern in (DAYS, CLOCKS, LENGTHS):
        subject = pattern.sub("\0", subject)
    subject = " ".join(SUBJECT_FILLER.sub("", subject).replace("\0", "").replace("()", "").split()).strip(" ?!.,:;-–—")
    words = re.findall(r"\w+", subject.lower())
    is_unfit = (
        len(words) > 8 or LINKS.search(subject) or SUBJECT_IS_SENTENCE.search(subject) or set(subject) & set("{}[]<>")
    )
    return "" if is_unfit or SAYS_NOTHING.issuperset(words) else subject


def plain_title(email: Email) -> str:
    name, occasion = first_name(email), occasion_of(email).capitalize()
    title = subject_of(email) or re.sub(r"^(?:the|your|my) ", "", purpose_of(email))
    return title[:1].upper() + title[1:] or (f"{occasion} with {name}" if name else occasion)
