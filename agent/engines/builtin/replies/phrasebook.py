"""Every sentence that a built-in reply can say by itself. No blank is ever filled with words from the mail."""

from collections.abc import Iterator
from typing import NamedTuple

from agent.engines.builtin.replies.letter import has_phrase
from agent.memory.rules import Style
from agent.text import SENTENCE_END


class Wording(NamedTuple):
    neutral: str
    casual: str
    formal: str
    short: str  # empty for a courtesy, which a short reply leaves out


# Each row is a name, and then its wordings in the order above. A name that starts with "+" is good news.
_TABLE = """
+review | Thanks, I'll review it and send you my comments{due}. | Sure, I'll have a read and tell you what I think{due}.
    | Thank you. I will review it and let you have my comments{due}. | I'll review it{due}.
+look | Thanks, I'll take a look{due} and let you know what I find. | Sure, I'll take a look{due}.
    | Thank you. I will look into it{due} and let you know what I find. | I'll take a look{due}.
+send | Of course, I'll send that over{due}. | Sure, I'll send that over{due}.
    | Certainly. I will send that to you{due}. | I'll send that{due}.
+agree | That's fine with me. | All good with me. | I am happy with that. | Fine by me.
+attend | I'd be glad to. Thanks for asking. | Count me in! | I would be delighted to. Thank you for asking. | Gladly.
+help | I can do that. | Sure, I can do that. | I would be happy to do that. | Will do.
yes | Yes. | Yes. | Yes. | Yes.
no | No. | No. | No. | No.
disagree | I'm afraid I can't agree to that. | Sorry, I can't agree to that. | I am afraid I cannot agree to that.
    | I can't agree to that.
object | I'd rather you didn't, I'm afraid. | Sorry, I'd rather you didn't. | I would prefer that you did not.
    | I'd rather you didn't.
pass | Thanks for thinking of me, but I'm afraid I have to say no. | Thanks for asking, but I'll pass this time.
    | Thank you for thinking of me, but I am afraid I must decline. | Thanks, but no.
refuse | I'm afraid I can't do that. | Sorry, I can't do that. | I am afraid I am unable to do that. | Sorry, I can't.
later | Let me check, and I'll get back to you{due}. | I'll check and get back to you{due}.
    | I will look into this and reply{due}. | I'll get back to you{due}.
on it | I'm on it now, and I'll update you as soon as I can. | On it! I'll keep you posted.
    | I am dealing with this now, and will update you as soon as I can. | On it now.
thanks | Thanks for letting me know. | Thanks for the heads-up! | Thank you for letting me know. | Noted, thanks.
sorry | I'm so sorry to hear that. | So sorry to hear that. | I am very sorry to hear that. | I'm so sorry.
congratulations | That's wonderful news. Congratulations! | Great news, congratulations!
    | My warmest congratulations. | Congratulations!
regrets | I'm afraid I can't make this meeting. | Sorry, I can't make this one.
    | I am afraid I am unable to attend this meeting. | Sorry, I can't make it.
keep | I'd like to keep our meeting on {agreed}. | Let's stick with {agreed}.
    | I would prefer to keep our meeting on {agreed}. | Let's keep {agreed}.
+ask when | I'd be glad to talk. Could you send me a few times that suit you? | Happy to talk! When suits you?
    | I would be pleased to talk. Could you let me have a few times that suit you? | When suits you?
+booked | {time} works for me. | {time} works great. | I am pleased to confirm {time}. | {time} works.
+invitation | The calendar invitation is for {length}{place}. | The invite is for {length}{place}.
    | The calendar invitation is for {length}{place}. |
+offers | I'm free for {length} at any of these times: | I could do {length} at any of these:
    | I am available for {length} at the following times: | I'm free for {length}:
+pick | Let me know which suits you, and I'll send an invitation. | Pick one and I'll send an invite.
    | Please let me know which is most convenient, and I will send an invitation. | Which suits you?
+opening | I hope all is well with you. | Hope you're doing well! | I hope this finds you well. |
+closing | If there's anything else you need from me in the meantime, just let me know.
    | If you need anything else in the meantime, just shout.
    | Should you need anything further in the meantime, please do not hesitate to write. |
"""
_ROWS = [[cell.strip() for cell in row.split("|")] for row in _TABLE.strip().replace("\n    ", " ").splitlines()]
PHRASES = {name.lstrip("+"): Wording(*wordings) for name, *wordings in _ROWS}
GOOD_NEWS = {name[1:] for name, *_ in _ROWS if name.startswith("+")}


class Phrasebook:
    """The phrases in one style, with one mail's times in their blanks."""

    def __init__(self, style: Style, **blanks: str) -> None:
        self.style, self._blanks = style, blanks
        self._names = {it.format(**blanks): name for name, wording in PHRASES.items() for it in wording if it}

    def say(self, name: str) -> str:
        """The sentence in the owner's style. If that has a phrase that the owner avoids, another wording stands in."""
        style, wording = self.style, PHRASES[name]
        wanted = wording.short if style.length == "short" else getattr(wording, style.tone)
        # A courtesy that the owner struck out is dropped, not reworded.
        options = [it.format(**self._blanks) for it in ((wanted, *wording) if wording.short else (wanted, ""))]
        allowed = (it for it in options if not any(has_phrase(it, phrase) for phrase in style.avoid_phrase))
        return next(allowed, options[0])

    def restyled(self, text: str) -> str:
        """The text with each sentence of this book in its present style. All other words stay as they are."""
        lines = ([self.say(self._names[it]) if it in self._names else it for it in line] for line in self._split(text))
        return "\n".join(" ".join(filter(None, line)) for line in lines).strip()

    def is_good_news(self, text: str) -> bool:
        """Whether the text is made only of this book's good news. Steward cannot tell that of anyone's own words."""
        parts = [it for line in self._split(text) for it in line if it and not it.startswith(("- ", "> "))]
        return bool(parts) and all(self._names.get(it) in GOOD_NEWS for it in parts)

    def _split(self, text: str) -> Iterator[list[str]]:
        """Each line as sentences, but with the sentences of one phrase kept together."""
        for line in text.splitlines():
            parts = SENTENCE_END.split(line)
            for place in reversed(range(len(parts) - 1)):
                if (both := " ".join(parts[place : place + 2])) in self._names:
                    parts[place : place + 2] = [both]
            yield parts
