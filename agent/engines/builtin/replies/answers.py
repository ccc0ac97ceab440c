"""The ready-made answers to a request, and the question that offers them to the owner."""

from agent.engines.builtin.replies.asks import ROUTINE, Ask, is_urgent
from agent.engines.builtin.replies.letter import plain
from agent.engines.builtin.replies.names import first_name
from agent.engines.builtin.replies.phrasebook import PHRASES, say
from agent.engines.builtin.replies.timing import deadline_words
from agent.mail.case import Case
from agent.mail.message import Choice, Mail
from agent.mail.tools.owner import Part, Question
from agent.mail.writing.checks import LINKS
from agent.memory.rules import Style

# The words that stand for each ready-made answer, whether they are picked or typed.
SHORTHAND = {
    **dict.fromkeys(["yes", "y", "yep", "yeah", "yup", "sure", "ok", "okay", "fine", "of course", "will do"], "yes"),
    **dict.fromkeys(["no", "n", "nope", "nah"], "no"),
    **{"i'll answer later": "later", "later": "later", "thank you": "thanks"},
    **{name: name for name in ("on it", "done", "thanks", "sorry to hear", "congratulations")},
}
YES, NO, LATER = (
    Choice(label="Yes", text="Yes"),
    Choice(label="No", text="No"),
    Choice(label="Later", text="I'll answer later"),
)
ON_IT, DONE = Choice(label="On it", text="On it"), Choice(label="Done", text="Done")
TO_NEWS = [Choice(label=words, text=words) for words in ("Thanks", "On it", "Sorry to hear", "Congratulations")]


def choices_for(ask: Ask | None, mail: Mail) -> list[Choice]:
    if not ask:
        return TO_NEWS
    if ask.kind == "open":
        return [ON_IT, LATER] if is_urgent(mail) else [LATER]
    return [YES, NO, DONE if ask.kind == "look" else LATER]


def is_ready_made(answer: str) -> bool:
    return plain(answer) in SHORTHAND


def in_full(answer: str, ask: Ask | None, case: Case, style: Style) -> str:
    """A ready-made answer as a sentence that fits the request. Any other answer stays as it is."""
    if not (name := SHORTHAND.get(plain(answer))):
        return answer
    kind = ask.kind if ask else "permission"
    if name == "yes" and kind == "look" and is_urgent(case.mail):
        name = "on it"
    fitting = f"{name} to {'favour' if name == 'no' and kind in ROUTINE else kind}"
    when = ""
    if name in ("yes", "later"):
        unset = "as soon as I can" if is_urgent(case.mail) else "soon" if name == "later" else ""
        when = deadline_words(case) or unset
    return say(style, fitting if fitting in PHRASES else name, when=f" {when}".rstrip())


def question_about(asks: list[Ask], mail: Mail) -> Question:
    """A mail with several requests gets a part for each, which the card shows as a field of its own."""
    who, quotes = first_name(mail) or "The sender", [LINKS.sub("(link)", ask.text)[:300] for ask in asks]
    if not asks:
        return Question(content="I found no question in this mail. What should the reply say?", choices=TO_NEWS)
    if len(asks) == 1:
        return Question(content=f"{who} asks: “{quotes[0]}”", choices=choices_for(asks[0], mail))
    numbered = "\n".join(f"{number}. “{quote}”" for number, quote in enumerate(quotes, 1))
    parts = [Part(text=quote, choices=choices_for(ask, mail)) for ask, quote in zip(asks, quotes, strict=True)]
    return Question(content=f"{who} asks:\n{numbered}", choices=choices_for(Ask("", "open"), mail), parts=parts)
