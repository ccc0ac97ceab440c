"""Tables of phrasings. Each mail is sent on Wednesday 3 March 2027 at 08:00 in Berlin, where the owner lives."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from agent.engines.builtin.times.requests import find_meeting_request, find_times
from agent.scheduling.slots import gaps

BERLIN = ZoneInfo("Europe/Berlin")
SENT = datetime(2027, 3, 3, 8, tzinfo=timezone(timedelta(hours=1)))
MISREAD = pytest.mark.xfail(reason="a known misreading", strict=True)


def table(text):
    return [tuple(cell.strip().replace("\\n", "\n") for cell in line.split("|")) for line in text.strip().splitlines()]


def described(request):
    """What is left to choose from, as "4" (all of 4 March), "4@14:00" (a start) or "4@12:00-18:00"."""
    parts = []
    for window in request.windows:
        refused = [(no.start, no.end) for no in request.refused_windows([window.start.date()])]
        for start, end in gaps(window.start, window.end, refused):
            day = str(start.day) if start.month == 3 else f"{start.day}.{start.month}"
            hours = f"@{start:%H:%M}" if window.exact else f"@{start:%H:%M}-{end:%H:%M}"
            parts.append(day + hours.removesuffix("@00:00-00:00"))
    return " ".join(parts)


def read(text, subject="Hello", sent=SENT):
    request = find_meeting_request(subject, text, sent, BERLIN)
    assert request, "not seen as a request to meet"
    return request


DAYS = """
Could we meet tomorrow? | 4
Can we talk today? | 3
Can we meet the day after tomorrow? | 5
Shall we catch up on Friday? | 5
Are you free on Monday? | 8
Could we meet Wednesday? | 10
Could we meet this Friday? | 5
Could we meet next Friday? | 12
Let's talk next Tues. | 9
Could we meet this coming Monday? | 8
Could we meet a week from Friday? | 12
Could we meet two weeks from today? | 17
Could we meet the Monday after next? | 15
Can we meet in three days? | 6
Could we meet next week? | 8 9 10 11 12 13 14
Could we meet early next week? | 8 9
Could we meet towards the end of next week? | 11 12
Could we meet later this week? | 4 5 6 7
Could we meet the week after next? | 15 16 17 18 19 20 21
Could we meet in the week of March 22? | 22 23 24 25 26 27 28
Could we meet at the end of the month? | 25 26 27 28 29 30 31
Could we meet in the first week of April? | 5.4 6.4 7.4 8.4 9.4 10.4 11.4
Could we speak in the next couple of days? | 4 5
Could we meet on Thursday next week? | 11
Could we meet next week, on Thursday? | 11
Could we meet Thursday or Friday next week? | 11 12
Could we meet Friday or Monday next week? | 5 8
Could we meet next Thursday or Friday? | 11 12
Could we meet on Friday, or otherwise early next week? | 5 8 9
I'd like to meet next week. Thursday would be best. | 11
Could we meet on March 16? | 16
Could we meet on 16 March? | 16
Could we meet on the 16th of March 2027? | 16
Could we meet on Tue, Mar. 16th? | 16
Could we meet on the 16th? | 16
Could we meet on the 2nd? | 2.4
Could we meet on Tuesday the 16th? | 16
Could we meet on March 16 or 18? | 16 18
Could we meet on the 16th or 17th of March? | 16 17
Could we meet 15-17 March? | 15 16 17
Could we meet on 2027-03-16? | 16
Could we meet on 3/16? | 16
Could we meet on 16/3? | 16
Could we meet on 9.3.2027? | 9
Could we meet on Tuesday 9/3? | 9
Could we meet some time Monday to Wednesday? | 8 9 10
Could we meet Tue-Thu next week? | 9 10 11
Could we meet between the 15th and the 17th? | 15 16 17
Could we meet before Friday? | 3 4
Could we meet by Friday? | 3 4 5
The audit begins on Monday. Could we talk before then? | 3 4 5 6 7
Could we talk before the audit on Friday? | 3 4
I'm in town on the 18th. Could we meet that day? | 18
I'm in town next week. Could we meet on Friday? | 12
"""

HOURS = """
Could we meet Friday at 3? | 5@15:00
Could we meet Friday at 10? | 5@10:00
Could we meet Friday at 9.30? | 5@09:30
Could we meet Friday at 3:15 P.M.? | 5@15:15
Could we meet Friday, 14:30? | 5@14:30
Could we meet Friday at 14h30? | 5@14:30
Could we meet Friday at 0930? | 5@09:30
Could we meet Friday at noon? | 5@12:00
Could we meet Friday at 12pm? | 5@12:00
Could we meet Friday at half past two? | 5@14:30
Could we meet Friday at quarter to 4? | 5@15:45
Could we meet Friday at ten o'clock? | 5@10:00
Could we meet Friday around 3ish? | 5@15:00
Could we meet at 11am on Friday? | 5@11:00
Can we talk at 4 today? | 3@16:00
Could we meet Friday morning, 19 March, at 10? | 19@10:00
Can we talk this afternoon? | 3@12:00-18:00
Can we talk tonight at 8? | 3@20:00
Can we talk tomorrow at 7 in the morning? | 4@07:00
Good morning! Could we meet on Friday? | 5
Could we meet Friday morning? | 5@06:00-12:00
Could we meet Fri PM? | 5@12:00-18:00
Could we meet Friday, late afternoon? | 5@15:00-18:00
Could we meet first thing on Monday? | 8@06:00-10:00
Could we meet Friday after lunch? | 5@13:00-18:00
Could we meet Friday before 11? | 5@00:00-11:00
Could we meet Friday any time after 2:30? | 5@14:30-00:00
Could we meet Friday from 3pm onwards? | 5@15:00-00:00
Could we meet Friday, no later than 3pm? | 5@00:00-15:00
Could we meet Friday between 10 and 1? | 5@10:00-13:00
Could we meet Friday 11-1pm? | 5@11:00-13:00
Could we meet Friday from 9am to 5? | 5@09:00-17:00
Could we meet Friday after 10 and before noon? | 5@10:00-12:00
Could we meet Friday morning, after 10? | 5@10:00-12:00
Could we meet Friday afternoon, say at 3? | 5@15:00
Could we meet on Friday? Any time after 2 works. | 5@14:00-00:00
Could we meet on Friday? I have a hard stop at 3. | 5@00:00-15:00
Does 3pm work for a call? I'm thinking Friday. | 5@15:00
Could we meet on Friday? I'm free Friday from 2 to 5. | 5@14:00-17:00
Dinner on Friday at 8? | 5@20:00
"""

ALTERNATIVES = """
Could we meet Monday at 10 or Tuesday at 3? | 8@10:00 9@15:00
Could we meet at 10am Monday or 3pm Tuesday? | 8@10:00 9@15:00
Could we meet Monday at 10 or 3pm on Tuesday? | 8@10:00 9@15:00
Could we meet Monday at 10, 11 or 2? | 8@10:00 8@11:00 8@14:00
Could we meet Monday at 2 or 3pm? | 8@14:00 8@15:00
Could we meet Monday or Tuesday afternoon? | 8@12:00-18:00 9@12:00-18:00
Could we meet Monday morning or Tuesday? | 8@06:00-12:00 9
Could we meet any time Monday, or Tuesday morning? | 8 9@06:00-12:00
Could we meet at 2pm on Monday or Tuesday? | 8@14:00 9@14:00
Could we meet Monday before 10 or after 4? | 8@00:00-10:00 8@16:00-00:00
Can we meet? I'm free Monday 9-11 and Tuesday 2-5. | 8@09:00-11:00 9@14:00-17:00
Would any of these work for a call?\\n- Mon 8 March, 10:00\\n- Tue 9 March, 15:30 | 8@10:00 9@15:30
Could we meet Monday at 2? If that doesn't work, Tuesday at 4 is fine. | 8@14:00 9@16:00
Could we meet Monday at 2? If not, Tuesday. | 8@14:00 9
Could we meet Monday at 2? If Monday doesn't suit, try Tuesday at 9. | 8@14:00 9@09:00
Could we meet Monday at 2? 4pm works too. | 8@14:00 8@16:00
"""

EXCLUSIONS = """
Could we meet next week, any day but Wednesday? | 8 9 11 12 13 14
Could we meet next week except Monday or Friday? | 9 10 11 13 14
Could we meet next week? I'm out Monday and Tuesday. | 10 11 12 13 14
Could we meet next week (not Thursday)? | 8 9 10 12 13 14
Could we meet next week? Monday, Tuesday and Friday are out. | 10 11 13 14
Could we meet next week? I don't work Fridays. | 8 9 10 11 13 14
Could we meet next week? I'm travelling until Wednesday. | 11 12 13 14
Could we meet next week? These days don't work:\\nMonday\\nTuesday | 10 11 12 13 14
I'm out Monday, but could we meet Tuesday? | 9
Since I'm away on Monday could we meet Tuesday? | 9
Could we meet Tuesday as I'm off on Monday? | 9
Tuesday no longer works. Could we meet Thursday at 11? | 4@11:00
I can't make our call on Monday at 10. How about Tuesday at the same time? | 9@10:00
Could we meet Friday instead of Thursday? | 5
Can we move Thursday's call to Friday at 2? | 5@14:00
Can we move our meeting from Monday to Wednesday? | 10
Can we push tomorrow's 2pm to 4pm? | 4@16:00
Could we move our Monday call to 3? | 8@15:00
Could we move next Friday's meeting to Thursday? | 11
I need to reschedule our Monday meeting. |
Could we reschedule for Monday? | 8
Could we meet Friday, but not before 11? | 5@11:00-00:00
Could we meet Friday? I'm busy from 12 to 2. | 5@00:00-12:00 5@14:00-00:00
Could we meet Friday? I have a dentist appointment at 9. | 5@00:00-09:00 5@10:00-00:00
Can we talk? I'm tied up Friday morning but free after 2. | 5@14:00-00:00
Can we talk? This week is packed, but I could do Friday at 4. | 5@16:00
Can we talk? I'm away all next week except Thursday. | 11
I'm away the rest of this week. Could we meet on Friday? | 12
Why don't we meet on Friday? | 5
I was wondering if you were free on Friday. | 5
"""

PASSED_OVER = """
Thanks for the call on Monday. Could we meet again on Friday? | 5
Great meeting you last Thursday! Could we talk on Monday? | 8
We spoke on February 12. Could we meet again? |
The report is due Friday. Could we meet tomorrow? | 4
The launch is on March 22, so could we meet on Monday? | 8
Could we meet Monday to go over Friday's results? | 8
Could we meet to plan the launch on March 22? |
Could we meet to go over the budget on Monday? | 8
Could we talk about the March 22 release? |
Could we meet on Monday? I'll send the slides on Friday. | 8
Could we meet on Monday? Please reply by 5pm tomorrow. | 8
Could we meet on Monday? Ring 555-0134 or +44 20 7946 0958. | 8
Could we meet on Monday to look at 3 options for version 2.10? | 8
Could we meet on Monday on the 3rd floor? | 8
Could we meet soon?\\n\\nBest,\\nIda\\nAvailable Mon-Thu 9-5 |
Could we meet soon? Have a great weekend and happy Friday! |
Could we meet? Mornings are usually best. |
Could we meet any day but Wednesday? |
"""

ZONES = """
Could we talk Friday at 9am ET? | 5@15:00
Could we talk Friday at 7am Pacific? | 5@16:00
Could we talk on March 16 at 9am EST? | 16@14:00
Could we talk on March 30 at 9am New York time? | 30@15:00
Could we talk Friday at 14:00 UTC? | 5@15:00
Could we talk Friday at 3pm (GMT+5:30)? | 5@10:30
Could we talk Friday at 2pm London time? | 5@15:00
Could we talk Friday at 6pm IST? | 5@13:30
Could we talk Friday at 7am Tokyo time? | 4@23:00
Could we talk Friday 9-11am Eastern Standard Time? | 5@15:00-17:00
Could we talk Friday at 3pm Central European Time? | 5@15:00
Could we talk Friday at 9 or 10am CT? | 5@16:00 5@17:00
Could we talk Friday at 9 or Monday at 10? All times are Eastern. | 5@15:00 8@16:00
Could we talk Friday at 3pm? Thanks for your time. | 5@15:00
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [row for rows in (DAYS, HOURS, ALTERNATIVES, EXCLUSIONS, PASSED_OVER, ZONES) for row in table(rows)],
)
def test_days_and_hours(text, expected):
    request = read(text)
    assert (described(request), request.doubt) == (expected, "")


