"""Whether a mail asks to meet. Rules read its times, and the classifier checks a request that is only implied."""

import re
from datetime import datetime

from agent.engines.builtin.times.requests import MeetingRequest, find_meeting_request
from agent.engines.builtin.triage.classifier import load_classifier
from agent.engines.builtin.triage.sentences import without_forward
from agent.mail.message import Mail
from agent.models.embedder import unpack
from agent.settings import Settings

APPOINTMENTS = ("meeting", "health")  # the kinds of mail that propose times
HARDLY = 0.025
# Above a forwarded mail, only such words make its meeting the owner's.
PASSES_IT_ON = re.compile(r"\b(?:attend|join|come|make (?:it|this|that)|free|available|work for you)\b", re.I)


def requested_meeting(mail: Mail, sent_at: datetime, settings: Settings) -> MeetingRequest | None:
    """In a long mail about something else, a day often stands near a word such as "call" by chance."""
    note = without_forward(mail.new_text)
    text = note if note and not PASSES_IT_ON.search(note) else mail.new_text
    request = find_meeting_request(mail.subject, text, sent_at, settings.zone, mail.text)
    if request and request.is_implied and mail.vector:
        reading = load_classifier().read(mail, unpack(mail.vector), settings.owner_address, settings.owner_name)
        # The times in a fault report are about the fault.
        if sum(reading.kinds[kind] for kind in APPOINTMENTS) < HARDLY or reading.kind() == "bug":
            return None
    return request
