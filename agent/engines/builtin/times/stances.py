"""What the writer means by each time phrase: is it proposed, ruled out, or beside the point?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from agent.engines.builtin.times import cues
from agent.engines.builtin.times.intent import NAMES_A_MEETING, REQUEST
from agent.engines.builtin.times.scanner import MOVE

# A crowded time is ruled out unless a part of it is proposed: "Friday is packed, but I can do 4pm".
# A hinted one, such as "I'm in Leeds on Friday", is proposed unless another is plainly.
Stance = Literal["proposed", "hinted", "refused", "crowded", "aside"]

# The first cue that a piece of a sentence holds decides.
STANCES: list[tuple[re.Pattern[str], Stance]] = [
    (cues.STANDING, "aside"),
    (cues.PAST, "aside"),
    (cues.RESTATED, "aside"),
    (cues.CROWDED, "crowded"),
    (cues.REFUSAL, "refused"),
    (cues.STATEMENT, "hinted"),
    (cues.ERRAND, "aside"),
    (cues.PROPOSAL, "proposed"),
]
OPPOSITE: dict[Stance, Stance] = {"refused": "proposed", "crowded": "proposed"}

SENTENCE = re.compile(r"(?:[^.?!\n]|(?<=\d)\.(?=\d))+[.?!]*")
CLAUSE_BREAK = re.compile(
    rf"""\b(?P<contrast>but|except(?:\ for)?|excluding|other\ than|besides|bar|minus|save\ for
                      |instead\ of|rather\ than|with\ the\ exception\ of)\b
    | ; | \b(?:so|because|(?!{cues.SINCE_THEN})since|however|although|unless|otherwise
              |(?<!soon\ )(?<!early\ )(?<!late\ )as(?=\ (?:i|we|my|the|D)\b))\b
    | \band(?=\ (?:then\ )?(?:we|you)\ (?:can|could)\b)
    | (?=\b(?:(?:can|could|shall|should)\ (?:we|you)|(?:how|what)\ about|let's|are\ you)\b)""",
    re.VERBOSE,
)
QUESTION = re.compile(r"\?$|^\W*(?:would|could|can|shall|might|is|are|do|does|how|what)\b")
ANY_BUT = re.compile(r"(?:\b(?:any|every) ?(?:\w+ ){1,3}|H (?:D )?)$")
EXCEPTED = re.compile(r" (?:(?:on|for|the|in|at|during) ){0,2}[DH]")
PIECE_BREAK = re.compile(
    r"[,():]| - |\band\b(?! [DHZ ]+(?:open|free|available|clear)\b)|(?=\b(?:if|when|just not|not (?:on |an? )?[DHL])\b)"
)
MOVING = re.compile(
    rf"\b(?:{MOVE}|cancel|our(?=.* become))\b(?! (?:things|stuff|something|anything))(?P<old>.*?)"
    r"(?:\b(?:to|until|till|become)\b|(?:(?<=ule )|(?<=it )|(?<=[DH] ))for(?= [DH])|$)"
)


@dataclass
class Mention:
    letter: str
    value: Any
    stance: Stance
    position: int
    sentence: int  # where its sentence starts
    clause: int  # where its clause starts
    is_guess: bool = False  # no words say that it is proposed


def read_mentions(outline: str, values: dict[int, Any], all_about_time: bool) -> list[Mention]:
    """Every phrase of an outline with its stance. In a text that is `all_about_time`, no cue means a proposal."""
    mentions: list[Mention] = []
    heading: Stance = "proposed"  # what the items of a list mean
    for sentence in SENTENCE.finditer(outline):
        is_heading = sentence[0].rstrip().endswith(":")
        if sentence[0].islower() and not is_heading:
            continue
        text = cues.HARMLESS.sub(lambda match: "or".ljust(len(match[0])), sentence[0])
        last: Stance | None = None
        for start, clause, contrast in _clauses(text, sentence.start()):
            is_exception = contrast not in ("", "but")
            bare = OPPOSITE.get(last or "proposed", "refused") if is_exception else heading
            pieces = _pieces(clause, bare, is_exception, all_about_time or bool(QUESTION.search(clause)))
            if is_exception and last == "refused":
                for mention in (it for it in mentions if it.sentence == sentence.start()):
                    mention.stance = "crowded"
            for offset, piece, last in pieces:
                for position, stance in _within(piece, last):
                    at = start + offset + position
                    mentions.append(Mention(outline[at], values[at], stance, at, sentence.start(), start))
        if is_heading:
            heading = last if last in OPPOSITE else "proposed"
        elif not _is_bare(text):
            heading = "proposed"
    _settle_hints(mentions, outline)
    return mentions


def _settle_hints(mentions: list[Mention], outline: str) -> None:
    """Decide whether each hinted time is proposed or beside the point.

    A day that is plainly asked for wins over a hint. A hint that is kept is marked as a guess, unless other words
    support it.
    """
    firm = [it for it in mentions if it.letter == "D" and it.stance == "proposed"]
    hinted = [it for it in mentions if it.stance == "hinted"]
    for mention in hinted:
        sentence = SENTENCE.findall(outline, mention.sentence)[0]
        if not firm:
            is_taken_up = "H" in sentence and "?" in outline[mention.position :] and cues.TAKES_UP.search(outline)
            is_alone = hinted[0].sentence == hinted[-1].sentence
            mention.is_guess = not (is_alone and (is_taken_up or cues.PROPOSAL.search(sentence)))
        elif _sets_the_week(mention, firm):
            mention.is_guess = not (NAMES_A_MEETING.search(sentence) or cues.PRESENCE.search(sentence))
        elif not (firm[0].position < mention.position and cues.FALLBACK.search(sentence)):
            is_beside = any(it.clause == mention.clause for it in firm) and mention.letter != "D"
            mention.stance = "proposed" if is_beside or mention.letter == "L" else "aside"
            continue
        mention.stance = "proposed"


def _sets_the_week(span: Mention, firm: list[Mention]) -> bool:
    """Whether a span says which week a weekday is in, as in "I'm in town next week. Thursday?"."""
    if span.letter != "D" or not span.value.is_span or span.value.is_deadline:
        return False
    return all(it.value.weekdays and set(it.value.dates).isdisjoint(span.value.dates) for it in firm)


def _clauses(sentence: str, position: int) -> Iterator[tuple[int, str, str]]:
    """Each clause with its position and the word of contrast, if any, that brings it in."""
    start, contrast = 0, ""
    for found in CLAUSE_BREAK.finditer(sentence):
        if sentence[start : found.start()].strip():
            yield position + start, sentence[start : found.start()], contrast
        is_except = found[0] == "but" and ANY_BUT.search(sentence, start, found.start())
        is_except = is_except and EXCEPTED.match(sentence, found.end())
        start, contrast = found.end(), "except" if is_except else found["contrast"] or ""
    yield position + start, sentence[start:], contrast


def _pieces(clause: str, bare: Stance, is_exception: bool, is_asking: bool) -> list[tuple[int, str, Stance]]:
    """A piece with no words of its own, as in a list, follows the piece before it, or else the one after."""
    breaks = [0, *(found.end() for found in PIECE_BREAK.finditer(clause)), len(clause)]
    texts = [(start, clause[start:end]) for start, end in pairwise(breaks)]
    own: list[Stance | None] = [_stance(text, is_asking) for _, text in texts]
    if is_exception:  # in "any day but Monday suits me", the last words are not about Monday
        own = [said if "," in clause[:start] else bare for (start, _), said in zip(texts, own, strict=True)]
    leading: list[Stance] = [
        said for (_, text), said in zip(texts, own, strict=True) if said and not text.startswith("not ")
    ]
    for index, (_, text) in enumerate(texts[1:-1], 1):  # "...: Monday and Tuesday are both fine"
        if own[index] is None and text.endswith("and") and texts[index - 1][1].endswith((":", " - ")):
            own[index] = own[index + 1]
    stance: Stance = leading[0] if leading else bare  # "Friday, not Thursday"
    return [(start, text, stance := said or stance) for (start, text), said in zip(texts, own, strict=True)]


def _stance(piece: str, is_asking: bool) -> Stance | None:
    if _is_bare(piece):
        return None
    head, has_phrase = cues.PURPOSE.split(piece, maxsplit=1)[0], not piece.islower()
    if _is_bare(head) and "D" in head:  # "Friday at 10 for the retro"
        return None
    if cues.SUPPOSED.match(head) and (cues.REFUSAL.search(head) or cues.CROWDED.search(head)):
        return "aside" if has_phrase else "proposed"  # "If Monday is bad, Tuesday"
    if "L" in piece and not re.search("[DH]", piece):  # a length, unless it is that of something else
        is_expected = is_asking or cues.EXPECTED.search(piece) or cues.FIRM.search(piece) or len(piece.split()) < 4
        if piece.lstrip().startswith("not "):
            return "refused"
        is_of_a_thing = cues.LENGTH_OF_A_THING.search(piece) and not is_asking
        return "proposed" if is_expected and not (is_of_a_thing or cues.PAST.search(piece)) else "aside"
    if has_phrase and cues.ASKS_FOR_WORK.search(piece) and not (NAMES_A_MEETING.search(piece) or "at H" in piece):
        return "aside"
    is_request = cues.PLAIN_REQUEST.match(head)
    for cue, stance in STANCES:
        if is_request and stance in OPPOSITE:
            continue
        if cue.search(piece if stance == "proposed" and not cues.THIRD_PARTY.match(piece) else head):
            if stance == "proposed" and "D" in piece and not _is_firm(piece, is_asking):
                return "hinted"
            return stance if has_phrase or stance not in ("aside", "hinted") else None
    if not has_phrase:
        return None
    if is_asking or MOVING.search(head):
        return "proposed"
    if "D" not in piece:  # a limit, or something else at those hours: "I collect the children at 3"
        is_taken = "H" in piece and (cues.OWN_PLANS.search(piece) or cues.THIRD_PARTY.match(piece) or "at H" in piece)
        return "refused" if is_taken and not cues.LIMIT.search(piece) else "proposed"
    return "hinted"


def _is_firm(piece: str, is_asking: bool) -> bool:
    return is_asking or bool(cues.FIRM.search(piece) or REQUEST.search(piece))


def _within(piece: str, stance: Stance) -> Iterator[tuple[int, Stance]]:
    """In a proposal, some phrases are about other things: the time being moved from, or what is to be discussed."""
    moving, purpose = MOVING.search(piece), cues.PURPOSE.search(piece)
    others = {found.start() for found in cues.OTHER_EVENT.finditer(piece)}
    others |= {position for found in cues.EVENT_TIME.finditer(piece) for position in range(*found.span())}
    if purpose and ("D" in piece[: purpose.start()] or cues.EVENT_ON.search(piece, purpose.end())):
        others |= {at for found in cues.TOPIC_TIME.finditer(piece, purpose.start()) for at in range(*found.span())}
    if purpose:  # "to plan the two-hour workshop"
        others |= {found.start() for found in cues.OTHER_LENGTH.finditer(piece, purpose.start())}
    for found in re.finditer("[A-Z]", piece):
        position = found.start()
        if moving and moving.start("old") <= position < moving.end("old") and found[0] in "DH":
            yield position, "crowded"
        elif moving and position >= moving.end() and stance != "aside" and position not in others:
            yield position, "proposed"
        else:
            yield position, "aside" if stance in ("proposed", "hinted") and position in others else stance


def _is_bare(piece: str) -> bool:
    return not re.search(r"[a-z]", cues.FILLER.sub("", piece))
