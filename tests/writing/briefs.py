"""Mail and briefs for the writing tests."""

from datetime import datetime
from zoneinfo import ZoneInfo

from agent.engines.builtin.replies.brief import Brief, Meeting
from agent.mail.message import Email
from agent.memory.rules import Style

ZONE = ZoneInfo("Europe/Berlin")
NOW = datetime(2031, 3, 4, 10, tzinfo=ZONE)  # a Tuesday
SENDER = "ines@quarry.example"


def at(day, hour, minute=0):
    return datetime(2031, 3, day, hour, minute, tzinfo=ZONE)


def mail(text, subject="", author=f"Ines Duarte <{SENDER}>", **fields):
    usual = {"to": ["noor@tidewater.example"], "date": NOW}
    return Email(author=author, subject=subject, text=text, new_text=text, **{**usual, **fields})


def brief(email, answer="", told="", style=None, **fields):
    """`answer` is the owner's answer to a Question, and `told` their answer to a notification."""
    email = mail(email) if isinstance(email, str) else email
    said = [(question, words) for question, words in (("What should I answer?", answer), ("", told)) if words]
    return Brief(email=email, owner_name="Noor Haddad", now=NOW, style=Style(**style or {}), owner_said=said, **fields)


THURSDAY = Meeting(start=at(6, 14), minutes=45, title="Roadmap", location="Room 4")
OFFERS = [at(5, 9, 30), at(6, 14), at(7, 11)]
