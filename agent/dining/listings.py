"""Reading the places to eat and drink out of a Wikivoyage article."""

import re
from contextlib import suppress
from itertools import pairwise

import mwparserfromhell
from mwparserfromhell.nodes import Template
from mwparserfromhell.wikicode import Wikicode

from agent.dining.places import Credit, Place
from agent.dining.wishes import Budget
from agent.dining.words import simple

MAX_LISTING = 4000  # characters
MAX_OPENINGS = 40  # of templates, links and tags in one listing; the parser is slow on deep nesting

COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
LANDMARK = re.compile(
    r"^(?P<level>={2,6})(?P<heading>[^=\n]{1,200})=|\{\{\s{0,9}(?P<template>eat|drink|listing)\s{0,9}\|",
    re.IGNORECASE | re.MULTILINE,
)
FIELDS = ("address", "directions", "phone", "hours", "price")
BUDGET_HEADINGS: dict[str, Budget] = {"budget": "cheap", "mid range": "mid", "midrange": "mid", "splurge": "splurge"}
# Templates that stand for words. Any other is dropped.
SHOWN_AS = {
    **{code: f"{sign}{{}}" for code, sign in {"eur": "€", "usd": "$", "gbp": "£", "jpy": "¥", "inr": "₹"}.items()},
    **{unit: f"{{}} {unit}" for unit in ("km", "m", "mi", "ft")},
    **dict.fromkeys(("station", "nowrap", "phone", "lang"), "{}"),
}


def read_listings(wikitext: str, area: str, credit: Credit) -> list[Place]:
    """The places in an article. Each listing is parsed separately, so that a broken one does not spoil the others."""
    text = COMMENT.sub("", wikitext).replace("\0", "")
    places, headings = [], {}
    for mark, following in pairwise([*LANDMARK.finditer(text), None]):
        assert mark
        if mark["heading"]:
            level = len(mark["level"])
            headings = {n: title for n, title in headings.items() if n < level} | {level: mark["heading"].strip()}
            continue
        end = min(following.start() if following else len(text), mark.start() + MAX_LISTING)
        fields = _fields(text[mark.start() : end])
        kind = _kind(mark["template"].lower(), fields.get("type", "").lower(), simple(headings.get(2, "")))
        if kind and simple(fields.get("name", "")):
            below = [title for level, title in headings.items() if level > 2]
            places.append(_place(fields, below).model_copy(update={"kind": kind, "area": area, "credits": [credit]}))
    return places


def _kind(template: str, stated: str, section: str) -> str:
    kind = (stated or section.partition(" ")[0]) if template == "listing" else template
    return kind if kind in ("eat", "drink") else ""


def _place(fields: dict[str, str], headings: list[str]) -> Place:
    latitude, longitude = _degrees(fields.get("lat", ""), 90), _degrees(fields.get("long", ""), 180)
    located = latitude is not None and longitude is not None
    return Place(
        name=fields["name"],
        description=fields.get("content") or fields.get("description", ""),
        budget=next((BUDGET_HEADINGS[simple(title)] for title in headings if simple(title) in BUDGET_HEADINGS), None),
        heading=", ".join(title for title in headings if simple(title) not in BUDGET_HEADINGS),
        latitude=latitude if located else None,
        longitude=longitude if located else None,
    ).model_copy(update={name: fields.get(name, "") for name in FIELDS})


def _fields(source: str) -> dict[str, str]:
    source = _until_closed(source)
    if sum(map(source.count, ("{{", "[", "<"))) > MAX_OPENINGS:
        return {}
    # An unclosed '' in one field would otherwise swallow the fields after it.
    nodes = mwparserfromhell.parse(source, skip_style_tags=True).nodes
    if not nodes or not isinstance(nodes[0], Template):
        return {}
    return {str(field.name).strip().lower(): _plain(field.value) for field in nodes[0].params}


def _until_closed(source: str) -> str:
    depth = 0
    for braces in re.finditer(r"\{\{|\}\}", source):
        depth += 1 if braces[0] == "{{" else -1
        if depth == 0:
            return source[: braces.end()]
    return ""


def _plain(value: Wikicode) -> str:
    for node in list(value.nodes):
        if isinstance(node, Template):
            given = [field.value.strip_code() for field in node.params if not field.showkey]
            name = str(node.name).strip().lower()
            value.replace(node, SHOWN_AS.get(name, "").format(given[-1 if name == "lang" else 0]) if given else "")
    for tag in value.filter_tags(recursive=False):
        if str(tag.tag).lower() in ("br", "ref"):
            value.replace(tag, " ")
    for link in value.filter_wikilinks(recursive=False):
        if str(link.title).lower().startswith(("file:", "image:")):
            value.remove(link)
    return " ".join(re.sub(r"'{2,}|[\ud800-\udfff]", "", value.strip_code()).split())


def _degrees(text: str, limit: int) -> float | None:
    with suppress(ValueError):
        return float(text) if abs(float(text)) <= limit else None
    return None
