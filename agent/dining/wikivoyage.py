"""Wikivoyage: from the name of a place to its article, its districts and their listings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from agent.dining.cache import Cache
from agent.dining.findings import Findings
from agent.dining.listings import read_listings
from agent.dining.mediawiki import MediaWiki, Page
from agent.dining.places import Credit, Place
from agent.dining.wishes import Wish
from agent.dining.words import holds, listed, simple, word_set
from agent.memory.words import WORD
from agent.settings import Settings

LICENCE, LICENCE_URL = "CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/"
MAX_LINKED_DISTRICTS = 6
SMALL_WORDS = word_set("de del di do da la le les en sur am an der im of on upon the and es")

AMBIGUOUS = re.compile(r"\{\{\s?(?:disamb\w*|dab)\s?[|}]", re.IGNORECASE)
WIDE_AREA = re.compile(r"\{\{\s?(?:outline|usable|guide|star|extra) ?(?:region|country|continent)", re.IGNORECASE)
OPTION = re.compile(r"^\*[^\[\n]{0,40}\[\[([^\[\]|#:\n]{1,100})[^\n]*", re.MULTILINE)
LINKED_DISTRICT = re.compile(r"region\d{1,2}name ?= ?\[\[([^\[\]|#:\n]{1,100})")
NOT_IN_A_TITLE = re.compile(r"[#<>\[\]|{}:\x00-\x1f]")


@dataclass(frozen=True)
class Guide:
    """The result of looking up a name.

    It has no title if nothing was found, and has options if the name is ambiguous.
    """

    title: str = ""
    places: list[Place] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)  # each title, with the line that explains it
    is_wide: bool = False


_guides: Cache[Guide] = Cache(seconds=24 * 3600, size=200)


class Wikivoyage:
    name = "Wikivoyage"

    def __init__(self, url: str, contact: str = "") -> None:
        self._wiki = MediaWiki(self.name, url, contact)

    def search(self, wish: Wish) -> Findings:
        name, *wider = [part.strip() for part in NOT_IN_A_TITLE.sub(" ", wish.place).split(",")]
        around = [*wider, *(NOT_IN_A_TITLE.sub(" ", place).rpartition(",")[2].strip() for place in wish.near)]
        # The city spoken of comes first: in Boston, "Brighton" is a district.
        cities = [*map(self._guide, around[:1]), *filter(None, map(self._cached, around[1:]))]
        for city in cities:
            if district := [place for place in city.places if simple(name) in _names_in(f"/{place.area}")]:
                return Findings(district)
            if title := _chosen(city, [name]):  # the answer to "Which Portland?"
                return Findings(self._guide(title).places)
        guide = self._guide(name, wider[0] if wider else "")
        if title := _chosen(guide, around):
            guide = self._guide(title)
        if guide.places:
            return Findings(guide.places)
        for city in cities:
            if near := _mentioning(name, city.places):
                return Findings(near)
            if near := [place for place in city.places if holds(simple(place.description), simple(name))]:
                return Findings(near, remark=f"These listings mention {name}, but may not be there.")
        if wider and cities[0].places:
            return Findings(cities[0].places, remark=f"I found no guide to {name}, so I looked in all of {wider[0]}.")
        shorter = name.rpartition(" ")[0]  # in lower case, a name's end cannot be told from the next word
        if not guide.title and (city := self._guide(shorter)).places:
            return Findings(city.places, remark=f"I took “{name}” to mean {city.title}.")
        return Findings(remark=_why_empty(name, guide))

    def _cached(self, name: str) -> Guide | None:
        return _guides.get((self._wiki.url, simple(name)))

    def _guide(self, name: str, within: str = "") -> Guide:
        key = f"{name} {within}"
        if known := self._cached(key):
            return known
        with self._wiki.lock:  # whoever waited here for the same city finds it in the cache
            return _guides.fetch((self._wiki.url, simple(key)), lambda: self._look_up(name, within))

    def _look_up(self, name: str, within: str) -> Guide:
        if not simple(name):
            return Guide()
        pages = self._wiki.pages(list(dict.fromkeys(_titles(name, within))))
        if not pages:
            hits = [
                title
                for title in self._wiki.search(" ".join(WORD.findall(name.lower())))
                if simple(name) in _names_in(title)
            ]
            if len(hits) > 1:
                return Guide(name, options={title: title for title in hits})
            pages = self._wiki.pages(hits) if hits else {}
        if not (page := next(iter(pages.values()), None)):
            return Guide()
        # Keyed by title too, so that another name for the same city reuses its districts.
        return _guides.fetch((self._wiki.url, simple(page.title)), lambda: self._read(page))

    def _read(self, page: Page) -> Guide:
        if AMBIGUOUS.search(page.text):
            return Guide(page.title, options={line[1].strip(): line[0] for line in OPTION.finditer(page.text)})
        if WIDE_AREA.search(page.text):
            return Guide(page.title, self._listings(page), is_wide=True)
        districts = self._wiki.subpages(page.title)
        if not districts and (linked := LINKED_DISTRICT.findall(page.text)[:MAX_LINKED_DISTRICTS]):
            boroughs = self._wiki.pages(linked).values()
            districts = [part for borough in boroughs for part in (borough, *self._wiki.subpages(borough.title))]
        return Guide(page.title, [place for part in (page, *districts) for place in self._listings(part)])

    def _listings(self, page: Page) -> list[Place]:
        credit = Credit(source=self.name, url=page.url, licence=LICENCE, licence_url=LICENCE_URL)
        return read_listings(page.text, page.title.rpartition("/")[2], credit)


def open_wikivoyage(settings: Settings) -> Wikivoyage | None:
    return Wikivoyage(settings.wikivoyage_url, settings.contact) if settings.wikivoyage_url else None


def _titles(name: str, within: str) -> Iterator[str]:
    """Likely titles, most exact first. A title's letter case matters, and people type "rio de janeiro"."""
    if within:
        yield from (f"{_capitals(name)} ({_capitals(within)})", f"{_capitals(within)}/{_capitals(name)}")
    yield from (_capitals(name), name, name.title(), f"The {_capitals(name)}")
    if len(name) <= 3:
        yield name.upper()
    parts = _capitals(name).split()
    for cut in range(1, len(parts)):  # "portland oregon", "boston north end" and "north end boston"
        first, last = " ".join(parts[:cut]), " ".join(parts[cut:])
        yield from (f"{first} ({last})", f"{first}/{last}", f"{last}/{first}")


