"""Every sentence that a built-in reply can say by itself. No blank is ever filled with words from the mail."""

from typing import NamedTuple

from agent.engines.builtin.replies.letter import has_phrase
from agent.memory.rules import Style


class Wording(NamedTuple):
    neutral: str
    casual: str
    formal: str
    short: str  # empty for a courtesy, which a short reply leaves out


# Each row is a name, and then its wordings in the order above.
_TABLE = """
yes to review | Thanks, I'll review it and send you my comments{when}.
    | Sure, I'll have a read and tell you what I think{when}.
    | Thank you. I will review it and let you have my comments{when}. | I'll review it{when}.
yes to look | Thanks, I'll take a look{when} and let you know what I find. | Sure, I'll take a look{when}.
    | Thank you. I will look into it{when} and let you know what I find. | I'll take a look{when}.
yes to send | Of course, I'll send that over{when}. | Sure, I'll send that over{when}.
    | Certainly. I will send that to you{when}. | I'll send that{when}.
yes to approval | Yes, that's fine with me. | Yes, all good with me. | Yes, I am happy to confirm that. | Yes, agreed.
yes to permission | Yes, that's fine. | Sure, that's fine. | Yes, that would be fine. | Yes, fine.
yes to invitation | Yes, I'd be glad to. Thanks for asking. | Yes, count me in!
    | Yes, I would be delighted to. Thank you for asking. | Yes, gladly.
yes to favour | Yes, I can do that. | Sure, I can do that. | Yes, I would be happy to. | Yes, will do.
yes | Yes. | Yes! | Yes. | Yes.
no to approval | I'm afraid I can't agree to that. | Sorry, I can't agree to that.
    | I am afraid I cannot agree to that. | Sorry, no.
no to permission | I'm afraid that won't work. | Sorry, that won't work.
    | I am afraid that will not be possible. | Sorry, no.
no to invitation | Thanks for thinking of me, but I'm afraid I have to say no.
    | Thanks for asking, but I'll pass this time. | Thank you for thinking of me, but I am afraid I must decline.
    | Thanks, but no.
no to favour | Sorry, I'm afraid I can't do that. | Sorry, I can't do that. | I am afraid I am unable to do that.
    | Sorry, I can't.
no | No, I'm afraid not. | No, sorry. | No, I am afraid not. | No.
later | Let me check, and I'll get back to you{when}. | Let me check, and I'll get back to you{when}.
    | I will look into this and reply{when}. | I'll get back to you{when}.
on it | I'm on it now, and I'll update you as soon as I can. | On it! I'll keep you posted.
    | I am dealing with this now, and will update you as soon as I can. | On it now.
done | That's done. | All done! | That has been done. | Done.
thanks | Thanks for letting me know. | Thanks for the heads-up! | Thank you for letting me know. | Noted, thanks.
sorry to hear | I'm so sorry to hear that. | I'm so sorry to hear that. | I am very sorry to hear that. | I'm so sorry.
congratulations | That's wonderful news. Congratulations! | Great news, congratulations!
    | My warmest congratulations. | Congratulations!
regrets | I'm afraid I can't make this meeting. | Sorry, I can't make this one.
    | I am afraid I am unable to attend this meeting. | Sorry, I can't make it.
taken | I'm afraid the time you suggested doesn't work for me. | Sorry, I can't make that time.
    | Unfortunately, I am not available at the time you proposed. | I can't make that time.
passed | I'm sorry that I didn't answer in time. | Sorry I didn't get to this in time!
    | I apologise for not replying in time. | Sorry for the late reply.
booked | {when} works for me. | {when} works great. | I am pleased to confirm {when}. | {when} works.
invitation | The calendar invitation is for {length}{place}. | The invite is for {length}{place}.
    | The calendar invitation is for {length}{place}. |
glad to meet | I'd be glad to. | Happy to! | I would be pleased to. |
offer | I could do {length} on {when}. Would that work for you? | I've got {length} free on {when}. Any good?
    | I am available for {length} on {when}. Would that be convenient? | How about {when}, for {length}?
offers | I'm free for {length} at any of these times: | I could do {length} at any of these:
    | I am available for {length} at the following times: | I'm free for {length}:
pick | Let me know which suits you, and I'll send an invitation. | Pick one and I'll send an invite.
    | Please let me know which is most convenient, and I will send an invitation. | Which suits you?
opening | I hope all is well with you. | Hope you're doing well! | I hope this finds you well. |
closing | If there's anything else you need from me in the meantime, just let me know.
    | If you need anything else in the meantime, just shout.
    | Should you need anything further in the meantime, please do not hesitate to write. |
"""
_ROWS = ([cell.strip() for cell in row.split("|")] for row in _TABLE.strip().replace("\n    ", " ").splitlines())
PHRASES = {name: Wording(*wordings) for name, *wordings in _ROWS}


def say(style: Style, name: str, **blanks: str) -> str:
    """The sentence in the owner's style. If that uses a phrase that the owner avoids, another wording stands in."""
    wording = PHRASES[name]
    wanted = wording.short if style.length == "short" else getattr(wording, style.tone)
    # A courtesy that the owner struck out is dropped, not reworded.
    options = [option.format(**blanks) for option in ((wanted, *wording) if wording.short else (wanted, ""))]
    allowed = (option for option in options if not any(has_phrase(option, phrase) for phrase in style.avoid_phrase))
    return next(allowed, options[0])