FROM_ABROAD = """
Could we talk tomorrow at 9am my time? | 4@18:00
Could we talk tomorrow at 4pm your time? | 4@16:00
Could we talk tomorrow at 4pm? | 4@16:00
Could we talk tomorrow at 8am my time (5pm for you)? | 4@17:00 4@17:00
I'm in Seattle. Could we talk on March 16 at 8am my time? | 16@16:00
"""


@pytest.mark.parametrize(("text", "expected"), table(FROM_ABROAD))
def test_a_sender_whose_day_has_not_yet_ended(text, expected):
    late_on_wednesday = datetime(2027, 3, 3, 22, tzinfo=timezone(timedelta(hours=-8)))
    assert described(read(text, sent=late_on_wednesday)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    table("""
Could we meet on 4/5? | either of two dates
Could we meet on 05/04/2027 at 10? | either of two dates
Could we meet on Monday, March 16? | disagree
Could we meet tomorrow (Friday)? | disagree
Could we meet Friday after my lecture at 2? | end is not given
Let's meet Friday. I'm free after my 10:00-11:00 class. | end is not given
Could we meet on April 31? | not a clear date
Could we talk the Tuesday after Easter? | not understood
Could we meet on Friday at the usual time? | usual time
Could we meet Friday at 3pm Springfield time? | not a known time zone
"""),
)
def test_an_unclear_time_is_doubted(text, cause):
    assert cause in read(text).doubt


