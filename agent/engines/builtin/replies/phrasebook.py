"""Every sentence that a built-in reply can say, in each tone and in short."""

import re
from typing import NamedTuple

from agent.engines.builtin.replies.letter import has_phrase
from agent.memory.rules import Style


class Wording(NamedTuple):
    neutral: str
    casual: str
    formal: str
    short: str  # empty for a courtesy, which a short reply leaves out


PHRASES = {
    "thanks": Wording("Thanks for your message.", "Thanks for the note!", "Thank you for your message.", ""),
    "thanks for news": Wording(
        "Thanks for letting me know.", "Thanks for the heads-up!", "Thank you for letting me know.", "Noted, thanks."
    ),
    "sad news": Wording(
        "I'm so sorry to hear that.", "I'm so sorry to hear that.", "I am very sorry to hear that.", "I'm so sorry."
    ),
    "unwell": Wording(
        "I'm sorry that you're unwell.", "Sorry you're not well!", "I am sorry to hear that you are unwell.", ""
    ),
    "complaint": Wording(
        "Thanks for telling me, and I'm sorry about this.",
        "I'm really sorry about this.",
        "Thank you for telling me, and please accept my apologies.",
        "I'm sorry about this.",
    ),
    "glad news": Wording("Congratulations!", "Congratulations!", "My warmest congratulations.", "Congratulations!"),
    "thanks for materials": Wording(
        "Thanks for sending {what}.", "Got {what}, thanks!", "Thank you for sending {what}.", "Got {what}."
    ),
    "thanks for report": Wording(
        "Thanks for reporting this, and sorry for the trouble.",
        "Thanks for flagging this, and sorry about that!",
        "Thank you for reporting this, and I apologise for the disruption.",
        "",
    ),
    "thanks for invitation": Wording(
        "Thanks for the invitation{to}.",
        "Thanks for the invite{to}!",
        "Thank you for your kind invitation{to}.",
        "Thanks for the invitation.",
    ),
    "problem": Wording(
        "I'll look into it and send you an update {when}.",
        "I'll dig into it and update you {when}.",
        "I will investigate and send you an update {when}.",
        "I'll look into it and update you {when}.",
    ),
    "review": Wording(
        "I'll review {what} and send you my comments {when}.",
        "I'll have a look at {what} and get back to you {when}.",
        "I will review {what} and let you have my comments {when}.",
        "I'll review {what} {when}.",
    ),
    "follow up": Wording(
        "I'll get back to you about {what} {when}.",
        "I'll let you know about {what} {when}.",
        "I will respond regarding {what} {when}.",
        "I'll reply on {what} {when}.",
    ),
    "look into": Wording(
        "I'll look into {what} and get back to you {when}.",
        "Let me look into {what}, and I'll get back to you {when}.",
        "I will look into {what} and reply {when}.",
        "I'll get back to you {when}.",
    ),
    "follow up too": Wording(
        "I'll come back to you on {what} at the same time.",
        "I'll let you know about {what} then too.",
        "I will respond regarding {what} at the same time.",
        "Same for {what}.",
    ),
    "event": Wording(
        "I'll check my calendar and let you know {when} whether I can make it.",
        "Let me check my calendar, and I'll tell you {when} if I can make it.",
        "I will consult my calendar and let you know {when} whether I am able to attend.",
        "I'll let you know {when} if I can make it.",
    ),
    "no time yet": Wording(
        "I'll check my calendar and get back to you about a time {when}.",
        "Let me check my calendar, and I'll send you a time {when}.",
        "I will consult my calendar and propose a time {when}.",
        "I'll suggest a time {when}.",
    ),
    "deadline": Wording(
        "I've noted that you need this {when}.",
        "I know you need this {when}.",
        "I have noted that this is needed {when}.",
        "Noted that it's due {when}.",
    ),
    "late": Wording(
        "I'm sorry to have missed your deadline.",
        "Sorry I missed the deadline!",
        "I apologise for having missed your deadline.",
        "Sorry I missed the deadline.",
    ),
    "taken": Wording(
        "I'm afraid the time you suggested doesn't work for me.",
        "Sorry, I can't make that time.",
        "Unfortunately, I am not available at the time you proposed.",
        "I can't make that time.",
    ),
    "passed": Wording(
        "I'm sorry that I didn't answer in time.",
        "Sorry I didn't get to this in time!",
        "I apologise for not replying in time.",
        "Sorry for the late reply.",
    ),
    "booked": Wording(
        "{when} works for me.", "{when} works great.", "I am pleased to confirm {when}.", "{when} works."
    ),
    "invitation with purpose": Wording(
        "I've sent you an invitation to discuss {what} ({length}{place}).",
        "I've sent an invite to talk about {what} ({length}{place}).",
        "I have sent you an invitation to discuss {what} ({length}{place}).",
        "Invite sent for {what} ({length}{place}).",
    ),
    "invitation": Wording(
        "I've sent you an invitation for {what}{place} ({length}).",
        "I've sent an invite for {what}{place} ({length}).",
        "I have sent you an invitation for {what}{place} ({length}).",
        "Invite sent for {what}{place} ({length}).",
    ),
    "link": Wording(
        "The link is in the invitation.", "The link's in there.", "You will find the link in the invitation.", ""
    ),
    "glad to meet": Wording("I'd be glad to {what}.", "Happy to {what}!", "I would be pleased to {what}.", ""),
    "offer": Wording(
        "I could do {length} on {when}. Would that work for you?",
        "I've got {length} free on {when}. Any good?",
        "I am available for {length} on {when}. Would that be convenient?",
        "How about {when}, for {length}?",
    ),
    "offers": Wording(
        "I'm free for {length} at any of these times:",
        "I could do {length} at any of these:",
        "I am available for {length} at the following times:",
        "I'm free for {length}:",
    ),
    "pick": Wording(
        "Let me know which suits you, and I'll send an invitation.",
        "Pick one and I'll send an invite.",
        "Please let me know which is most convenient, and I will send an invitation.",
        "Which suits you?",
    ),
    "if plans change": Wording(
        "Let me know if anything changes on your side.",
        "Shout if anything changes.",
        "Please let me know should your plans change.",
        "",
    ),
    "opening": Wording("I hope all is well with you.", "Hope you're doing well!", "I hope this finds you well.", ""),
    "closing": Wording(
        "If there's anything else you need from me in the meantime, just let me know.",
        "If you need anything else in the meantime, just shout.",
        "Should you need anything further in the meantime, please do not hesitate to write.",
        "",
    ),
}
IN_FULL = {
    "I'll": "I will",
    "I've": "I have",
    "I'm": "I am",
    "can't": "cannot",
    "it's": "it is",
    "Invite": "Invitation",
}
IN_FULL |= {"Got": "Thank you for", "Thanks": "Thank you", "thanks": "thank you", "How about": "May I suggest"}
INFORMAL = re.compile(rf"\b(?:{'|'.join(IN_FULL)})\b")


def say(style: Style, key: str, **blanks: str) -> str:
    """The sentence in the owner's style. If that uses a phrase that the owner avoids, another wording stands in."""
    wording = PHRASES[key]
    wanted = wording.short if style.length == "short" else getattr(wording, style.tone)
    if style.tone == "formal":
        wanted = INFORMAL.sub(lambda word: IN_FULL[word[0]], wanted)
    # A courtesy that the owner struck out is dropped, not reworded.
    options = [option.format(**blanks) for option in ((wanted, *wording) if wording.short else (wanted, ""))]
    allowed = (option for option in options if not any(has_phrase(option, phrase) for phrase in style.avoid_phrase))
    return next(allowed, options[0])
