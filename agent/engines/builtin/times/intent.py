"""Whether a mail asks to meet or talk: in so many words, or by proposing a day as one does for a meeting."""

import re
from typing import Literal

from agent.engines.builtin.english import sentences
from agent.engines.builtin.times.cues import ASKS_FOR_WORK, FIRM, MEETING_WORDS, TOGETHER
from agent.engines.builtin.times.occasion import MEAL
from agent.engines.builtin.times.scanner import MOVE, any_of

MEETING = (
    r"(?:meeting|call|chat|catch[ -]?up|sync|conversation|discussion|demo|interview|1:1|1-1|one[ -]on[ -]one|visit"
    rf"|check[ -]in|session|walk-?through|appointment|kick-?off|debrief|huddle|zoom|viewing|consultation|{MEAL})"
    r"(?![ -](?:notes|minutes|recording|agenda|summary|room|link|slides|logs?|order|menu|transcript|video|account))"
)
TO_MEET = (
    r"(?:meet(?! (?:the|our|that|this|your|their|its|these|those|all) (?!team|D))|chat|talk(?! to (?!you|me))"
    r"|speak(?! (?:at|to (?!you|me)))|catch up|(?:sync|connect)(?! (?:the|my|me|to|your|it))|get together|sit down"
    r"|touch base|(?:come|drop|stop|swing|pop) (?:by|in|over|round)|bring (?:it|them) (?:by|over|round)"
    r"|(?:call|ring) (?:you|me)|see (?:you|me|them|him|her)(?=[^\w ]|$"
    r"| (?:[A-Z]|on|at|in|to|about|soon|again|some|this|before|for L))|pair|reconvene|pick your brains?)"
)
ASKING = (
    r"(?:(?:can|could|shall|should|may|might|would|will) (?:we|i|you)|(?:we|you|i) (?:could|should|might)|let's|please"
    r"|(?:like|love|want|wanted|need|hoping|hope|keen|able|possible|open|time|chance|great|good|nice|useful|helpful) to"
    r"|let us(?! know)|we can|why don't we|how about|what about|up for|fancy|wanna|interested in|suggest|propose)"
)
ARRANGE = (
    r"(?:schedul(?:e|ing)|set(?:ting)? up|book|arrange|organi[sz]e|find|grab(?:bing)?|have|get|do|plan|put|hold|block"
    r"|pencil|(?:hop|jump|get)(?:ping|ing)? on|give (?:you|me)|join (?:me|us) for|invite you|take you|buy you|go for"
    r"|make|come (?:to|for)|squeeze in|fit in|carve out|set aside)"
)
WORD = r"(?:[\w'-]+ )"
WHEN = r"(?:(?:on |at |sometime )?[DH])"
OPENING = r"(?:^|(?<=[,-] ))"
REQUEST = any_of(
    rf"{ASKING} {WORD}{{0,4}}?(?:{TO_MEET}|(?:meet|chatt|talk|catch)ing(?! notes| room))",
    rf"{ASKING} {WORD}{{0,3}}?{ARRANGE} {WORD}{{0,4}}?(?:{MEETING}|L|(?:some|a) time|time (?:to|for|on|with|D)|a slot)",
    rf"{ASKING} {WORD}{{0,3}}?(?:{MOVE} {WORD}{{0,4}}?(?:{MEETING}|H)|re-?schedule"
    rf"|(?:start|do it|make it|{MOVE}(?: \w+){{0,3}}) (?:a )?S)",
    rf"{ASKING} {WORD}{{0,2}}?(?:discuss|go (?:over|through)|review|walk) [^.?!]{{0,60}}?"
    rf"(?:together|in person|by phone|(?:on|over) {WORD}{{0,2}}?(?:{MEETING}|phone))",
    r"(?:how about|what about|up for|fancy|time for|any chance of|(?:free|available|around|open) (?:for|to)"
    rf"|(?:would|'d) (?:you )?(?:like|love)|request(?:ing)?) {WORD}{{0,3}}?{MEETING}",
    rf"(?:are|would|will|if|whether|when) you(?:'re|'d)? {WORD}{{0,2}}?(?:free|available|around)"
    rf"(?! to (?!{TO_MEET}|discuss|go|join|walk|hop|jump))",
    rf"(?:you have|you got|got|spare|steal|borrow|grab) {WORD}{{0,2}}?(?:L|time|minutes?|moment|availability|a slot)"
    rf"(?! {WORD}{{0,3}}to (?:review|read|look|fill|complete|sign|check|send|take|answer|update|fix))"
    rf"(?=[^.!]{{0,200}}\?| to {TO_MEET})",
    r"pencill?ed (?:\w+ )?in|L (?:with you|of your time)|your availability",
    r"(?:a|some|few) times? (?:\w+ )?that (?:works?|suits?)",
    r"(?:what|which) (?:times?|days?|slots?) (?:\w+ ){0,3}?(?:works?|suits?)",
    r"when (?:works|suits|would (?:work|suit|be (?:good|convenient|a good time))|is (?:good|a good time))",
    rf"{OPENING}(?:a |quick |L |free for |free to |time to ){{0,3}}(?:{MEETING}|{TO_MEET})"
    rf" ?(?:(?:{WHEN}|at )[^.?!]{{0,50}})?(?=\?)",
    rf"{OPENING}(?:free {WHEN}[^.?!]{{0,50}}(?=\?)|(?:call me|give me a (?:call|ring)) {WHEN})",
)
# Where a day is proposed, these signs may make a request.
SEEKS_AGREEMENT = re.compile(
    rf"\?|{FIRM.pattern}|\b(?:{TOGETHER}|let'?s|(?:i|we)(?:'d| would| can)|let me know|please)\b"
)
NAMES_A_MEETING = any_of(
    *(f"(?:{words})(?![ -](?:notes|minutes|room|recording))" for words in MEETING_WORDS),
    "L|calendar|diary|slots?|window|attend",
)

