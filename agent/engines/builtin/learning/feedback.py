"""What the owner's feedback and edits mean, by comparison and patterns."""

import re
from dataclasses import replace

from agent.engines import Feedback, PreferenceChanges
from agent.engines.builtin.english import verbose
from agent.engines.builtin.learning.reply_edits import style_from_edit
from agent.engines.builtin.learning.title_edits import title_template
from agent.engines.builtin.learning.wishes import Understood, read_answer, read_wishes
from agent.engines.builtin.meetings import NO_MEETING, answers_the_proposal, read_meeting_feedback
from agent.engines.builtin.replies.answers import question_about
from agent.engines.builtin.replies.arranging import open_asks
from agent.engines.builtin.replies.composer import WHOLE_MAIL
from agent.engines.builtin.times.requests import find_times
from agent.mail import meeting
from agent.mail.case import Case, Step
from agent.mail.learning.correction import Correction
from agent.mail.learning.wording import proposals_for
from agent.mail.threads import with_open_text
from agent.mail.tools.owner import Notify, Question
from agent.mail.tools.write_email import WriteEmail
from agent.memory.rules import Rule
from agent.scheduling.requests import MeetingRequest
from agent.settings import Settings

NO_REPLY = verbose(
    r"""(?:no,?\ )?(?:no\ need\ to|don['’]?t|do\ not)\ (?:reply|answer|respond|send)
    (?:\ (?:to\ )?(?:it|this|that|anything))?\W*
    | no\ reply(?:\ needed)?\W*"""
)
PLAIN_NO = verbose(r"(?:no|nope|nah)(?:,?\ (?:thanks|thank\ you))?\W*")
REFUSAL = verbose(r"(?:no[,.]|I'm\ afraid\ I\ have\ to\ decline)(?!.*\b(?:but|instead)\b)")
NUMBERED = re.compile(r"(?:^|(?<=\s))([1-9])[.)]\s+")


def read_feedback(case: Case, step: Step) -> Feedback:
    text, is_invitation = step.feedback, step.tool == meeting.SCHEDULE_MEETING
    if NO_REPLY.fullmatch(text) or (PLAIN_NO.fullmatch(text) and step.tool in (WriteEmail.name, Notify.name)):
        return Feedback(wants_no_reply=True)
    if is_invitation and PLAIN_NO.fullmatch(text):
        return Feedback(declines_meeting=True)
    if step.tool == Question.name:
        asked = replace(case, mail=with_open_text(case.context, case.mail))  # as it was when the question was put
        asks = open_asks(asked)
        if step.args["content"] == question_about(asks, asked.mail).content:
            request = meeting.open_request(case)
            settled = request.model_copy(update={"wish": "none"}) if request else None
            return _answers(text, len(asks), settled if answers_the_proposal(case, text) else None)
    declines, revised = read_meeting_feedback(case, step)
    if text == NO_MEETING.text and revised:
        return Feedback(meeting=revised)
    if is_invitation or step.tool == WriteEmail.name:
        understood = read_wishes(text, step.tool, step.args.get("content", ""), bool(meeting.latest_request(case)))
    else:  # the answer to a question about the meeting is for scheduling, and not for the sender
        is_scheduling = declines or (revised and revised.wish != "none")
        understood = _beside_the_time(case, text) if step.tool == Question.name and is_scheduling else read_answer(text)
    would_offer = meeting.offers(case) or (step.tool == Notify.name and meeting.open_request(case))
    refuses_offers = bool(would_offer and REFUSAL.match(understood.answer))
    return Feedback(
        declines_meeting=declines or refuses_offers,
        meeting=None if refuses_offers or understood.changes else revised,
        title=understood.title,
        guests=understood.guests,
        rules=understood.rules,
        answers={WHOLE_MAIL: understood.answer} if understood.answer else {},
        say=understood.say,
        changes=understood.changes,
        lasting=_lasting(understood, case),
        not_understood=understood.leftover,
    )


def _beside_the_time(case: Case, text: str) -> Understood:
    """What else the owner wrote when they were asked for a time. It teaches nothing."""
    if not find_times(text, case.now, case.context.settings.zone).windows:
        return Understood()
    wishes = read_wishes(text, meeting.SCHEDULE_MEETING)
    return Understood(say=wishes.say, unread=wishes.unread)


def _answers(text: str, questions: int, request: MeetingRequest | None) -> Feedback:
    """Match the owner's answers to the questions. They may be numbered, as the card sends them, or one to a line."""
    lead, *numbered = NUMBERED.split(text)
    numbers, lines = [int(number) for number in numbered[::2]], list(filter(str.strip, text.splitlines()))
    if questions > 1 and not lead.strip() and numbers == sorted(set(numbers) & set(range(questions + 1))):
        parts = dict(zip(numbers, numbered[1::2], strict=True))
    else:
        parts = dict(enumerate(lines, 1)) if len(lines) == questions > 1 else {WHOLE_MAIL: text}
    read = {number: read_answer(words) for number, words in parts.items()}
    return Feedback(
        meeting=request,
        answers={number: it.answer for number, it in read.items() if it.answer},
        rules=[rule for it in read.values() for rule in it.rules],
    )


def read_edit(correction: Correction, settings: Settings) -> PreferenceChanges:
    proposed, final = correction.decision.proposed, correction.decision.final
    if correction.decision.action == "write_email":
        rules = style_from_edit(correction, settings)
    else:
        template = title_template(proposed["subject"], final["subject"], correction, settings)
        rules = [Rule(name="title", value=template)] if template else []
    return PreferenceChanges(add=proposals_for(rules, correction.known))


def _lasting(understood: Understood, case: Case) -> PreferenceChanges:
    sender = case.mail.sender
    known = [it for it in case.context.preferences.current("response", "calendar") if it.covers(sender)]
    return PreferenceChanges(
        add=proposals_for(understood.lasting_rules, known, sender if understood.for_sender else ""),
        retire=[it.id for it in known if it.rule and it.rule.subject in understood.lifted],
    )
