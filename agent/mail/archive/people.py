"""Finds the address of someone whom the owner names."""

from email.utils import parseaddr

from agent.addresses import in_ascii
from agent.mail.context import MailContext
from agent.mail.message import Mail
from agent.memory.words import plain_words

RECENT = 50  # mails from a name, and as many to it, that are looked through
AUTOMATIC = ("list-id", "list-unsubscribe", "auto-submitted")


def people_called(context: MailContext, name: str) -> list[str]:
    """Everyone in the owner's mail who has this name or address, each once and written as in a header."""
    wanted, settings = set(plain_words(name)), context.settings
    reaches_out = settings.delivery != "outbox" or bool(settings.caldav_url)  # which nothing from a sample may do
    queries = [f'{field}:"{" ".join(wanted)}"' for field in ("from", "to")] if wanted else []
    found: dict[str, tuple[str, bool]] = {}
    for mail in (it for query in queries for it in context.archive.search(query, RECENT)):
        for person in [] if mail.warnings or (reaches_out and mail.origin == "sample") else _people(mail):
            shown, address = parseaddr(person)
            is_named = wanted <= set(plain_words(f"{shown} {address.partition('@')[0]}"))
            is_meant = address.lower() == name.lower() if "@" in name else is_named
            if is_meant and in_ascii(address) and address.lower() not in settings.own_addresses:
                is_personal = mail.headers.keys().isdisjoint(AUTOMATIC)
                found[address.lower()] = max(found.get(address.lower(), ("", False)), (person, is_personal), key=_rank)
    personal = [person for person, is_personal in found.values() if is_personal]
    return personal or [person for person, _ in found.values()]


def _people(mail: Mail) -> list[str]:
    return [mail.author, *mail.to, *mail.cc]


def _rank(found: tuple[str, bool]) -> tuple[bool, int]:
    return found[1], len(found[0])
