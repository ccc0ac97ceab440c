"""Reading the owner's feedback on a draft or an invitation, clause by clause."""

import re
from dataclasses import dataclass, field

from agent.engines.builtin.english import sentences
from agent.engines.builtin.learning.habit_words import GENERAL, is_about_this_meeting, lifted_habits, read_habits
from agent.engines.builtin.learning.phrases import is_courtesy
from agent.engines.builtin.learning.style_words import lifted_style, read_style
from agent.engines.builtin.replies.mentions import DAYS
from agent.engines.builtin.replies.names import TITLE
from agent.engines.builtin.replies.owner_words import ordered_sentence, own_sentences
from agent.engines.builtin.replies.patterns import verbose
from agent.engines.builtin.times.occasion import find_venue
from agent.mail.writing.checks import ADDRESS
from agent.memory.rules import Rule

MAX_FEEDBACK = 4000

# A clause ends where the next wish begins, so "tell her the scope and the budget are fine" stays whole.
NEXT_WISH = verbose(
    r"""(?:[,;]\ (?:and\ |but\ |then\ )?|\ (?:and|but)\ |\ [-–—]\ )(?=(?:also\ |please\ |always\ |just\ )*
    (?:tell|ask|say|mention|add|thank\ (?:him|her|them)|apologi[sz]e|let\ \w+\ know|sign|end|close|start|open|greet
    |use|keep|make|be|drop|skip|lose
    |remove|leave\ out|stop|never|don't|do\ not|avoid|put|write|translate|include|call\ it|title|invite|shorter|shorten
    |less|more|no|not|nothing
    |I\ (?:like|prefer|hate|never|don't\ (?:do|like|take))|too)\b)"""
)
QUOTATION = re.compile(r"\"[^\"\n]{1,200}\"|“[^“”\n]{1,200}”|(?<!\w)'[^\n]{1,200}?'(?!\w)")
HIDDEN = re.compile("\ue000(\\d+)\ue001")
ALWAYS = verbose(
    r""",?\ ?\b(?:always|from\ now\ on|in\ (?:the\ )?future|going\ forward|in\ general|as\ a\ rule|every\ time
    |by\ default)\b,?"""
)
ONCE = verbose(
    r""",?\ ?\b(?:(?:just|only)\ )?(?:this\ (?:time|once)|(?:for|on|in)\ this\ (?:one|reply|mail|email|meeting))
    (?:\ only)?\b,?"""
)
FOR_SENDER = verbose(
    r""",?\ ?\b(?:(?:with|when\ (?:writing|replying)\ to)\ (?:him|her|them)
    |(?:with|for|to)\ this\ (?:sender|person|client|customer))\b,?"""
)
STATEMENT = verbose(
    r"""(?:I|we)(?:'ll|'ve|'m|'re|\ (?:will|can|can't|cannot|won't|am|are|have|already|agree|approve|sent|did))\b
    (?!.*\b(?:prefer|rather|replies|tone)\b)
    | (?:yes|no),\ (?:I|we)\b"""
)
CHATTER = verbose(
    r"""(?:(?:ok|okay|good|great|fine|nice|thanks|thank\ you|please|no|hmm|looks|otherwise|almost|perfect|it's
    |this\ is|but)\W*)*"""
)
# The reply agent acts on these itself.
ENDS_IT = verbose(
    r"""(?:no\ need\ to|don't|do\ not)\ (?:want\ to\ )?(?:reply|answer|respond|book|schedule|meet)
    (?:\ it|\ this|\ anything|\ (?:a|the)\ meeting)?\W*|no\ meeting\W*"""
)
ABOUT_THIS_DRAFT = verbose(
    r"""\d{3} | \bcall\ it\b
    | \b(?:first|second|third|last|that|this)\ (?:paragraph|sentence|line|part|bit)\b
    | \b(?:wrong|try\ again|redo|cc|invite|attach|(?:mention|book)\ the|translate|decline|instead\ of)\b
    | \w@\w | \bmake\ it\ an?\ (?!bit|little|lot|touch)"""
)
# An order to change the draft's words, which must not be taken for words to add to it.
SWAP = verbose(
    r"(?:please\ )?(?:say|write)\ (?!that\b|I\b|we\b)(?:\S+\ ){1,3}?(?:instead\ of|rather\ than)\ |say\ \S+\ not\ \S+$"
)
ADDRESS_AS = verbose(
    r"(?:please\ )?(?:call|address)\ (?:him|her|them)\ (?:as\ )?“?(?P<name>(?-i:[A-Z][\w.'-]*\ ?){1,3})”?$"
)
RENAME = verbose(
    r"(?:please\ )?(?:(?:call|name|title)\ (?:it|the\ meeting)|rename\ (?:it\ )?to|change\ the\ title\ to)"
    r"\ (?!off\b|\d)“?(?P<title>[^“”]{1,200}?)”?[.!]?$"
)
INVITE = verbose(r"(?:(?:also|please)\ )*(?:add|invite|include|cc)\ (?!.*\b(?:not|instead|remove|drop)\b)")
QUOTE_MARKS = str.maketrans('“”‘’"', "'''''")


