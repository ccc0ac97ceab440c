"""What the owner's feedback and edits mean, by comparison and patterns."""

import re

from agent.engines import Feedback, PreferenceChanges
from agent.engines.builtin.learning.reply_edits import style_from_edit
from agent.engines.builtin.learning.title_edits import title_template
from agent.engines.builtin.learning.wishes import Understood, read_wishes
from agent.engines.builtin.meetings import read_meeting_feedback
from agent.mail import meeting
from agent.mail.case import Case, Step
from agent.mail.learning.correction import Correction
from agent.mail.learning.wording import proposals_for
from agent.memory.preferences import MAX_TEXT, Proposal
from agent.memory.rules import Rule
from agent.settings import Settings

NO_REPLY = re.compile(r"^\W*(no need to (reply|answer|respond)|(don['’]?t|do not) (reply|answer|respond))\W*$", re.I)


def read_feedback(case: Case, step: Step) -> Feedback:
    text, is_invitation = step.feedback, step.tool == meeting.SCHEDULE_MEETING
    understood = read_wishes(text, step.tool) if is_invitation or step.tool == "write_email" else Understood()
    declines, revised = read_meeting_feedback(case, step)
    return Feedback(
        wants_no_reply=bool(NO_REPLY.match(text)),
        declines_meeting=declines,
        meeting=revised,
        title=understood.title,
        guests=understood.guests,
        rules=understood.rules,
        say=understood.say,
        lasting=_lasting(understood, case, is_invitation),
        not_understood=understood.leftover,
    )


def read_edit(correction: Correction, settings: Settings) -> PreferenceChanges:
    proposed, final = correction.decision.proposed, correction.decision.final
    if correction.decision.action == "write_email":
        rules = style_from_edit(correction, settings)
    else:
        template = title_template(proposed["subject"], final["subject"], correction, settings)
        rules = [Rule(name="title", value=template)] if template else []
    return PreferenceChanges(add=proposals_for(rules, correction.known))


def _lasting(understood: Understood, case: Case, is_invitation: bool) -> PreferenceChanges:
    sender = case.mail.sender
    known = [it for it in case.context.preferences.current("response", "calendar") if it.covers(sender)]
    scope, words = sender if understood.for_sender else "", understood.lasting_leftover
    add = proposals_for(understood.lasting_rules, known, scope)
    if 0 < len(words) <= MAX_TEXT:  # a language model can use it later
        add.append(Proposal(topic="calendar" if is_invitation else "response", text=words, scope=scope))
    return PreferenceChanges(
        add=add, retire=[it.id for it in known if it.rule and it.rule.subject in understood.lifted]
    )
