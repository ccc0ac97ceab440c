"""Who else is on a mail, and whether a reply should go to them too. Only the headers decide."""

from contextlib import suppress
from email.utils import parseaddr

from agent.errors import InputError
from agent.mail.message import Mail
from agent.mail.outgoing import MAX_RECIPIENTS, parse_recipients, reply_address
from agent.mail.senders.known import is_bulk
from agent.settings import Settings

A_FEW = 5  # with more people than this, a reply goes to the sender alone
AUTOMATIC = ("list-", "mailing-list", "x-mailing-list", "x-autoreply", "x-autorespond")  # how header names begin


def others_on(mail: Mail, settings: Settings) -> list[str]:
    """The addresses in To and Cc, without the owner's, the sender's and any that cannot be written to."""
    known = {*settings.own_addresses, mail.sender, *reply_address(mail).lower().split(", ")}
    others: dict[str, str] = {}
    for person in [] if mail.is_errand else [*mail.to, *mail.cc][:MAX_RECIPIENTS]:
        with suppress(InputError):
            others |= {it.lower(): it for it in parse_recipients(parseaddr(person)[1]) if it.lower() not in known}
    return list(others.values())


def usual_cc(mail: Mail, settings: Settings) -> str:
    """Everyone else, if a person wrote to the owner and copied a few others. Otherwise nobody."""
    if not mail.cc or mail.warnings or not _is_from_a_person(mail):
        return ""
    is_to_owner = any(parseaddr(person)[1].lower() in settings.own_addresses for person in mail.to)
    others = others_on(mail, settings)
    return ", ".join(others) if is_to_owner and len(others) <= A_FEW else ""


def _is_from_a_person(mail: Mail) -> bool:
    is_automatic = mail.headers.get("auto-submitted", "no").lower() != "no" or mail.kind == "bounce"
    return not (is_automatic or is_bulk(mail) or any(name.startswith(AUTOMATIC) for name in mail.headers))
