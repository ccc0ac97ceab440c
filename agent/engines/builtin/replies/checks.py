"""The checks on a draft that need its English."""

import re

from agent.engines.builtin.english import verbose
from agent.engines.builtin.times.days import Days
from agent.engines.builtin.times.requests import outline
from agent.mail.writing.draft import Draft
from agent.meetings.meeting import booked
from agent.reflection.critics import Check
from agent.text import sentences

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
    mentions = (it for line in _with_figures(draft.content) for it in outline(line, draft.case.now.date()).mentions)
    wrong = [it.words for it in mentions if isinstance(it.value, Days) and it.value.is_wrong]
    return " ".join(f"The calendar has no “{words}”." for words in wrong[:5])


def figures_have_a_source(draft: Draft) -> str:
    def value(figure: str) -> str:
        return figure.removesuffix(".00").replace(",", "").lstrip("0")

    outlines = (outline(it, draft.case.now.date()).text for it in _with_figures(NO_CLAIM.sub(" ", draft.content)))
    figures = FIGURE.findall(" ".join(outlines))  # an outline leaves out days and times, which have their own checks
    known = set(map(value, FIGURE.findall(draft.sources))) if figures else set()
    new = [figure for figure in figures if value(figure) not in known]
    return f"Neither the mail nor you gave the figure {', '.join(new[:5])}." if new else ""


def no_missing_attachment(draft: Draft) -> str:
    found = None if draft.has_files or booked(draft.case) else ATTACHES.search(draft.content)
    return f"“{found[0]}” speaks of an attachment, and there is none." if found else ""


def _with_figures(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if FIGURE.search(sentence)]
