"""Screens each mail when it is sorted, and again once it is read.

The engine judges what a mail asks, and code checks who sent it.
"""

import re
from collections.abc import Iterator, Sequence
from email.utils import parseaddr
from typing import Any, Protocol

from agent.feature import Feature
from agent.mail.context import MailContext
from agent.mail.headers import fails_dmarc, is_from_owner, is_own, is_personal
from agent.mail.message import Email, Mail
from agent.mail.readings import Risk, RiskKind
from agent.mail.senders.known import Sender, sender_table
from agent.mail.senders.lookalikes import domain_of, likeness, name_key, parts, spellings


class FraudEngine(Protocol):
    def find_risks(self, context: MailContext, mail: Mail) -> list[Risk]:
        """The requests of a kind that fraud relies on. This runs for every mail, so it must be cheap."""
        return mail.reading.risks if mail.reading else []


def screen(mail: Mail, context: MailContext) -> dict[str, Any] | None:
    engine: FraudEngine = context.engine
    warnings = [] if is_own(context, mail) else find_warnings(context, mail, engine.find_risks(context, mail))
    return {"warnings": warnings} if warnings else None


def screen_the_reading(mail: Mail, context: MailContext) -> dict[str, Any] | None:
    if mail.warnings or mail.is_genuine or not (mail.reading and mail.reading.risks):
        return None
    return {"warnings": find_warnings(context, mail, mail.reading.risks)}


ASKS_FOR: dict[RiskKind, str] = {
    "payment": "It asks for a payment, and Steward has seen no mail from you to this address",
    "bank details": "It gives new bank details, or asks for yours",
    "password": "It asks for a password, a code or a sign-in",
}
ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}\w")


def find_warnings(context: MailContext, email: Email, risks: Sequence[Risk]) -> list[str]:
    """The fraud warnings for a mail.

    Signs that are also common in honest mail count only if it makes a risky request too.
    """
    sender = sender_table(context).get(email.sender)
    is_trusted = bool(sender and sender.is_trusted) or is_from_owner(context, email)
    signs = [f"It failed the DMARC check, so it may not come from {domain_of(email.sender)}."] * fails_dmarc(email)
    if email.poses_as_owner and (risks or email.references):
        signs.append("It bears your own address, but it is not in your Sent folder.")
    if not is_trusted:
        is_new = not sender or sender.is_suspect
        posing = _borrowed_name(context, email, bool(risks)) if is_new or risks else ""
        signs += [posing, _lookalike(context, email.sender, bool(risks or posing)) if is_new or risks else ""]
    signs = list(filter(None, [*signs, *_diverted_replies(context, email, bool(risks))]))
    for risk in {risk.kind: risk for risk in risks}.values():
        kind, quote = risk.kind, risk.quote
        if kind != "payment" or not is_trusted or signs:
            words = "It asks for a payment" if kind == "payment" and is_trusted else ASKS_FOR[kind]
            signs.append(f"{words}: “{' '.join(quote.split())[:200]}”" if quote else f"{words}.")
    return signs


def _owner(context: MailContext) -> Sender:
    name, address = context.settings.owner_name, context.settings.owner_address
    return Sender(id=address, name=name, name_key=name_key(name), domain=domain_of(address), is_correspondent=True)


def _borrowed_name(context: MailContext, email: Email, is_risky: bool) -> str:
    if not email.sender or not (is_risky or is_personal(email)):
        return ""
    owner, table = _owner(context), sender_table(context)
    key, domain = name_key(email.sender_name), domain_of(email.sender)
    shown = ADDRESS.search(email.sender_name[:300].lower())
    if shown and domain_of(shown[0]) != domain and (domain_of(shown[0]) == owner.domain or table.get(shown[0])):
        return f"It shows the address {shown[0]} as its name, but comes from {email.sender}."
    if key and key == owner.name_key and domain != owner.domain:
        return f"It bears your own name, but comes from {email.sender}."
    for known in table.where(name_key=key, is_suspect=False) if key else []:
        if known.id == email.sender:  # this address had the name first
            break
        is_known = known.is_correspondent or (known.domain == owner.domain and not known.is_bulk)
        if (is_known and known.domain != domain) or (is_risky and domain != owner.domain):
            return f"You know {known.name} as {known.id}, but this comes from {email.sender}."
    return ""


def _lookalike(context: MailContext, address: str, is_risky: bool) -> str:
    owner, domain = _owner(context), domain_of(address)
    if not domain or domain == owner.domain:
        return ""
    near = sender_table(context).where(spellings=[*spellings(domain), *parts(address)], is_suspect=False)
    if any(known.domain == domain and known.is_trusted for known in near):
        return ""
    for known in (owner, *near):
        if known.domain == domain:  # this domain was known first
            break
        how = likeness(address, known.domain)
        is_close = known is owner or (how == "misspelt" and known.is_correspondent)
        if how and (is_risky or is_close or how == "twin"):
            whose = "your own domain" if known is owner else "a domain that you know"
            return f"The address {address} is not at {known.domain}. It only looks like {whose}."
    return ""


def _diverted_replies(context: MailContext, email: Email, is_risky: bool) -> Iterator[str]:
    for _, address in map(parseaddr, email.reply_to[:5]):
        address, known = address.lower(), sender_table(context).get(address.lower())
        is_elsewhere = "@" in address and domain_of(address) != domain_of(email.sender)
        is_lookalike = likeness(address, domain_of(email.sender)) in ("twin", "misspelt")
        if is_elsewhere and (is_risky or is_lookalike) and not (known and known.is_trusted):
            yield f"Your reply would go to {address}, and not to the sender."


fraud = Feature("fraud", after_sort=screen, after_read=screen_the_reading)
