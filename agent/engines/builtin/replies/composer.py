"""The built-in engine's reply: the owner's answer, the meeting's times, and a greeting and sign-off around them."""

import re
from dataclasses import replace
from itertools import product

from agent.engines.builtin.english import sentences
from agent.engines.builtin.replies.answers import YES, choices_for, in_full, is_ready_made
from agent.engines.builtin.replies.arranging import open_asks
from agent.engines.builtin.replies.asks import ROUTINE, Ask, is_english
from agent.engines.builtin.replies.letter import Letter, as_sentence, has_phrase, plain, split_letter
from agent.engines.builtin.replies.manner import find_notes, without
from agent.engines.builtin.replies.names import first_name
from agent.engines.builtin.replies.owner_words import tidy
from agent.engines.builtin.replies.phrasebook import say
from agent.engines.builtin.replies.style import greeting_for, sign_off_for, style_for
from agent.engines.builtin.replies.timing import length_words, moment_words
from agent.engines.builtin.replies.topics import plain_title
from agent.mail import meeting
from agent.mail.case import Case, Step
from agent.mail.message import Choice, Email
from agent.mail.tools.write_email import WriteEmail
from agent.mail.writing.checks import LINKS
from agent.memory.rules import Style

NOT_ENGLISH = "This mail is not in English. Write the reply here, or choose a language model in Settings to write it."
MAY_BE_A_NOTE = "The reply says {}. If you meant that for Steward, take it out: only a language model can follow it."
OPENS_A_LETTER = re.compile(r"(?:I )?hope (?:you|all|this (?:\w+ )?finds)", re.I)
WHOLE_MAIL = 0  # the number of an answer that is not to one question alone


def write_reply(case: Case) -> WriteEmail:
    drafts = [step for step in case.steps if step.tool == WriteEmail.name and step.feedback]
    if not is_english(case.mail) and not case.done(meeting.SCHEDULE_MEETING):
        return WriteEmail.unwritten(case, _own_words_only(case, drafts), NOT_ENGLISH)
    if any(step.args["content"] != step.proposed["content"] or step.understood.changes for step in drafts):
        return WriteEmail.reply(case, revised(case, drafts))
    answers, style = owner_answers(case), style_for(case)
    letter = _letter(case, answers, style)
    if choices := _ready_made_replies(case, answers, style, letter):
        return WriteEmail.reply(case, str(letter), choices)
    return _with_other_replies(case, answers, style, letter)


def owner_answers(case: Case) -> dict[int, str]:
    """The owner's answers by the number of their question. Until they give one, a routine request is granted."""
    answers: dict[int, str] = {}
    for step in case.steps:
        for number, new in step.understood.answers.items():
            old = answers.get(number, "")
            changes_their_mind = is_ready_made(old) or is_ready_made(re.split(r"[,.!]", new)[0])
            if changes_their_mind:
                answers[number] = new
            elif not set(sentences(new)) <= set(sentences(old)):
                answers[number] = f"{old} {new}".strip()
    asks = open_asks(case)
    is_routine = len({ask.kind for ask in asks}) == 1 and asks[0].kind in ROUTINE
    return answers or ({WHOLE_MAIL: YES.text} if is_routine and not case.mail.warnings else {})


def meeting_title(email: Email, template: str | None = None) -> str:
    """`template` is the owner's title style, which may hold {name} and {subject}."""
    title, name = plain_title(email), first_name(email) or email.sender
    return template.replace("{name}", name).replace("{subject}", title) if template else title


def _letter(case: Case, answers: dict[int, str], style: Style) -> Letter:
    sign_off = sign_off_for(case.context.settings.owner_name, style)
    return Letter(greeting_for(case.mail, style), _body(case, answers, style), sign_off)


def _body(case: Case, answers: dict[int, str], style: Style) -> str:
    return _joined(list(_passages(case, answers, style).values())) or say(style, "thanks")


def _ready_made_replies(case: Case, answers: dict[int, str], style: Style, letter: Letter) -> list[Choice]:
    """The same letter with each of the ready-made answers, unless the owner has answered in their own words."""
    if list(answers) != [WHOLE_MAIL] or not is_ready_made(answers[WHOLE_MAIL]):
        return []

    def saying(answer: str) -> str:
        body = letter.body if answer == answers[WHOLE_MAIL] else _body(case, {WHOLE_MAIL: answer}, style)
        return str(Letter(letter.greeting, body, letter.sign_off))

    choices = choices_for(next(iter(open_asks(case)), None), case.mail)
    return [Choice(label=it.label, text=saying(it.text)) for it in choices]


def _with_other_replies(case: Case, answers: dict[int, str], style: Style, letter: Letter) -> WriteEmail:
    """The reply, with a choice for each part that the owner may want in it or out of it."""
    bodies, notice = {}, ""
    if answers and meeting.offers(case):
        passages = _passages(case, answers, style)
        bodies["Without the free times"] = _joined([it for name, it in passages.items() if name != "meeting"])
    unused = [it.understood.not_understood for it in case.steps if it.tool != WriteEmail.name]
    if meeting.booked(case) and (remark := " ".join(tidy(it) for words in unused for it in words.split(" … ") if it)):
        bodies[f"Add “{remark[:120]}”"] = _joined([letter.body, remark])
    own_words = "\n".join(answer for answer in answers.values() if not is_ready_made(answer))
    if notes := find_notes(own_words, case.context.embed):
        quoted = " and ".join(f"“{note}”" for note in notes)
        notice = MAY_BE_A_NOTE.format(quoted)
        bodies[f"Without {quoted}"] = without(letter.body, notes) or say(style, "thanks")
    choices = [Choice(label=label, text=str(letter._replace(body=body))) for label, body in bodies.items()]
    return WriteEmail.reply(case, str(letter), choices).model_copy(update={"notice": notice})