LENGTHS = """
Could we meet for 45 minutes? | 45
Could we have a 20-min call? | 20
Do you have half an hour on Friday? | 30
Could we meet for 1/2 hour? | 30
Could we meet for an hour and a half? | 90
Could we meet for 1.5 hours? | 90
Could we meet for 1h30? | 90
Could we meet for 1 hour 15 minutes? | 75
Could we book a two-hour session? | 120
Could we set up an hour-long call? | 60
Could we meet for forty-five minutes? | 45
Could we meet for a quarter of an hour? | 15
Could we talk for 20-30 minutes? | 30
Got a quick 15 tomorrow? | 15
Could we meet Friday 2-3pm? | 60
Could we meet Friday from 10:00 to 10:45? | 45
Could we meet Friday 9-10am ET? | 60
Could we meet Friday? It shouldn't take more than 20 minutes. | 20
Could we meet Friday? An hour should be plenty. | 60
Could we meet Friday for 15 minutes, 2-4pm? | 15
Could we meet Friday between 2 and 3? |
Could we meet? I'm free Friday 2-4pm. |
The outage lasted 50 minutes. Could we talk? |
The import now takes 50 minutes. Could we talk? |
Could we talk in 10 minutes? |
Could we meet Friday? I may be 10 minutes late. |
"""


