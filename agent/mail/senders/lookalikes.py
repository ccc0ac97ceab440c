"""Finds names and domains that look alike to a reader."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Literal

from publicsuffixlist import PublicSuffixList

MAX_LABEL = 63
SHORTEST_MISSPELT = 6  # shorter names, such as gmail and ymail, differ by one letter by chance
SHORTEST_BORROWED = 4
# Digits, and Cyrillic and Greek letters, that pass for Latin ones.
TWINS = str.maketrans("i105аеорсухіјѕԁοανρτıɡ", "llosaeopcyxljsdoavptlg")

Likeness = Literal["twin", "misspelt", "borrowed"]

_suffixes = cache(PublicSuffixList)


def domain_of(address: str) -> str:
    """The part of an address that its owner registered: "firm.co.uk" for ana@mail.firm.co.uk."""
    host = address.rpartition("@")[2].lower()[-255:]
    return _suffixes().privatesuffix(host) or host


def name_key(name: str) -> str:
    """A key that is the same for "Ito, Ken" and "Ken Ito (CEO)".

    It is empty for a single word, which many people share.
    """
    words = re.findall(r"[^\W_]{2,}", _skeleton(re.sub(r"\(.*?\)|\S+@\S+", " ", name[:100])))
    return " ".join(sorted(words)) if len(words) > 1 else ""


def spellings(domain: str) -> list[str]:
    """The domain's name, whole and with each letter left out in turn.

    Two names that differ by one typo share one of these.
    """
    name = _name(domain)
    slips = [name[:at] + name[at + 1 :] for at in range(len(name))] if len(name) >= SHORTEST_MISSPELT else []
    return sorted({name, *slips})


def parts(address: str) -> set[str]:
    """The names that may be borrowed in an address: "firm" in firm-billing.com and in firm.com.example.net."""
    labels = [_skeleton(_decoded(label)).split("-")[:6] for label in address.rpartition("@")[2].split(".")[-6:-1]]
    runs = {"".join(words[a:b]) for words in labels for a in range(len(words)) for b in range(a + 1, len(words) + 1)}
    return {run for run in runs if len(run) >= SHORTEST_BORROWED}


def likeness(address: str, known: str) -> Likeness | None:
    """How an address imitates a known domain, if it does."""
    domain = domain_of(address)
    if domain == known:
        return None
    if _name(domain) == _name(known):
        return "borrowed" if domain.partition(".")[0] == known.partition(".")[0] else "twin"
    if len(_name(known)) >= SHORTEST_MISSPELT and not set(spellings(domain)).isdisjoint(spellings(known)):
        return "misspelt"
    return "borrowed" if _name(known) in parts(address) else None


def _name(domain: str) -> str:
    return _skeleton(_decoded(domain.partition(".")[0][:MAX_LABEL])).replace("-", "")


def _decoded(label: str) -> str:
    with suppress(UnicodeError):
        return label[4:MAX_LABEL].encode().decode("punycode") if label.startswith("xn--") else label
    return label


def _skeleton(text: str) -> str:
    letters = (
        it for it in unicodedata.normalize("NFKD", text.casefold()) if unicodedata.category(it) not in ("Mn", "Cf")
    )
    return "".join(letters).translate(TWINS).replace("rn", "m").replace("vv", "w")
