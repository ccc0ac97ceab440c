"""Reading the owner's words clause by clause: what is for the sender, and what is for Steward."""

import re
from dataclasses import dataclass, field

from agent.engines.builtin.english import sentences, verbose
from agent.engines.builtin.learning.habit_words import GENERAL, is_about_this_meeting, lifted_habits, read_habits
from agent.engines.builtin.learning.phrases import is_courtesy
from agent.engines.builtin.learning.style_words import lifted_style, read_style
from agent.engines.builtin.replies.changes import read_changes
from agent.engines.builtin.replies.names import TITLE
from agent.engines.builtin.replies.owner_words import ordered_sentence, tidy
from agent.engines.builtin.replies.timing import time_phrases
from agent.engines.builtin.times.occasion import find_venue
from agent.mail.writing.checks import ADDRESS
from agent.memory.rules import Rule

MAX_FEEDBACK = 4000

# A clause ends where the next wish begins, so "tell her the scope and the budget are fine" stays whole.
NEXT_WISH = verbose(
    r"""([,;]\ (?:and\ |but\ |then\ )?|\ (?:and|but)\ |\ [-–—]\ )(?=(?:also\ |please\ |always\ |just\ )*
    (?:tell|ask|say|mention|add|thank\ (?:him|her|them)|apologi[sz]e|let\ \w+\ know|sign|end|close|start|open|greet
    |use|keep|make|be|drop|skip|lose
    |remove|(?:leave|take)\ out|change|replace|wish\ (?:him|her|them)
    |stop|never|don't|do\ not|avoid|put|write|translate|include|call\ it|title|invite|shorter|shorten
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
    r"""(?:(?:yes|no|sorry),?\ )?(?:but\ )?(?:I|we)
    (?:'ll|'ve|'m|'re|\ (?:will|can|can't|cannot|won't|am|are|have|already|agree|approve|sent|did))\b
    (?!.*\b(?:prefer|rather|replies|tone)\b)"""
)
# Words that are for Steward. If it cannot follow them it says so, and does not take them for the reply.
INSTRUCTION = verbose(
    r"""(?:(?:please|also|and|just|can\ you|could\ you)\ )*
    (?:make|(?:re-?)?write|reword|rephrase|translate|change|replace|put|remove|delete|drop|cut|(?:take|leave)\ out
      |add|include|attach|cc|bcc|invite|sound|be|try|redo|fix|stop|avoid|never|don't\ (?!worry|know)|do\ not|more|less
      |too|wrong|in\ (?-i:[A-Z])\w+\W*$|say\ .*\b(?:instead\ of|rather\ than))\b
    | .*\b(?:sentences?|paragraphs?|tone|wording|emojis?|bullet\ points|replies|(?:the|this)\ reply)\b"""
)
MANNER = verbose(r"(?:keep|make)\ (?:it|the\ reply)\ \w+\W*$")
ADDS = verbose(r"(?:(?:please|and|just)\ )*(?:also|add|mention|include|ask|remind|wish|thank|end|close)\b")
PROPOSES = verbose(r"(?:(?:please|just)\ )*(?:offer|suggest|propose)\b")
CHATTER = verbose(
    r"""(?:(?:ok|okay|good|great|fine|nice|thanks|thank\ you|please|no|hmm|looks|otherwise|almost|perfect|it's
    |this\ is|but)\W*)*"""
)
NO_MEETING = verbose(
    r"(?:(?:no\ need\ to|don't|do\ not)\ (?:want\ to\ )?(?:book|schedule|meet)|no\ meeting)[\w\ ]{0,12}\W*"
)
ADDRESS_AS = verbose(
    r"(?:please\ )?(?:call|address)\ (?:him|her|them)\ (?:as\ )?“?(?P<name>(?-i:[A-Z][\w.'-]*\ ?){1,3})”?$"
)
RENAME = verbose(
    r"(?:please\ )?(?:(?:call|name|title)\ (?:it|the\ meeting)|rename\ (?:it\ )?to|change\ the\ title\ to)"
    r"\ (?!off\b|\d)“?(?P<title>[^“”]{1,200}?)”?[.!]?$"
)
INVITE = verbose(r"(?:(?:also|please)\ )*(?:add|invite|include|cc)\ (?!.*\b(?:not|instead|remove|drop)\b)")


@dataclass
class Understood:
    answer: str = ""  # what the reply should say in place of a ready-made answer
    say: list[str] = field(default_factory=list)  # sentences to add to the reply
    changes: list[tuple[str, str]] = field(default_factory=list)  # words of the draft, and what replaces them
    rules: list[Rule] = field(default_factory=list)  # these hold for the present draft
    title: str = ""  # for this invitation only
    guests: list[str] = field(default_factory=list)  # likewise
    unread: list[str] = field(default_factory=list)  # the owner's words that code cannot act on
    lasting_rules: list[Rule] = field(default_factory=list)  # those of the rules that hold from now on
    lifted: list[str] = field(default_factory=list)  # the subjects of rules that the owner withdraws
    for_sender: bool = False

    @property
    def leftover(self) -> str:
        return " … ".join(self.unread)


def read_answer(text: str) -> Understood:
    """Read the owner's answer to a question. All of it is for the sender, except wishes such as "keep it short"."""
    understood, lines = Understood(), []
    for line in text.splitlines():
        said = []
        for clauses in _clauses(line):
            own = ""
            for joiner, clause in clauses:
                if MANNER.match(clause) and (rules := read_style(clause, is_message=False, is_invitation=False)):
                    understood.rules += rules
                elif (ordered := ordered_sentence(clause)) is None:
                    own += joiner + clause if own else clause
                else:
                    said, own = [*said, tidy(own), ordered], ""
            said.append(tidy(own))
        lines.append(" ".join(filter(None, said)))
    understood.answer = "\n".join(lines).strip()
    return understood


def read_wishes(
    text: str, action: str, draft: str = "", has_meeting: bool = False, is_lasting: bool = False
) -> Understood:
    """Feedback on a proposal. `is_lasting` is for words that are known to state a preference."""
    if len(text) > MAX_FEEDBACK:
        return Understood(unread=[text])
    understood, answer = Understood(), []
    is_invitation = action == "schedule_meeting"
    for clauses in _clauses(text):
        whole, own = " ".join(clause for _, clause in clauses), ""
        is_once, is_always = bool(ONCE.search(whole)), is_lasting or bool(ALWAYS.search(whole))
        for joiner, clause in clauses:
            rules = _read(clause, is_invitation, is_always, draft, has_meeting, understood)
            understood.rules += rules or []
            understood.lasting_rules += [] if is_once else rules or []
            if rules is not None:
                continue
            if is_invitation or is_always or (not own and INSTRUCTION.match(clause) and not STATEMENT.match(clause)):
                understood.unread += [] if CHATTER.fullmatch(clause) else [clause]
            else:
                own += joiner + clause if own else clause
        answer.append(own)
    # In "Fine, but shorter", the first word is about the draft.
    is_remark = understood != Understood() and CHATTER.fullmatch(" ".join(answer).strip())
    understood.answer = "" if is_remark else " ".join(read_answer(own).answer for own in answer if own)
    understood.rules = list(dict.fromkeys(understood.rules))
    understood.lasting_rules = list(dict.fromkeys(understood.lasting_rules))
    return understood


def _read(
    clause: str, is_invitation: bool, is_always: bool, draft: str, has_meeting: bool, understood: Understood
) -> list[Rule] | None:
    """The clause's rules, or None if it is no wish. What else it holds goes into `understood`."""
    said = ordered_sentence(ALWAYS.sub("", clause, 1).strip() if ALWAYS.match(clause) else clause)
    wish = FOR_SENDER.sub("", ONCE.sub("", ALWAYS.sub("", clause))).strip(" ,;")
    names_a_day = "D" in time_phrases(wish)
    if STATEMENT.match(wish) and not (is_invitation or is_always):
        return None
    if not said:
        understood.for_sender |= bool(FOR_SENDER.search(clause))
        if lifted := [*lifted_habits(wish), *lifted_style(wish)]:
            understood.lifted += lifted
            return []
    if (called := ADDRESS_AS.match(wish.rstrip(".!"))) and not names_a_day:
        understood.for_sender = True
        hello = "Dear" if TITLE.fullmatch(called["name"].split()[0]) else "Hi"
        return [Rule(name="greeting", value=f"{hello} {called['name']},")]
    style = read_style(wish, is_message=bool(said), is_invitation=is_invitation)
    moves_the_meeting = (is_invitation or has_meeting) and is_about_this_meeting(wish)
    if not moves_the_meeting and (changes := read_changes(wish, draft)):
        if any(rule.name in ("greeting", "sign_off") for rule in style):
            return style
        understood.changes += changes
        return [rule for rule in style if rule.name == "avoid_phrase"]
    if style:
        return style
    if said and ((is_courtesy(said) and not said.startswith("Thank")) or (is_always and not names_a_day)):
        return [Rule(name="add_phrase", value=said[:300])]
    if said and moves_the_meeting and PROPOSES.match(wish):
        return []
    if said and (ADDS.match(wish) or is_invitation):
        understood.say.append(said)
        return []
    if not said and (habits := read_habits(wish, is_invitation, is_always)):
        return habits
    if is_invitation and not is_always and _read_particulars(wish, understood):
        return []
    if moves_the_meeting and not said:
        understood.unread += _remarks(wish) if is_invitation else []
        return []
    return [] if said == "" or NO_MEETING.fullmatch(wish) else None


def _remarks(clause: str) -> list[str]:
    """In a clause that changes an invitation's time, the parts that name no time and so are not acted on."""
    parts = [part.strip() for part in clause.split(",")]
    others = [part for part in parts if not (is_about_this_meeting(part) or find_venue(f"meet {part}"))]
    return [part for part in others if len(part.split()) > 2 and not CHATTER.fullmatch(part)]


def _read_particulars(wish: str, understood: Understood) -> bool:
    """Note a title or guests for this invitation, and return whether the wish named either of them or a venue."""
    renamed, guests = RENAME.match(wish), re.findall(ADDRESS, wish, re.ASCII) if INVITE.match(wish) else []
    understood.title = renamed["title"] if renamed else understood.title
    understood.guests += guests
    return bool(renamed or guests or (find_venue(wish) and not GENERAL.search(wish)))


def _clauses(text: str) -> list[list[tuple[str, str]]]:
    """The clauses of each sentence, each after the words that join it on. Nothing is split inside quotation marks."""
    quotations: list[str] = []

    def hide(quotation: re.Match[str]) -> str:
        quotations.append(f"“{quotation[0][1:-1]}”")
        return f"\ue000{len(quotations) - 1}\ue001"

    def split(sentence: str) -> list[tuple[str, str]]:
        parts = [HIDDEN.sub(lambda mark: quotations[int(mark[1])], part) for part in NEXT_WISH.split(sentence)]
        return list(zip(["", *parts[1::2]], parts[::2], strict=True))

    text = QUOTATION.sub(hide, re.sub("[\ue000\ue001]", "", text).replace("’", "'").replace("‘", "'"))
    return [split(sentence) for sentence in sentences(text.replace("\n", "\n\n"))]