@pytest.mark.parametrize(("text", "minutes"), table(LENGTHS))
def test_lengths(text, minutes):
    assert read(text).minutes == (int(minutes) if minutes else None)


MEALS = """
Lunch on Friday? | lunch |
Want to grab a coffee at Blue Heron on Monday? | coffee | Blue Heron
How about dinner at The Copper Pot on Saturday at 7? | dinner | The Copper Pot
Could we have breakfast at Café Marlo tomorrow? | breakfast | Café Marlo
Could we meet Friday after lunch in Room 4B? | | Room 4B
Thanks for lunch! Could we talk on Zoom tomorrow? | | Zoom
Could we meet at my office at 3 PM? | | my office
Could we talk about the role at Norvale? | |
Could we meet to plan the team dinner? | |
"""


@pytest.mark.parametrize(("text", "meal", "venue"), table(MEALS))
def test_meals_and_venues(text, meal, venue):
    request = read(text)
    assert (request.meal, request.venue) == (meal, venue)


REQUESTS = """
I'd love to set up a quick call to compare notes.
When are you free to go through the contract?
Let me know what time works for you.
Please send me your availability for an interview.
It would be great to catch up soon.
Any chance we could hop on a call?
Would you be open to a short chat?
We should get together and sort this out.
Can I steal ten minutes of your time?
Can we go over the figures together?
Does Friday at 2 work for you?
Can you give me a call tomorrow?
Let's find some time to look at the roadmap.
Have you got a moment to talk?
We'd like to invite you to an interview.
I saw your webinar. Could we talk about it?
"""

