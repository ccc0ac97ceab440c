"""The owner's own messages: reading several in one call for requests and promises, and writing a nudge."""

from collections.abc import Iterator, Sequence
from datetime import date

from pydantic import BaseModel, Field

from agent.engines.model.times import date_table
from agent.follow_ups.engine import Commitment, SentReading, SentText
from agent.follow_ups.items import FollowUp
from agent.mail.context import MailContext
from agent.models.prompts import is_quote, quoted

PARTS_AT_ONCE, PART_CHARACTERS = 6, 1500  # these fit a context of 4,096 tokens


class Quote(BaseModel):
    quote: str = Field(description="the exact sentence")
    due: date | None = Field(default=None, description="only if the message names a day for it")


class SentMessage(BaseModel):
    number: int
    asks: list[Quote] = Field(default=[], description="what the owner now waits for")
    promises: list[Quote] = Field(default=[], description="what the owner will do later")
    delivers: bool = Field(default=False, description="true if it hands something over or reports it done")


class SentMessages(BaseModel):
    messages: list[SentMessage]


class Nudge(BaseModel):
    content: str = Field(min_length=1, max_length=2000)


def read_sent(context: MailContext, texts: Sequence[SentText]) -> list[SentReading]:
    """A long message is read in parts, each of which the model sees as a message of its own."""
    readings = [SentReading() for _ in texts]
    parts = [
        (reading, text.model_copy(update={"text": part}))
        for reading, text in zip(readings, texts, strict=True)
        for part in _split(text.text)
    ]
    for start in range(0, len(parts), PARTS_AT_ONCE):
        batch = parts[start : start + PARTS_AT_ONCE]
        for (whole, _), found in zip(batch, _read(context, [part for _, part in batch]), strict=True):
            whole.asks += found.asks
            whole.promises += found.promises
            whole.delivers |= found.delivers
    return readings


def _split(text: str) -> Iterator[str]:
    """The text in parts that fit, cut after a paragraph if possible, and otherwise after a sentence or a word."""
    while len(text) > PART_CHARACTERS:
        ends = (text.rfind(gap, PART_CHARACTERS // 2, PART_CHARACTERS) + 1 for gap in ("\n\n", ". ", ".\n", " "))
        end = next(filter(None, ends), PART_CHARACTERS)
        yield text[:end]
        text = text[end:]
    yield text


def _read(context: MailContext, texts: Sequence[SentText]) -> list[SentReading]:
    def covers_all(reply: SentMessages) -> None:
        if sorted(message.number for message in reply.messages) != list(range(1, len(texts) + 1)):
            raise ValueError(f"Give one entry for each message, numbered 1 to {len(texts)}.")

    facts = ["The calendar:", date_table(min(text.at.date() for text in texts))]
    for number, text in enumerate(texts, 1):
        label = f"Message {number}, written on {text.at:%A %Y-%m-%d}{', with an attachment' * text.has_files}"
        facts.append(quoted(label, text.text))
    reply = context.language_model.ask(SentMessages, context.prompt("sent"), "\n".join(facts), covers_all)
    return [
        SentReading(asks=_real(read.asks, text), promises=_real(read.promises, text), delivers=read.delivers)
        for read, text in zip(sorted(reply.messages, key=lambda message: message.number), texts, strict=True)
    ]


def write_nudge(context: MailContext, item: "FollowUp") -> str:
    preferences = context.preferences.relevant(["response"], context.embed(item.what), item.address)
    facts = [f"The owner is {context.settings.owner_name}. Their preferences:", *(f"- {it.text}" for it in preferences)]
    facts += [quoted("Asked of", item.who, 200), quoted("Subject", item.subject), quoted("The request", item.what)]
    return context.language_model.ask(Nudge, context.prompt("nudge"), "\n".join(facts)).content


def _real(quotes: list[Quote], text: SentText) -> list[Commitment]:
    """The list shows these as the owner's words, so words that are not in the message are dropped."""
    return [Commitment(quote=it.quote, due=it.due) for it in quotes if is_quote(it.quote, text.text)]
