"""What a mail's headers say about who or what sent it."""

import re

from agent.addresses import addresses_in
from agent.context import Context
from agent.mail.message import Email


def is_bulk(email: Email) -> bool:
    is_marked = email.headers.get("precedence", "").lower() in ("bulk", "list", "junk")
    return is_marked or not email.headers.keys().isdisjoint(("list-unsubscribe", "list-id"))


def is_personal(email: Email) -> bool:
    """Whether a person sent this mail directly.

    Lists and services often put other people's names on their own address.
    """
    return not (is_bulk(email) or "auto-submitted" in email.headers or "sender" in email.headers)


# Mail servers put this before the subject, as they put "Re:", and not all of them add a header that says so.
AUTOMATIC_REPLY = re.compile(
    r"(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of office autoreply|automatische? antwo\w+"
    r"|réponse automatique|res[pu]+[eo]sta autom[aá]tica|risposta automatica) ?:",
    re.I,
)


def is_auto_reply(email: Email) -> bool:
    is_marked = email.headers.get("auto-submitted", "").lower().startswith("auto-replied")
    return is_marked or "x-autoreply" in email.headers or bool(AUTOMATIC_REPLY.match(email.subject))


def is_automatic(email: Email) -> bool:
    return email.headers.get("auto-submitted", "no").lower() != "no" or is_auto_reply(email)


DMARC_FAILED = re.compile(r"(?:^|;)\s*dmarc\s*=\s*fail\b", re.I)


def fails_dmarc(email: Email) -> bool:
    """Whether the mail failed DMARC.

    Only the topmost result counts, because the owner's own server adds it above any that a sender forged.
    """
    return bool(DMARC_FAILED.search(email.headers.get("authentication-results", "")))


def is_from_owner(context: Context, email: Email) -> bool:
    """Whether these are the owner's words. Anyone can put the owner's address in From, so that alone is not enough."""
    return email.sender in context.settings.own_addresses and not (email.poses_as_owner or fails_dmarc(email))


def is_own(context: Context, email: Email) -> bool:
    """Whether the owner really wrote this mail, and to someone else."""
    return is_from_owner(context, email) and email.sender not in map(str.lower, addresses_in(*email.to))