NOT_REQUESTS = """
The meeting notes are attached.
Could you send me the meeting notes from Tuesday?
Join us for a webinar on Friday at 2pm. Register now!
We would love to see you at our conference on March 22. Early bird tickets are on sale.
Would you like to speak at our conference in June?
The all-hands meeting is on Friday at 10.
Can we meet the deadline on Friday?
It was great to meet you on Monday.
Feel free to call me if you have any questions.
We don't need to meet this week.
Could you review the draft by Friday?
Do you have time to review my pull request today?
I can send the draft later. Does Friday work?
The service will be down on Saturday from 2 to 4pm.
Can you talk to Priya about the invoice?
Could you book the meeting room for Friday?
Our call has been moved to Friday.
The printer has been jamming since this morning. Could you fix it today?
Can you restart the server tomorrow at 6am?
Is the shop open on Saturday?
Did the parcel arrive this morning?
Reminder: your appointment is tomorrow at 9:30.
A password reset request came from a new device today at 07:12.
Can we ship the release on Friday at 3?
Want to chat with an expert? Unsubscribe here.
Can we extend the trial until Friday?
Could we have the invoice by Friday?
Can we get the logs from Monday at 3pm?
Could you send me the recording of Monday's 2pm call?
The backup runs on Friday at 2am. Is that OK?
I'll be out on Friday from 1. Can you cover the phones?
We deploy on Friday at 4. Could you confirm that the tests pass?
Your parcel will arrive tomorrow between 9 and 12. Let me know if you have questions.
Let's go with the blue one. I'll order it tomorrow.
Can we do a refund today?
I need the slides tomorrow at 9. Is that possible?
Thanks for the call today. I'll follow up on Friday.
I have a meeting with the bank on Friday at 10. Could you send me the figures?
Dr Amin would like to see you for a follow-up after your scan. Could you let us know whether the rash has gone?
We want to see you succeed. Could you tell us what is missing?
Is the report still due on Friday at 5?
The site went down at 3 today. Do you know why?
Checkout fails for everyone and we are losing orders. Can you look into it today?
Our sale ends Friday at noon. Want 20% off?
I'm working from home tomorrow. Let me know if you need anything.
Can we have your answer tomorrow?
See you on Friday at 10, then.
Dana is interviewing on Friday at 2. What should she ask?
Could we run the migration on Friday?
"""


@pytest.mark.parametrize("text", REQUESTS.strip().splitlines())
def test_requests_to_meet(text):
    assert find_meeting_request("Hello", text, SENT, BERLIN)


@pytest.mark.parametrize("text", NOT_REQUESTS.strip().splitlines())
def test_other_mail(text):
    assert find_meeting_request("Hello", text, SENT, BERLIN) is None


SUBJECTS = """
Coffee on Friday? | It has been ages. | 5
Call on Friday | Does 3pm work? | 5@15:00
Call on Friday | Could we talk on Monday? | 8
Re: Call on Friday | Something came up. Can we reschedule? |
Report due Friday | Could we talk? |
"""


@pytest.mark.parametrize(("subject", "text", "expected"), table(SUBJECTS))
def test_the_subject_fills_in_what_the_text_lacks(subject, text, expected):
    assert described(read(text, subject)) == expected


def test_a_phrase_may_be_wrapped_over_two_lines():
    text = "I have gone through all the figures now and wonder if we could meet next\r\nFriday at 3pm."
    assert described(read(text)) == "12@15:00"


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
Am I free on Friday afternoon? | 5@12:00-18:00
What's on tomorrow? | 4
What do I have next Monday? | 8
make it Friday at 3 | 5@15:00
"""),
)
def test_times_are_found_without_a_request(text, expected):
    assert described(find_times(text, SENT, BERLIN)) == expected
