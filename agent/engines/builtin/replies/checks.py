"""The checks on a draft that need its English."""

import re

from agent.engines.builtin.replies.mentions import CLOCKS, DAYS, LENGTHS, find_days
from agent.engines.builtin.replies.patterns import verbose
from agent.mail.meeting import booked
from agent.mail.writing.draft import Draft
from agent.reflection.critics import Check

FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
NO_CLAIM = verbose(r"(?m:^\s{0,4}\d[.)]\ ) | \b(?:UTC|GMT)[+-][\d:]+ | \b1:1\b")
ATTACHES = verbose(
    r"""\b(?:I(?:['’]ve|\ have)?\ (?:attached|enclosed)|(?:I['’]m|I\ am)\ attaching|find\ (?:\w+\ ){0,3}attached
    |attached\ (?:is|are))\b"""
)


def check_english(draft: Draft) -> list[Check]:
    checks = {
        "Weekdays and dates agree": dates_agree,
        "Figures have a source": figures_have_a_source,
        "No missing attachment": no_missing_attachment,
    }
    return [Check(name=name, objection=check(draft)) for name, check in checks.items()]


def dates_agree(draft: Draft) -> str:
    wrong = [day for day in find_days(draft.content, draft.case.now.date()) if not day.is_consistent]
    return " ".join(
        f"“{day.words}” is wrong: that date is a {day.on:%A}." if day.on else f"“{day.words}” does not exist."
        for day in wrong[:5]
    )


def figures_have_a_source(draft: Draft) -> str:
    def value(figure: str) -> str:
        return figure.removesuffix(".00").replace(",", "").lstrip("0")

    text = NO_CLAIM.sub(" ", draft.content)
    for checked_elsewhere in (DAYS, CLOCKS, LENGTHS) if FIGURE.search(text) else ():
        text = checked_elsewhere.sub(" ", text)
    figures = FIGURE.findall(text)
    known = set(map(value, FIGURE.findall(draft.sources))) if figures else set()
    new = [figure for figure in figures if value(figure) not in known]
    return f"Neither the mail nor you gave the figure {', '.join(new[:5])}." if new else ""


def no_missing_attachment(draft: Draft) -> str:
    found = None if booked(draft.case) else ATTACHES.search(draft.content)
    return f"“{found[0]}” speaks of an attachment, and there is none." if found else ""
