"""Where meetings join the rest of Steward."""

from agent.feature import Feature
from agent.meetings import chat_tools
from agent.meetings.checks import check_times
from agent.meetings.controls import meeting_details, read_control
from agent.meetings.lessons import LESSONS
from agent.meetings.steps import keep_in_view, meeting_step
from agent.meetings.tools.answer_invitation import AnswerInvitation, NotifyOfCancellation
from agent.meetings.tools.cancel_meeting import CancelMeeting
from agent.meetings.tools.check_calendar import CheckCalendar
from agent.meetings.tools.schedule_meeting import ScheduleMeeting

meetings = Feature(
    "meetings",
    after_sort=keep_in_view,
    before_choose=meeting_step,
    tools=(CheckCalendar, ScheduleMeeting, CancelMeeting, AnswerInvitation, NotifyOfCancellation, *chat_tools.TOOLS),
    check=check_times,
    on_card=meeting_details,
    on_click=read_control,
    lessons=LESSONS,
)