def _passages(case: Case, answers: dict[int, str], style: Style) -> dict[str, str]:
    """The parts of the body by name, in their order. Any of them may be empty."""
    asks, is_long = open_asks(case), style.length == "long"
    said = [sentence for step in case.steps for sentence in step.understood.say]
    passages = {
        "meeting": _about_the_meeting(case, style, has_answer=bool(answers)),
        **{
            f"answer {it}": _answer(it, answers[it], asks, case, style)
            for it in sorted(answers, key=lambda it: (it == WHOLE_MAIL, it))
        },
        **{sentence: sentence for sentence in said},
    }
    habits = [as_sentence(it) for it in style.add_phrase if not has_phrase(" ".join(passages.values()), it)]
    return {
        "opening": " ".join(filter(OPENS_A_LETTER.match, habits)) or (say(style, "opening") if is_long else ""),
        **passages,
        **{habit: habit for habit in habits if not OPENS_A_LETTER.match(habit)},
        "closing": say(style, "closing") if is_long else "",
    }


def _joined(passages: list[str]) -> str:
    return ("\n\n" if any("\n" in passage for passage in passages) else " ").join(filter(None, passages))


def _answer(number: int, answer: str, asks: list[Ask], case: Case, style: Style) -> str:
    """One of several answers stands below its question, which is quoted whole."""
    if 0 < number <= len(asks):
        ask = asks[number - 1]
        return f"> {LINKS.sub('(link)', ask.text)}\n{in_full(answer, ask, case, style)}"
    decisions = [ask for ask in asks if ask.kind != "open"]
    return in_full(answer, next(iter(decisions or asks), None), case, style)


def _about_the_meeting(case: Case, style: Style, has_answer: bool) -> str:
    if event := meeting.booked(case):
        length = length_words(int((event.end - event.start).total_seconds()) // 60)
        place = f" ({event.location})" if event.location else ""
        booked = say(style, "booked", when=moment_words(event.start, case))
        if meeting.invitation_is_stuck(case):
            return booked
        return f"{booked} {say(style, 'invitation', length=length, place=place)}".strip()
    if not (times := [moment_words(offer, case) for offer in meeting.offers(case)]):
        return say(style, "regrets") if meeting.is_declined(case) and not has_answer else ""
    free = meeting.availability(case)
    lead, length = say(style, free["named_time"] or "glad to meet"), length_words(free["minutes"])
    if len(times) == 1:
        return f"{lead} {say(style, 'offer', length=length, when=times[0])}".strip()
    listed = "\n".join(f"- {time}" for time in times)
    return f"{lead} {say(style, 'offers', length=length)}\n\n{listed}\n\n{say(style, 'pick')}".strip()


def revised(case: Case, drafts: list[Step]) -> str:
    """A draft that the owner has changed is never composed afresh. Only what their feedback affects is replaced."""
    step, style = drafts[-1], style_for(case)
    before = replace(case, steps=case.steps[: case.steps.index(step)])
    greeting, body, sign_off = split_letter(_with_changes(step))
    # The style of the draft is not kept with it, so its passages are looked for in every style.
    styles = product(("neutral", "casual", "formal"), ("normal", "short"))
    earlier = [
        _passages(before, owner_answers(before), style.model_copy(update={"tone": tone, "length": length}))
        for tone, length in styles
    ]
    for name, new in _passages(case, owner_answers(case), style).items():
        olds = [passages.get(name, "") for passages in earlier]
        if old := max((old for old in olds if old in body), key=len, default=""):
            body = body.replace(old, new, 1).strip()
        elif (new not in olds or _is_asked_for(new, step)) and not has_phrase(body, new):
            body = _joined([body, new])
    first, asked = split_letter(drafts[0].proposed["content"]), {rule.name for rule in step.understood.rules}
    if "greeting" in asked or ("tone" in asked and greeting == first.greeting):
        greeting = greeting_for(case.mail, style)
    if "sign_off" in asked or ("tone" in asked and sign_off == first.sign_off):
        sign_off = sign_off_for(case.context.settings.owner_name, style)
    return str(Letter(greeting, body, sign_off)) or str(_letter(case, owner_answers(case), style))


def _is_asked_for(passage: str, step: Step) -> bool:
    return any(plain(rule.value) == plain(passage) for rule in step.understood.rules)


def _with_changes(step: Step) -> str:
    text = step.args["content"]
    for old, new in step.understood.changes:
        start, end = r"(?<!\w)" * old[0].isalnum(), r"(?!\w|[.,]\d)" * old[-1].isalnum()
        text = re.sub(f"{start}{re.escape(old)}{end}{'' if new else ' ?'}", new.replace("\\", r"\\"), text)
    return text


def _own_words_only(case: Case, drafts: list[Step]) -> str:
    """No English is put around what the owner writes to someone in another language."""
    steps = drafts[-1:] or case.steps
    said = [words for step in steps for words in (*step.understood.answers.values(), *step.understood.say)]
    return "\n\n".join(filter(None, [*map(_with_changes, drafts[-1:]), *said]))