@dataclass
class Understood:
    rules: list[Rule] = field(default_factory=list)  # these hold for the present draft
    say: list[str] = field(default_factory=list)  # sentences for this draft only
    title: str = ""  # for this invitation only
    guests: list[str] = field(default_factory=list)  # likewise
    leftover: str = ""  # the owner's words that code cannot act on
    lasting_rules: list[Rule] = field(default_factory=list)  # those of the rules that hold from now on
    lasting_leftover: str = ""  # the part of the leftover that may be a standing wish
    lifted: list[str] = field(default_factory=list)  # the subjects of rules that the owner withdraws
    for_sender: bool = False


def read_wishes(text: str, action: str, is_lasting: bool = False) -> Understood:
    """`is_lasting` is for words that are known to state a preference, as those typed on the Memory page are."""
    if len(text) > MAX_FEEDBACK:
        return Understood(leftover=text)
    understood, unread, standing = Understood(), [], []
    for clauses in _clauses(text):
        whole = " ".join(clauses)
        is_once, is_always = bool(ONCE.search(whole)), is_lasting or bool(ALWAYS.search(whole))
        for clause in clauses:
            was_read, rules = _read(clause, action, is_always, understood)
            understood.rules += rules
            understood.lasting_rules += [] if is_once else rules
            if not was_read:
                unread.append(_as_written(clause, text))
                standing += unread[-1:] if is_always or not (is_once or _is_passing(clause)) else []
    understood.rules = list(dict.fromkeys(understood.rules))
    understood.lasting_rules = list(dict.fromkeys(understood.lasting_rules))
    understood.leftover, understood.lasting_leftover = _rejoined(unread, text), _rejoined(standing, text)
    return understood


def _is_passing(clause: str) -> bool:
    return not GENERAL.search(clause) and bool(DAYS.search(clause) or ABOUT_THIS_DRAFT.search(clause))


def _as_written(clause: str, text: str) -> str:
    """The clause with the owner's own quotation marks."""
    text = " ".join(text.split())
    start = text.translate(QUOTE_MARKS).find(clause.translate(QUOTE_MARKS))
    return text[start : start + len(clause)] if start >= 0 else clause


def _rejoined(clauses: list[str], text: str) -> str:
    """Neighbouring clauses keep the words that joined them."""
    text, joined = " ".join(text.split()), " … ".join(clauses)
    span = text[text.find(clauses[0]) : text.rfind(clauses[-1]) + len(clauses[-1])] if clauses else ""
    return span if 0 < len(span) <= len(joined) + 3 * (len(clauses) - 1) else joined


def _read(clause: str, action: str, is_always: bool, understood: Understood) -> tuple[bool, list[Rule]]:
    """Whether the clause was understood, and its rules. What else it holds goes into `understood`."""
    is_invitation = action == "schedule_meeting"
    said = ordered_sentence(ALWAYS.sub("", clause, 1).strip() if ALWAYS.match(clause) else clause)
    wish = FOR_SENDER.sub("", ONCE.sub("", ALWAYS.sub("", clause))).strip(" ,;")
    if not said:
        understood.for_sender |= bool(FOR_SENDER.search(clause))
        if lifted := [*lifted_habits(wish), *lifted_style(wish)]:
            understood.lifted += lifted
            return True, []
    if (called := ADDRESS_AS.match(wish.rstrip(".!"))) and not DAYS.search(wish):
        understood.for_sender = True
        hello = "Dear" if TITLE.fullmatch(called["name"].split()[0]) else "Hi"
        return True, [Rule(name="greeting", value=f"{hello} {called['name']},")]
    style = read_style(wish, is_message=bool(said), is_invitation=is_invitation)
    if style:
        return True, style
    if SWAP.match(wish):
        return False, []
    if said:
        if (is_courtesy(said) and not said.startswith("Thank")) or (is_always and not DAYS.search(said)):
            return True, [Rule(name="add_phrase", value=said[:300])]
        understood.say.append(said)
        return True, []
    if habits := read_habits(wish, is_invitation, is_always):
        return True, habits
    if is_invitation and not is_always and _read_particulars(wish, understood):
        return True, []
    if STATEMENT.match(wish) and not is_invitation:
        understood.say.append(own_sentences(wish))
        return True, []
    return bool(
        said == "" or CHATTER.fullmatch(wish) or ENDS_IT.fullmatch(wish) or is_about_this_meeting(wish, is_invitation)
    ), []


def _read_particulars(wish: str, understood: Understood) -> bool:
    """A title, guests or a place for the present invitation. Scheduling applies the place."""
    renamed, guests = RENAME.match(wish), re.findall(ADDRESS, wish, re.ASCII) if INVITE.match(wish) else []
    understood.title = renamed["title"] if renamed else understood.title
    understood.guests += guests
    return bool(renamed or guests or (find_venue(wish) and not GENERAL.search(wish)))


def _clauses(text: str) -> list[list[str]]:
    """The clauses of each sentence. Nothing is split inside quotation marks."""
    quotations: list[str] = []

    def hide(quotation: re.Match[str]) -> str:
        quotations.append(f"“{quotation[0][1:-1]}”")
        return f"\ue000{len(quotations) - 1}\ue001"

    text = QUOTATION.sub(hide, re.sub("[\ue000\ue001]", "", text).replace("’", "'").replace("‘", "'"))
    return [
        [HIDDEN.sub(lambda mark: quotations[int(mark[1])], clause) for clause in NEXT_WISH.split(sentence)]
        for sentence in sentences(text.replace("\n", "\n\n"))
    ]
