"""Stock phrases and senders' roles. They stand in for the headers that typed or pasted mail lacks.

Fitting decides how much each counts, and for which kinds.
"""

import re

from agent.engines.builtin.triage.sentences import words_of
from agent.mail.message import Email

PHRASES = {
    name: re.compile(rf"\b(?:{pattern})")
    for name, pattern in {
        "nothing to do": r"no (?:further )?(?:action|reply|response|need to)|nothing (?:is )?needed|do not reply",
        "for information": r"fyi\b|for your (?:info|records|reference|files)|heads.up|so you know|letting you know",
        "reminder": r"reminder|don't forget",
        "last day": r"deadline|due (?:on|by|in|this)|closes|last day|cut-off|must be|mandatory",
        "personnel": r"enrol|benefits|timesheet|payroll|portal|compliance|employees",
        "renewal": r"renew|expir|subscription|membership",
        "downtime": r"maintenance|downtime|unavailable|offline|outage|interruption",
        "measurement": r"threshold|exceeded|usage|detected|alert|alarm",
        "away": r"out of (?:the )?office|on (?:vacation|holiday|leave|pto)|sick|day off|i'm away|back on",
        "progress": r"on track|progress|milestone|blockers|status|update:",
        "good news": r"(?:pleased|excited|thrilled|delighted|proud) to|welcom|effective (?:\d|immediately)",
        "periodical": r"newsletter|digest|edition|this (?:week|month)'s|in this issue|round-?up|bulletin",
        "bargain": r"\d ?% off|discount|limited.time|exclusive|free (?:trial|shipping)|sale\b|save (?:up to|\d|\$)",
        "call to action": r"(?:shop|buy|order|register|act|up|upgrade|start) (?:now|today)|don't miss|learn more",
        "stranger": r"came across|i noticed|my name is|your (?:profile|website|company)|introduce (?:myself|our)",
        "selling": r"we (?:help|speciali|provide|offer)|like yours|our (?:platform|solution|clients|agency)|demo\b",
        "rsvp": r"rsvp|invite you|like to (?:attend|join|come)|interested in (?:attending|joining)",
        "booking a visit": r"(?:schedule|book|make|arrange) (?:an?|your) (?:\S+ )?(?:appointment|visit)|(?:are|is) due",
        "reactions": r"liked|followers?\b|tagged|viewed your|connection request|friend request|your post",
        "urgent": r"urgent|critical|immediate|asap|blocking|right away",
    }.items()
}
SENDERS = {
    "office": "hr people benefits payroll compliance facilities finance human",
    "systems": "it admin sysadmin system helpdesk devops ops monitoring status security",
    "builds": "ci build builds deploy jenkins github gitlab jira",
    "accounts": "billing accounts receipts orders renewals membership",
    "publisher": "newsletter news digest editor comms communications",
    "seller": "marketing sales offers deals promotions rewards store",
}
ROLE_OF_SENDER = {word: role for role, words in SENDERS.items() for word in words.split()}


def find_cues(email: Email, gist: str) -> set[str]:
    places = {"says": gist.lower().replace("’", "'"), "is headed": email.subject[:200].lower()}
    mailbox = words_of(email.author[:200].partition("@")[0])
    phrases = {f"{at} {name}" for at, text in places.items() for name, phrase in PHRASES.items() if phrase.search(text)}
    return phrases | {f"from {ROLE_OF_SENDER[word]}" for word in mailbox if word in ROLE_OF_SENDER}