BROADCAST = any_of(
    r"webinar|webcast|livestream|unsubscribe|register (?:now|here|today|at|by|for)|registration|early[ -]bird|keynote",
    r"tickets? (?:are|on sale)|save (?:the date|your (?:seat|spot))|reserve your|call for (?:papers|proposals)",
    r"all are welcome|everyone is (?:welcome|invited)",
    r"(?:our|the|this) (?:\w+ ){0,2}(?:conference|summit|gala)(?! room)",
)
PERSONAL = any_of(TOGETHER, r"are you (?:free|available|around)|do you have|with you|coffee|catch up|to meet")
COURTESY = any_of(
    r"if you (?:ever |still )?(?:have (?:any )?(?:more |further )?questions|need anything|get stuck)|feel free",
    r"no need to|(?:don't|do not|didn't|won't|no longer) (?:\w+ ){0,3}(?:need|want|have) to|if (?:needed|necessary)",
    r"(?<!be )(?<!be really )(?:nice|great|good|lovely) to (?:meet|see|talk|chat|speak|catch)",
)
ASKS_ANYWAY = any_of(TOGETHER, r"are you (?:free|available|around)|do you have")
# A call that is wanted at once has no slot, and standing in for someone is no meeting with them.
NO_MEETING = any_of(
    r"(?:call|ring|phone) (?:me|us)(?: back)? (?:(?:when|as soon as|once) you (?:get|see|read) this|as soon as|asap"
    r"|(?:right|straight) (?:away|now)|now|urgently|immediately)",
    r"you (?:\w+ ){0,3}?(?:(?:cover(?:ing)?|take(?: over)?|run|teach|chair|lead) (?:my|for me)(?! call\?)"
    r"|(?:stand|fill|step) in for)[^.?!\n]{0,80}",
)
WORK_REQUEST = re.compile(rf"(?:{ASKS_FOR_WORK.pattern})[^.?!\n]*")
# In "could you check the notes from our call?", the meeting only says which work is meant.
MEETING_AS_TOPIC = re.compile(
    r"\b(?:from|of|for|in|at|after|before|since|(?:write|type|sum) up|summari[sz]e|minute|transcribe)"
    rf" (?:the|our|that|my|your|D's) {WORD}{{0,2}}?{MEETING}\b(?:(?: on| at)? [DH])*"
)
NEARBY = 160  # characters; in a long mail, every sign turns up somewhere
SIGN_OFF = re.compile(
    r"^(?:--|(?:best|kind|warm|many)? ?(?:regards|wishes|thanks|best|cheers|sincerely|thank you),?|sent from my .*) ?$",
    re.IGNORECASE | re.MULTILINE,
)
OPENING_HOURS = re.compile(r"^(?:\w+ )?hours:.*|\| [^|\n]{0,20}\bm(?:on\w*)? ?- ?f(?:ri\w*)?\b.*", re.I | re.M)
POSTSCRIPT = re.compile(r"^p\.? ?s\b.*", re.IGNORECASE | re.MULTILINE | re.DOTALL)


def without_signature(text: str) -> str:
    """The text up to its last lines, where opening hours and phone numbers live, with any postscript."""
    text = OPENING_HOURS.sub("", text)
    for found in SIGN_OFF.finditer(text):
        postscript = POSTSCRIPT.search(text, found.end())
        if found.start() and "?" not in text[found.end() : postscript.start() if postscript else None]:
            return f"{text[: found.start()]}\n{postscript[0] if postscript else ''}"
    return text


def asks_to_meet(subject: str, body: str, proposals: list[int]) -> Literal["outright", "implied", ""]:
    """Whether a mail asks to meet outright, only implies it by proposing a time, or does neither.

    `subject` and `body` are outlines (see scanner.py), and `proposals` are the positions of the proposed times.
    A mail about a public event counts only if it also asks the reader personally.
    """
    if "unsubscribe" in body or (BROADCAST.search(f"{subject}\n{body}") and not PERSONAL.search(body)):
        return ""
    body = WORK_REQUEST.sub(lambda found: _blank(MEETING_AS_TOPIC, found[0]), _blank(NO_MEETING, body))
    meant = [it for it in sentences(body) if not COURTESY.search(it) or ASKS_ANYWAY.search(it)]
    if any(map(REQUEST.search, (*meant, subject))):
        return "outright"
    proposals = [position for position in proposals if body[position : position + 1] != "-"]
    proposed = re.sub("H", lambda found: "H" if found.start() in proposals else "-", body)
    passages = (proposed[max(0, position - NEARBY) : position + NEARBY] for position in proposals[:5])
    return "implied" if any(_proposes_a_meeting(subject, passage) for passage in passages) else ""


def _blank(pattern: re.Pattern[str], outline: str) -> str:
    """Strikes words out, and keeps every position as it is."""
    return pattern.sub(lambda found: "-" * len(found[0]), outline)


def _proposes_a_meeting(subject: str, body: str) -> bool:
    if ASKS_FOR_WORK.search(body) and not NAMES_A_MEETING.search(body):
        return False
    return bool(SEEKS_AGREEMENT.search(body) and ("H" in body or NAMES_A_MEETING.search(f"{subject}\n{body}")))
