"""What the owner's sent mail teaches. It goes by the shape of a letter, so it works in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from agent.mail.history import history_table
from agent.mail.learning.scope import learn_style, organisation
from agent.mail.learning.wording import proposal_for
from agent.mail.message import Email, Mail
from agent.mail.reading.mime import read_message
from agent.memory.preferences import Origin
from agent.memory.rules import Rule

if TYPE_CHECKING:
    from agent.context import Context

FROM_SENT_MAIL = Origin(summary="Your sent mail")
LATEST, REPEATS = 10, 2  # a habit shows in at least two of the latest ten mails to a person, and in most of them
MOST_PEOPLE = 200
GREETING_WORDS, CLOSING_LINES, CLOSING_CHARACTERS = 5, 5, 200
SHORT_REPLY = 600  # characters


def learn_from_sent_mail(context: "Context", people: set[str]) -> None:
    """Learn the greeting and closing for these people. What the owner has set or deleted for them stands."""
    letters: dict[str, list[Email]] = defaultdict(list)
    for email in _sent(context):
        if (person := recipient(email)) in people:
            letters[person].append(email)
    own = [it for it in context.preferences.table.all() if it.history[-1].origin != FROM_SENT_MAIL]
    settled = {(it.scope, it.rule.name) for it in own if it.rule}
    for person in sorted(letters, key=lambda person: -len(letters[person]))[:MOST_PEOPLE]:
        latest = letters[person][:LATEST]
        for name, part in (("greeting", _greeting), ("sign_off", _closing)):
            [(habit, count)] = Counter(map(part, latest)).most_common(1)
            if habit and count >= REPEATS and 2 * count > len(latest) and (person, name) not in settled:
                proposal = proposal_for(Rule(name=name, value=habit), person)
                learn_style(context.preferences, proposal, person, FROM_SENT_MAIL)


def own_replies(context: "Context", mail: Mail, limit: int) -> list[str]:
    """The owner's latest short mails to this sender, and then to the sender's colleagues, without quoted text."""
    firm = organisation(mail.sender)

    def is_close(address: str) -> bool:
        return bool(address) and (address == mail.sender or (bool(firm) and address.endswith(firm)))

    sent = _newest_first([*_approved(context, is_close), *_sent(context)])
    short = [it for it in sent if 0 < len(it.own_text.strip()) <= SHORT_REPLY and is_close(recipient(it))]
    short.sort(key=lambda it: recipient(it) != mail.sender)
    return list(dict.fromkeys(it.own_text.strip() for it in short))[:limit]


def recipient(email: Email) -> str:
    """The address of the one person that a mail was written to. A mail to several shows no style for any of them."""
    return Email(author=email.to[0]).sender if len(email.to) == 1 else ""


def _sent(context: "Context") -> list[Email]:
    owner = context.settings.own_addresses
    own = (it for it in history_table(context.storage).all() if it.sender in owner and it.new_text and not it.calendar)
    return _newest_first(it for it in own if recipient(it) not in ("", *owner))


def _approved(context: "Context", is_close: Callable[[str], bool]) -> Iterator[Email]:
    for outgoing in context.outbox.table.all():
        if (answered := context.mails.get(outgoing.mail_id)) and is_close(answered.sender) and not outgoing.ics:
            yield read_message(outgoing.eml)


def _newest_first(emails: Iterable[Email]) -> list[Email]:
    return sorted(emails, key=lambda email: email.date.timestamp() if email.date else 0)[::-1]


def _greeting(email: Email) -> str:
    """A short first line that is no sentence, with the recipient's first name as a blank."""
    line, _, rest = email.own_text.strip().partition("\n")
    line, person = line.strip(), Email(author=email.to[0])
    if not rest.strip() or len(line.split()) > GREETING_WORDS or len(line) > 60 or line.endswith((".", "?")):
        return ""
    name = re.split(r"[\s.@]", person.sender_name)[0]
    return re.sub(rf"\b{re.escape(name)}\b(?! \w)", "{name}", line, count=1, flags=re.I) if name else line


def _closing(email: Email) -> str:
    """A short last paragraph that is no sentence."""
    *above, last = re.split(r"\n\s*\n", email.own_text.strip())
    if len(above) > 1 and above[-1].rstrip().endswith(",") and len(above[-1].split()) <= GREETING_WORDS:
        last = f"{above[-1]}\n{last}"  # a blank line stood between "Regards," and the name
    lines = [line.strip() for line in last.splitlines()]
    is_short = len(lines) <= CLOSING_LINES and len(last) <= CLOSING_CHARACTERS
    is_sentence = last.endswith((".", "?", "!")) and len(lines) == 1 and len(last.split()) > 2
    return "\n".join(lines) if above and is_short and not is_sentence else ""