def _capitals(name: str) -> str:
    def capital(word: re.Match[str]) -> str:
        return word[0] if word.start() and word[0] in SMALL_WORDS else word[0][0].upper() + word[0][1:]

    return re.sub(r"[^\s/(-]+", capital, name.lower() if name.isupper() else name)


def _names_in(title: str) -> set[str]:
    """The names that a title answers to: "Leeds/Hyde Park-Headingley" is also "Hyde Park" and "Headingley"."""
    _, in_city, last = title.rpartition("/")
    names = [title, last, last.partition(" (")[0], *(re.split(r"[-–]| and ", last) if in_city else [])]
    return {simple(name) for name in names}


def _chosen(guide: Guide, hints: list[str]) -> str:
    """The option of an ambiguous name that a hint singles out."""
    for hint in hints:
        meant = [title for title, line in guide.options.items() if holds(simple(line), simple(hint))]
        if len(meant) == 1 and simple(hint) != simple(guide.title):
            return meant[0]
    return ""


def _mentioning(name: str, places: list[Place]) -> list[Place]:
    """The places by a street or landmark that has no article of its own."""
    name = simple(name).removesuffix(" station")
    return [place for place in places if holds(simple(f"{place.area} {place.address} {place.directions}"), name)]


def _why_empty(name: str, guide: Guide) -> str:
    if guide.options:
        return f"Which {guide.title} do you mean: {listed(list(guide.options)[:6], 'or')}?"
    if guide.is_wide:
        return f"{guide.title} is a large area. Which town or city are you in?"
    if guide.title:
        return f"Wikivoyage's guide to {guide.title} lists no places to eat."
    return f"Wikivoyage has no guide to “{name}”. Check the spelling, or name the city it is in."
