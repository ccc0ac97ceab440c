"""People's names and mail addresses."""

import re
from email.message import Message
from email.utils import getaddresses, parseaddr, quote

import idna

from agent.caches import text_cache

LOCAL_PART = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]{1,64}", re.ASCII)
NAME_THEN_ADDRESS = re.compile(r"([^<>@]*)[\s<]([^\s<>]+@[^\s<>]+)>?")
SUFFIXES = ("inc", "ltd", "llc", "jr", "sr", "phd", "md")

split_address = text_cache(4096)(parseaddr)  # slow, and every rule and check asks who wrote a mail


def in_ascii(address: str) -> str:
    """The address in the plain ASCII that every mail server takes, or "" if it has no such form."""
    local, _, domain = address.rpartition("@")
    try:
        if LOCAL_PART.fullmatch(local) and "=?" not in local:
            return f"{local}@{idna.encode(domain, uts46=True).decode()}"
    except UnicodeError:
        pass
    return ""


def addresses_in(*headers: str) -> list[str]:
    """The bare addresses in headers or typed lists of people, as they were written."""
    named = (pair for header in headers for pair in getaddresses([header.replace(";", ",").strip(", ")]))
    return [address for _, address in named if address]


def as_header(typed: str) -> str:
    """One person as a From header, with any brackets or quotation marks that were left out. "" if it is not one."""
    if in_ascii(parseaddr(typed)[1]) and typed.count("@") == 1:
        return typed
    if not (found := NAME_THEN_ADDRESS.fullmatch(typed.strip())) or not in_ascii(found[2]):
        return ""
    name = found[1].strip(' ,"')
    plain = f"{name} <{found[2]}>"
    return plain if parseaddr(plain) == (name, found[2]) else f'"{quote(name)}" <{found[2]}>'


def in_speaking_order(name: str) -> str:
    """Turns "Ito, Ken" into "Ken Ito"."""
    family, comma, given = (part.strip() for part in name.partition(","))
    return f"{given} {family}" if comma and given.rstrip(".").lower() not in SUFFIXES else name


BRACKETED_ID = re.compile(r"<([^<>\s]+)>")


def ids_in(message: Message, *headers: str) -> list[str]:
    """The Message-IDs in some headers, without their angle brackets."""
    return [id for name in headers for id in BRACKETED_ID.findall(str(message.get(name, "")))]
