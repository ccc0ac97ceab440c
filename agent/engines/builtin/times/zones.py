"""Time zones, by abbreviation, place, offset, or as "my time" and "your time"."""

import re
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from agent.engines.builtin.times.scanner import D, H, Phrases, Scan

# People write EST all year, so an abbreviation stands for a place's clock. Of several, the sender's offset picks.
NAMES = {
    "et est edt eastern east_coast nyc boston miami atlanta washington": ["America/New_York"],
    "ct cdt central austin dallas houston": ["America/Chicago"],
    "cst": ["America/Chicago", "Asia/Shanghai"],
    "mt mdt mountain": ["America/Denver"],
    "mst": ["America/Denver", "America/Phoenix"],
    "pt pst pdt pacific west_coast california seattle san_francisco sf la": ["America/Los_Angeles"],
    "akst akdt alaska": ["America/Anchorage"],
    "hst hawaii": ["Pacific/Honolulu"],
    "brt brazil": ["America/Sao_Paulo"],
    "utc gmt zulu": ["UTC"],
    "bst uk british irish": ["Europe/London"],
    "wet west portugal": ["Europe/Lisbon"],
    "cet cest central_european german germany french france swiss spain italy munich": ["Europe/Berlin"],
    "eet eest eastern_european": ["Europe/Athens"],
    "msk": ["Europe/Moscow"],
    "wat": ["Africa/Lagos"],
    "sast": ["Africa/Johannesburg"],
    "gst": ["Asia/Dubai"],
    "ist": ["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"],
    "india indian delhi mumbai bangalore bengaluru": ["Asia/Kolkata"],
    "sgt": ["Asia/Singapore"],
    "hkt": ["Asia/Hong_Kong"],
    "china beijing": ["Asia/Shanghai"],
    "jst": ["Asia/Tokyo"],
    "kst korea": ["Asia/Seoul"],
    "awst": ["Australia/Perth"],
    "acst acdt": ["Australia/Adelaide"],
    "aet aest aedt": ["Australia/Sydney", "Australia/Brisbane"],
    "nzt nzst nzdt new_zealand nz": ["Pacific/Auckland"],
}
NOT_PLACES = re.compile(r"(?:this|that|next|any|some|same|the|a|good|start|on|in|lunch|each|every|what|which|of|have)$")
UNMISTAKABLE = r"[ecmp][sd]t|et(?! al)|[cp]t|utc|gmt|bst|ces?t|ist|jst|sgt|ae[sd]t|eastern|pacific|central(?! \w)"
AFTER_HOURS = rf"{H}(?:,? (?:on )?{D})?,? ?\(?"

OFFSETS = Phrases()  # read before clock times, which they look like
PHRASES = Phrases()


@cache
def _known() -> dict[str, list[str]]:
    cities = {name.rpartition("/")[2].lower(): [name] for name in sorted(available_timezones(), reverse=True)}
    names = {word: zones for words, zones in NAMES.items() for word in words.split()}
    return {name.replace("_", " "): zones for name, zones in (cities | names).items()}


def _keeps_senders_time(zone: str, scan: Scan) -> bool:
    return scan.sent_at.astimezone(ZoneInfo(zone)).utcoffset() == scan.sent_at.utcoffset()


def _named(words: str, scan: Scan) -> str | None:
    zones = _known().get(words, [])
    return next((zone for zone in zones if _keeps_senders_time(zone, scan)), zones[0]) if zones else None


@OFFSETS.reads("Z", r"(?:utc|gmt) ?(?P<sign>[+-])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>[0-5]\d))?")
def _offset(match: re.Match[str], scan: Scan) -> str:
    return f"{match['sign']}{int(match['hours']):02}{match['minutes'] or '00'}"


@PHRASES.reads(
    "Z", r"(?:america|europe|asia|africa|australia|pacific|us)/(?P<name>(?:new |los |sao |hong )?[a-z]+)", "/"
)
@PHRASES.reads("Z", r"(?P<name>[a-z]+)(?: standard| daylight| summer)? time(?: ?zone)?", " time")
@PHRASES.reads("Z", r"(?P<name>[a-z]+ [a-z]+)(?: standard| daylight| summer)? time(?: ?zone)?", " time")
@PHRASES.reads("Z", rf"(?:{AFTER_HOURS}|times (?:are |in |are in )?)(?P<it>(?:us )?(?P<name>[a-z]+))(?! european)")
@PHRASES.reads("Z", rf"{AFTER_HOURS}(?:here )?(?:in )?(?P<it>(?P<name>(?:new|los|san|hong) [a-z]+))", "H")
@PHRASES.reads("Z", rf"{H}[^.?!\nHZ]{{0,50}}[ (](?P<it>(?P<name>{UNMISTAKABLE}))", "H")
@PHRASES.reads("Z", rf"{H} (?:here|for (?:me|us|you)|over here) in (?P<it>(?P<name>[a-z]+))", " in ")
def _zone(match: re.Match[str], scan: Scan) -> str | None:
    return _named(match["name"], scan)


@PHRASES.reads("Z", rf"\({H} (?P<it>for (?P<whose>you|me))(?=\))", "for ")
@PHRASES.reads("Z", r"(?P<whose>my|our|your) (?:local )?time(?: ?zone)?", " time")
def _someones_time(match: re.Match[str], scan: Scan) -> str | None:
    """The zone meant by "my time" or "your time", where "" is the owner's.

    The words count only after an hour, so "thanks for your time" names no zone.
    """
    if "H" not in scan.before(match, 35).rpartition(".")[2] + match[0] or scan.before(match, 4) in ("for ", " of "):
        return None
    if (
        match["whose"].startswith("you")
        or scan.sent_at.astimezone(scan.owner_zone).utcoffset() == scan.sent_at.utcoffset()
    ):
        return ""
    # A place that the mail names knows when its clocks change, which a bare offset does not.
    places = (
        zone for word in re.findall(r"(?<=in )(?:new |los |san )?[a-z]+", scan.text) for zone in _known().get(word, [])
    )
    return next((zone for zone in places if _keeps_senders_time(zone, scan)), scan.sent_at.strftime("%z"))


@PHRASES.reads("X", rf"{H} \(?(?P<it>(?P<name>[a-z]+) time)", " time")
def _unknown_zone(match: re.Match[str], scan: Scan) -> str | None:
    is_place = not NOT_PLACES.match(match["name"]) and match["name"] != "local"
    return f"“{match['name'].title()} time” is not a known time zone." if is_place else None
