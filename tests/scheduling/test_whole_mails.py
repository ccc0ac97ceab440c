"""Mails as people write them, with small talk and other dates around the request. Sent on Wednesday 3 March 2027.

A line that starts with "?" is a mail about which the owner is asked, and one with "!" is a known misreading.
"""

import pytest

from tests.scheduling.test_phrases import MISREAD, described, read, table

MAILS = """
Hope the move went well. I'd be keen to hear how you handled the migration. Might you have half an hour on Tuesday morning? | 9@06:00-12:00 | 30
The panel would like to see you again. We have openings on Monday at 9:30 and Tuesday at 1pm. Each slot runs 45 minutes. | 8@09:30 9@13:00 | 45
Sorry, my flight got changed and I now land on Monday night. Is Tuesday at 11 any good for our catch-up? | 9@11:00 |
Quick one: can I grab you for 15 before lunch tomorrow? | 4@06:00-12:00 | 15
Our contract ends on 31 March and I want to get ahead of it. Would the morning of the 10th suit you for a call? | 10@06:00-12:00 |
! I'll be in Hamburg on the 11th and would love to say hello over coffee. | 11 |
Monday's a write-off for me, I'm afraid. Tuesday from 2 is wide open if you want to run through the slides. | 9@14:00-00:00 |
Let's hash this out properly. Friday, 10 to 11? | 5@10:00-11:00 | 60
I've pencilled in Thursday 11 March at 15:00 for the handover. Does that suit? It should take an hour. | 11@15:00 | 60
Could you join me and Teo for a design crit on Friday at 1.30pm? Allow 90 minutes. | 5@13:30 | 90
Ideally we'd sit down on Monday. Failing that, Wednesday after 3 is my fallback. | 8 10@15:00-00:00 |
My first choice is Monday at 9, and my second is Tuesday at 4. Which is better for you? | 8@09:00 9@16:00 |
Are you about on Friday? I collect the children at 3, but otherwise I'm flexible and would like a chat. | 5@00:00-15:00 5@16:00-00:00 |
Can we compare notes on Monday? I only get in at 10 and need to be done by 1. | 8@10:00-13:00 |
I know we said Thursday, but could we make it Friday at 9 instead? | 5@09:00 |
We were due to speak tomorrow at 2. Unfortunately I have a clash. Would Friday at the same time be OK? | 5@14:00 |
Can we bring our review forward from Friday to tomorrow morning? | 4@06:00-12:00 |
Any afternoon next week apart from Tuesday and Thursday is good for a call. | 8@12:00-18:00 10@12:00-18:00 12@12:00-18:00 13@12:00-18:00 14@12:00-18:00 |
Let's regroup. Any day other than Monday next week suits me, so send an invite. | 9 10 11 12 13 14 |
r u free tmrw 2pm for a quick call | 4@14:00 |
can we do thurs 3.30? need 20 mins on the budget | 4@15:30 | 20
I would be grateful for a short telephone conversation on Tuesday, 9th March, at 11 a.m. Please let me know whether this is convenient. | 9@11:00 |
It is 7am here as I write. Could we speak on Friday at 8am Eastern? | 5@14:00 |
The results came in on Monday and the paper is due on the 19th. Shall we look at them together on Friday after 1? | 5@13:00-00:00 |
I'm off tomorrow and Friday. Could we pick this up on Monday, sometime before noon? | 8@00:00-12:00 |
I'm on leave until the 12th. Could we speak on the Monday after that? | 15 |
Do you have 45 minutes on Monday or Tuesday? Mornings only, please, as I teach after lunch. | 8@06:00-12:00 9@06:00-12:00 | 45
Could we do the walkthrough on Friday? Avoid 12-1 if you can. | 5@00:00-12:00 5@13:00-00:00 |
Could we meet Friday? Nothing before 10 or after 4, please. | 5@10:00-16:00 |
I'd like to take you through the proposal. How does Monday look? I can be flexible on the time. | 8 |
Time for our quarterly review. I have Tuesday 10-12 or Wednesday 1-4 available. One hour is enough. | 9@10:00-12:00 10@13:00-16:00 | 60
Would you mind if we spoke on Friday at 2 rather than at 11? | 5@14:00 |
Thursday is out now, sorry. Friday at 10 for the retro? | 5@10:00 |
Next week I'm at the plant on Monday and Tuesday, so Wednesday would be best for our meeting. | 10 |
Please block 2 hours on Monday afternoon so we can work through the backlog. | 8@12:00-18:00 | 120
We should talk before you fly on Friday. Is tomorrow at 4 doable? | 4@16:00 |
Could we have a word on Friday, either at 9:00 or at 16:00? | 5@09:00 5@16:00 |
I can't do mornings. Could we meet on Friday? | 5@00:00-06:00 5@12:00-00:00 |
Can you make a call at 4pm CET on the 9th? If you can't, the 10th at the same time also works. | 9@16:00 10@16:00 |
Sorry I missed you on Tuesday! Second try: Friday, 3pm, my office? | 5@15:00 |
I'm free all day Monday if you'd like to go through the lease. | 8 |
Please come and see me tomorrow at 9:15 about the timetable. | 4@09:15 |
Let's put 30 minutes in for Monday. Any time from 11 until 3 is fine. | 8@11:00-15:00 | 30
Could we talk on Monday? My train is at 5pm, so it has to be earlier than 4. | 8@00:00-16:00 |
? We launch on the 22nd. It would be good to talk at some point, no rush. | |
? I'm at a client's on Monday. Could we find another day to meet? | |
Congratulations on the funding! I'm curious what it means for our roadmap. Is there a window on Tuesday when we could have a natter? | 9 |
? Our auditor wants an hour with the two of us. She can come in on Monday at 2 or on Tuesday at 10. | 8@14:00 9@10:00 | 60
I'd appreciate 20 minutes on the phone tomorrow, ideally before my 11 o'clock. | 4@00:00-11:00 | 20
? Apologies, I double-booked myself on Friday. Can we shift to Monday, same time (2pm)? | 8@14:00 |
! Something's cropped up and I won't manage tomorrow after all. Monday any good? | 8 |
Would it be possible to arrange a viewing for Tuesday 9 March at 4.15pm? | 9@16:15 |
Fancy putting our heads together on Friday? I've nothing on after 2. | 5@14:00-00:00 |
Let me know if Monday at 11 works for a kickoff, and I'll send a link. | 8@11:00 |
Following Monday's outage, I want to get everyone in a room. I'm proposing Friday 10:00-11:30. | 5@10:00-11:30 | 90
? Dr. Osei has asked me to find 30 minutes with you. He has availability on Tue 9th between 1 and 3. | 9@13:00-15:00 | 30
Could we speak on Monday? I'm in Chicago, so 9am Central or later is best. | 8@16:00-07:00 |
Happy to talk it over. Tomorrow is rammed, Friday morning is better. | 5@06:00-12:00 |
I could do either Monday or Wednesday next week for the interview, but only after 3pm. | 8@15:00-00:00 10@15:00-00:00 |
Next Tuesday or Thursday would both be fine for our 1:1. Not Wednesday, though. | 9 11 |
Can we find an hour on Friday? I'm in workshops until noon and leave for the airport at 4. | 5@12:00-16:00 | 60
We're closed on Monday for the holiday. Shall we move the check-in to Tuesday at 10? | 9@10:00 |
Invoice 2291 from 12 February is still open. Could we have a call about it tomorrow at 10? | 4@10:00 |
How is your Friday looking? I'd love 25 minutes to get your take on the pitch. | 5 | 25
I have a slot at 2:30 on Monday if you want to go over the results. | 8@14:30 |
Tuesday at 3 would be great for the demo, if that's OK with you. Otherwise I can do Wednesday morning. | 9@15:00 10@06:00-12:00 |
Can we sync at the end of the day tomorrow? | 4@16:00-18:00 |
Let's talk on Friday. I'm free all day except 11 to 1. | 5@00:00-11:00 5@13:00-00:00 |
Could we meet next week? Tuesday is the only day I can't do. | 8 10 11 12 13 14 |
Could we meet next week? The only day that works for me is Thursday. | 11 |
? Could we meet next week? I'm in Leeds on Monday. | 9 10 11 12 13 14 |
Meeting request: budget sign-off, Friday 5 March, 09:00 to 09:30. Please confirm. | 5@09:00-09:30 | 30
I was hoping to pick your brain on Monday around 2, if you're not too busy. | 8@14:00 |
Unfortunately 10am tomorrow is no longer possible. I could offer 1pm or 3pm instead. | 4@13:00 4@15:00 |
The slides (pages 3-5) need work. Can we go over them on Monday? | 8 |
? Could we meet on Monday? There will be 4-5 of us. | 8 |
We need to get together before the board meets on the 12th. Monday or Tuesday morning? | 8@06:00-12:00 9@06:00-12:00 |
Can you spare me an hour on Monday? The earlier the better, and certainly before 12. | 8@00:00-12:00 | 60
? I'm back from Oslo on Monday. Could we catch up the day after? | 9 |
Would 16:00 your time on Friday be all right for a short intro call? That's 10am for me. | 5@16:00 |
Don't worry about Thursday. Let's just meet on Friday at 11 and keep it to 20 minutes. | 5@11:00 | 20
The prototype arrived this morning and it looks terrific. Do you want to come and have a look on Friday at 11? | 5@11:00 |
I have read your comments and disagree with two of them. It may be quicker to talk. Are you free at 2.15 tomorrow? | 4@14:15 |
We're putting together next year's plan and I need your input. Would you have 40 minutes on Tuesday, some time after 11? | 9@11:00-00:00 | 40
Could we have a quick call on Monday to work out why the export didn't run? | 8 |
Let's get the onboarding plan nailed down on Thursday 11th. I'm open between 9:30 and 12:30. | 11@09:30-12:30 |
I'm tied up with interviews through Friday. Could we look at Monday afternoon for our catch-up? | 8@12:00-18:00 |
Three possibilities from my side for the review (45 min):\\n\\n1. Monday, 9:00\\n2. Monday, 15:30\\n3. Tuesday, 11:00\\n\\nTake your pick. | 8@09:00 8@15:30 9@11:00 | 45
My colleague in Singapore would like to join, so could we do 5pm SGT on Tuesday? | 9@10:00 |
I have to cancel today, sorry, my son is ill. Could we try again on Friday at the usual 10am? | 5@10:00 |
Just checking whether you'd be able to meet the day after tomorrow. Late morning is best for me. | 5@10:30-12:00 |
It's been too long! I'm passing through on 17 March and have the whole afternoon free. Shall we meet up? | 17@12:00-18:00 |
Can you do a half-hour on the tax return next week? I can't do Monday or Tuesday, and Friday is a holiday here. | 10 11 13 14 | 30
Would Tuesday work for the site visit? We'd need about two hours, starting no earlier than 10. | 9@10:00-00:00 | 120
Please could we speak today, before I fly at 3? | 3@00:00-15:00 |
I suggest we reconvene on Monday the 15th at 2pm, once the numbers are in. | 15@14:00 |
Wednesday at 10 won't work after all, as I've been called to a hearing. Is Thursday the 11th at 10 an option? | 11@10:00 |
If you have a spare 20 minutes tomorrow between meetings, I'd like to show you the dashboard. | 4 | 20
Could I book you for Friday from 1 to 2:30? It's for the strategy session. | 5@13:00-14:30 | 90
Are you in on Monday? I'd like to go through the rota with you, any time up to 2. | 8@00:00-14:00 |
The client wants to talk at 11:00 London time on Tuesday. Can you make it? | 9@12:00 |
Let's postpone tomorrow's sync until Monday at 9:30. | 8@09:30 |
Is there any way you could fit me in tomorrow? I'm only in the office until 1pm. | 4@00:00-13:00 |
I'm around Monday and Tuesday, mornings only. Let me know when you'd like to do the appraisal. | 8@06:00-12:00 9@06:00-12:00 |
Shall we aim for a week tomorrow, at 3? | 11@15:00 |
? Our standup runs until 10 on Monday, so could we talk any time after that? | 8@10:00-00:00 |
I'm presenting on Friday, so could we rehearse together tomorrow at 2? | 4@14:00 |
Could we speak on Friday, not Thursday? | 5 |
We've shortlisted you for the analyst post and would like to hold a 45-minute interview on Tuesday 9 March at 10.30. | 9@10:30 | 45
A few things in the contract still bother me. Do you have time to run through them on Monday, say 3ish? | 8@15:00 |
Any chance you're free for a quick word tomorrow before 10? | 4@00:00-10:00 |
I'm keen to get started. What does your Tuesday afternoon look like? Half an hour should do it. | 9@12:00-18:00 | 30
Friday won't work for me any more because of a funeral. Could we do Monday at 1pm instead? | 8@13:00 |
I'd like to meet next week, preferably Tuesday or Wednesday, and not before 11. | 9@11:00-00:00 10@11:00-00:00 |
My preference would be Monday at 4, but I can also manage Tuesday between 9 and 11 if that's taken. | 8@16:00 9@09:00-11:00 |
Can we talk at 8:30 AM PST on Tuesday, March 9th? I'll dial you. | 9@17:30 |
The builders are here all of this week. Would next Thursday morning be convenient for the inspection? | 11@06:00-12:00 |
I need your signature by the 15th, so let's sit down on the 10th or 11th, whichever is easier. | 10 11 |
Could we grab 20 minutes today? I'm done with my other calls at 3. | 3@15:00-00:00 | 20
Yesterday's session overran, so we never got to hiring. Can we continue tomorrow from 9 to 10? | 4@09:00-10:00 | 60
Would you be up for a call on Friday? I'm flexible apart from a 1pm dentist appointment. | 5@00:00-13:00 5@14:00-00:00 |
Monday works best on our end. Could we say 14:00 for an hour and a quarter? | 8@14:00 | 75
I have Tuesday off, but any other day next week is fine to talk. | 8 10 11 12 13 14 |
Can we meet on Friday? It would have to be in the morning, as I'm driving to Kiel after lunch. | 5@06:00-12:00 |
Sorry to mess you about. Instead of Monday at 10, could we do Tuesday at 10? | 9@10:00 |
Let me know if you can do a 15 minute check-in at noon tomorrow. | 4@12:00 | 15
Could we meet on Friday? I'm 6 hours behind you, so your afternoon is best. | 5@12:00-18:00 |
Would 9am my time on Friday work for a call? I'm in Berlin too. | 5@09:00 |
Can we do Monday at 3 p.m.? Tuesday at 9 a.m. is the backup. | 8@15:00 9@09:00 |
Could we meet on Monday at 3? (I tried Friday but your calendar looked full.) | 8@15:00 |
Let's meet on Friday morning. In the afternoon I'm at the printer's. | 5@06:00-12:00 |
Can we talk on Friday? Anything from 1pm works, as long as we finish by 3. | 5@13:00-15:00 |
? Can we talk on Monday or Tuesday? On Monday I can only do after 3. | 9 8@15:00-00:00 |
Could we meet Tuesday or Wednesday next week, between 2 and 4 on either day? | 9@14:00-16:00 10@14:00-16:00 |
Could we talk on Friday? Not first thing, please, and not over lunch. | 5@00:00-06:00 5@10:00-12:00 5@14:00-00:00 |
Could we have ninety minutes on the last working day of the month? | 31 | 90
Could we meet on the first Monday in April at 10? | 5.4@10:00 |
Could we meet on the last Friday of March? | 26 |
Could we meet in the last week of March? | 29 30 31 |
Could we talk Friday at 10am Sydney time, which is Thursday night for you? | 5@00:00 |
Could we meet Friday 5th at 14.00 hrs? | 5@14:00 |
Can we meet Mon 3/8 @ 2p? | 8@14:00 |
Can we meet on Friday from ten to eleven thirty? | 5@10:00-11:30 | 90
Could we talk for 45 min rather than the usual hour? | | 45
Could we talk in a fortnight? | 15 16 17 18 19 20 21 |
I could meet on Monday, but I'd much rather do Tuesday. | 8 9 |
Could we meet on Friday, starting some time between 2 and 3? | 5@14:00-15:00 |
Thank you for the quote, which I received on Monday. I would like to clarify two items by telephone. Would Friday at 11:30 be acceptable? | 5@11:30 |
Could you walk me through the new expense tool on Tuesday? Anywhere from 1 to 4 is good. | 9@13:00-16:00 |
Are we still on for a debrief? I can offer Monday 8 March at 9:00 or Wednesday 10 March at 16:30. | 8@09:00 10@16:30 |
I'd love your eyes on the mockups. Got 20 min tomorrow afternoon? | 4@12:00-18:00 | 20
We've had to shuffle things around here. Rather than Friday, would Monday at 3 be possible for our workshop? | 8@15:00 |
! Let's do the budget next week. I'm away Monday through Wednesday, otherwise pick whatever you like. | 11 12 13 14 |
I'll be at my desk all Friday morning, so ring me whenever suits and we can settle it. | 5@06:00-12:00 |
Can you join a call with our Boston office on Tuesday at 9:30 AM Eastern? It's about the merger and will last 45 minutes. | 9@15:30 | 45
? Hoping to get an hour with you before the month is out. The 25th is best for me, after 1pm. | 25@13:00-00:00 | 60
? My 2pm tomorrow just got cancelled, so I'm free then if you want to talk. | |
Do you want to sync up Friday? I'm good anytime before 3. | 5@00:00-15:00 |
We could tackle the migration plan on Monday, say 10:00-12:00, if you can spare the time. | 8@10:00-12:00 | 120
First choice would be tomorrow at 9. If you're booked then, Friday at 9 is my backup. | 4@09:00 5@09:00 |
Could we talk on Tuesday? I have school pickup at 3:15, so it needs to be over by 3. | 9@00:00-15:00 |
I'm writing to ask for a meeting about my son's progress. I finish work at 2 on Fridays, so this Friday at 3 would be ideal. | 5@15:00 |
? Can we do our one-to-one on Thursday next week instead of Tuesday? Same time, 11:00. | 11@11:00 |
Are you available Friday, March 12, from 1:00 PM to 1:45 PM for a vendor demo? | 12@13:00-13:45 | 45
Would love to reconnect. Mon or Tue next wk, 10ish? | 8@10:00 9@10:00 |
! The deck is due on the 12th, and I'd like to rehearse it with you the day before, in the afternoon. | 11@12:00-18:00 |
Monday and Tuesday are both no good for me. Wednesday is clear, though. Shall we meet then? | 10 |
Could we speak for ten minutes at 4:45 today? | 3@16:45 | 10
I'm free to talk on Friday, except from noon to 2 and after 4. | 5@00:00-12:00 5@14:00-16:00 |
Please find time for us on Monday or Tuesday to close out the audit findings. 45 minutes will be needed. | 8 9 | 45
? Could we meet Friday at 2? Sorry, I mean 3. | 5@15:00 |
? Let's meet Monday at 10. Oops, make that Tuesday. | 9@10:00 |
? Can we talk Friday at 10? Wait, no, Friday is the offsite. Monday at 10 would be better. | 8@10:00 |
? Could we do our Friday 11am an hour later? | 5@12:00 |
? Can we push tomorrow's 2pm call back by 30 minutes? | 4@14:30 |
? Can we push our Friday 10am meeting back a week? | 12@10:00 |
Our call is on Friday at 3. Could we move it to Monday, same slot? | 8@15:00 |
! We're down for Friday at 3, but I have a clash. Could we do 4 instead? | 5@16:00 |
I have us on the calendar for Friday at 10. Any chance we could do Monday at 11 instead? | 8@11:00 |
Our meeting is currently set for Friday at 10. Would Monday at 2 be possible? | 8@14:00 |
You suggested Friday at 10, which I can't do. Monday at 4 would work. | 8@16:00 |
Friday at 10 is no good for me, but 2 is fine. | 5@14:00 |
I can't do Friday morning. Could we meet in the afternoon? | 5@12:00-18:00 |
? Can we meet Friday? My class finishes at 11. | 5@11:00-00:00 |
? Can we meet Friday? I'm in a workshop until 2, free afterwards. | 5@14:00-00:00 |
Can we meet Friday? My flight leaves at 3, so before then please. | 5@00:00-15:00 |
Can we meet Friday? I won't be in until 11. | 5@11:00-00:00 |
Can we meet Friday? I'm not free until 11. | 5@11:00-00:00 |
Can we meet Friday? I need to be out the door by 3. | 5@00:00-15:00 |
Can we meet Friday? I can't stay past 3. | 5@00:00-15:00 |
Can we meet Friday? The earliest I can do is 11. | 5@11:00-00:00 |
Can we meet Friday, as long as we're done by noon? | 5@00:00-12:00 |
Can we meet Friday? My morning is shot. | 5@00:00-06:00 5@12:00-00:00 |
Can we meet Friday? Anything outside 11-1 is fine. | 5@00:00-11:00 5@13:00-00:00 |
Can we meet Friday? The only thing I can't move is a 10-12 lecture. | 5@00:00-10:00 5@12:00-00:00 |
Can we meet Friday? My only conflict is 1-2pm. | 5@00:00-13:00 5@14:00-00:00 |
Can we meet Friday? Please steer clear of the morning. | 5@00:00-06:00 5@12:00-00:00 |
Can we meet next week? Neither Monday nor Tuesday works, the rest is open. | 10 11 12 13 14 |
Can we meet next week? I only work Tuesdays and Thursdays. | 9 11 |
! Can we meet next week? Monday is a holiday here and I'm at a wedding on Friday. | 9 10 11 13 14 |
Can we meet next week, with the exception of Monday? | 9 10 11 12 13 14 |
? Can we meet next week? I'm in Oslo Monday and Tuesday, back Wednesday. | 10 11 12 13 14 |
Good call today. Can we pick it up on Friday at 10? | 5@10:00 |
The board meets on Monday at 9. Can we prep on Friday at 2? | 5@14:00 |
! I present to the client on Monday at 10, and I'd like a dry run with you on Friday at 2. | 5@14:00 |
I've got a call with legal tomorrow at 10. Can we debrief on Friday at 11? | 5@11:00 |
I'd like to get this signed by the 12th. Can we talk on Monday at 3? | 8@15:00 |
We want to go live on Monday. Could we meet on Friday afternoon? | 5@12:00-18:00 |
The demo is tomorrow. Could we meet on Friday to see how it went? | 5 |
I'll call the supplier tomorrow. Shall we meet on Friday at 10? | 5@10:00 |
I could send a draft tomorrow, and we could discuss it on Monday at 2. | 8@14:00 |
Could you read it today, so that we can talk on Friday at 9? | 5@09:00 |
? Sorry for the slow reply this week. Can we meet on Tuesday at 2? | 9@14:00 |
? I'm only in on Friday this week. Could we meet then? | 5 |
The room is ours on Friday from 2 to 5. Could we use 45 minutes of it? | 5@14:00-17:00 | 45
I've reserved a room for Friday at 11. Can you make it? | 5@11:00 |
! We've booked you in for Friday at 11. Does that work? | 5@11:00 |
The panel convenes on Friday at 11. Can you attend? | 5@11:00 |
! I'm holding Friday at 11 for our review. Let me know if that's OK. | 5@11:00 |
! My 2pm on Friday was cancelled. Want to take that slot? | 5@14:00 |
I had a cancellation, so Friday at 2 has opened up. Would you like it? | 5@14:00 |
Could we meet Friday at 2? I'll need a good hour. | 5@14:00 | 60
Could we meet Friday at 2? Half hour max. | 5@14:00 | 30
Could we meet Friday at 2? I've got a 3-hour drive afterwards. | 5@14:00 |
? Could we meet Friday at 2 to plan the two-hour workshop? | 5@14:00 |
Could we meet Friday at 2? Last time 30 minutes wasn't enough, so let's take an hour. | 5@14:00 | 60
Could we meet Friday at 2? We don't need the full hour, 20 minutes will do. | 5@14:00 | 20
Could we meet Friday at 2? The video is 10 minutes long, so 45 minutes in total should do. | 5@14:00 | 45
? Could we meet Friday at 2? The session lasts 45 minutes. | 5@14:00 | 45
? Could we meet Friday at 2? The interview takes 45 minutes. | 5@14:00 | 45
Could we meet Friday at 2? I'll keep it under 20 minutes. | 5@14:00 | 20
? Could we meet Friday at 2? We can be done in 15 minutes. | 5@14:00 | 15
Could we meet Friday at 2? I was thinking 45 minutes. | 5@14:00 | 45
? I wasted two hours on this. Could we talk Friday at 2? | 5@14:00 |
? Builds are taking 40 minutes now. Could we talk Friday at 2? | 5@14:00 |
Could we talk Friday at 2 about the 20-minute delay at checkout? | 5@14:00 |
Can you give me ten on Friday at 2? | 5@14:00 | 10
Could we meet on Friday at 2 for seventy-five minutes? | 5@14:00 | 75
Could we meet on 9.3. at 14 h? | 9@14:00 |
Could we meet on the ninth at 2? | 9@14:00 |
Could we meet on March twenty-third at 2? | 23@14:00 |
Could we meet on Tuesday 9 at 14.00? | 9@14:00 |
Could we meet on 09-Mar-2027 at 1400? | 9@14:00 |
Could we meet Friday at ten past two? | 5@14:10 |
Could we meet Friday at twenty to four? | 5@15:40 |
Could we meet Friday at two fifteen? | 5@14:15 |
Could we meet Friday at eleven forty-five? | 5@11:45 |
Could we meet a week today at 2? | 10@14:00 |
Could we meet tomorrow week at 2? | 11@14:00 |
Could we meet next week Tuesday at 2? | 9@14:00 |
Could we meet on Tuesday in two weeks at 2? | 16@14:00 |
I'm away on Monday. Could we meet the following Monday at 2? | 15@14:00 |
! Not this Friday but next - could we meet at 2? | 12@14:00 |
Could we meet on Friday, 10 till noon? | 5@10:00-12:00 |
Could we meet on Friday, somewhere in the 2-4 range? | 5@14:00-16:00 |
Could we meet on Friday, either 10-11 or 2-4? | 5@10:00-11:00 5@14:00-16:00 |
I can do Friday 2-4pm for a call. | 5@14:00-16:00 |
Friday 10-12 is free on my end for a call. | 5@10:00-12:00 |
Could we meet Friday? How's 2? | 5@14:00 |
Could we meet Friday? 2 or 3 would be good. | 5@14:00 5@15:00 |
Could we meet Friday? I'm thinking 11. | 5@11:00 |
Could we talk Friday at 9am in New York? | 5@15:00 |
Could we talk Friday at 9am Eastern / 3pm your time? | 5@15:00 5@15:00 |
Could we talk Friday at 9am? I'm on Eastern time. | 5@15:00 |
Could we talk Friday at 10am US/Eastern? | 5@16:00 |
Could we talk Friday at 9 ET? That's 6am for our Seattle team. | 5@15:00 |
Could we talk Friday at 10 CET, which is 6pm here in Tokyo? | 5@10:00 |
Could we talk Friday at 3? If that's too late, 1 is OK too. | 5@15:00 5@13:00 |
Monday at 10 would be ideal for a call; Tuesday at 2 at a push. | 8@10:00 9@14:00 |
? Could we talk Monday at 10? Should that be taken, I can offer Tuesday at 2. | 8@10:00 9@14:00 |
Could we talk Monday at 10? Worst case, Tuesday at 2. | 8@10:00 9@14:00 |
Could we talk Monday at 10? Plan B is Tuesday at 2. | 8@10:00 9@14:00 |
Could we talk Monday morning? Otherwise I have Tuesday at 2. | 8@06:00-12:00 9@14:00 |
Could we talk on Monday at 10? If you're busy then, any time that afternoon. | 8@10:00 8@12:00-18:00 |
Can we talk? My week:\\nMonday: booked solid\\nTuesday: free after 2\\nWednesday: out | 9@14:00-00:00 |
Can we talk?\\n\\nMonday 8 March\\n- 10:00\\n- 14:00\\n\\nTuesday 9 March\\n- 11:00 | 8@10:00 8@14:00 9@11:00 |
Please attend the review.\\n\\nDate: 9 March\\nTime: 14:00\\nDuration: 45 min | 9@14:00 | 45
I'd like to chat on Friday afternoon if you're not too swamped. | 5@12:00-18:00 |
I know you're busy, but could you do Friday at 2? | 5@14:00 |
Wouldn't Friday at 2 be easier for our chat? | 5@14:00 |
I don't suppose you're free on Friday at 2? | 5@14:00 |
If it's not too much trouble could we speak Friday at 2? | 5@14:00 |
Could we talk on Friday at 2 about why the invoices were not paid? | 5@14:00 |
I thought we could sit down on Friday at 2, if that was convenient. | 5@14:00 |
Did you want to meet on Friday at 2? | 5@14:00 |
Can we sign off the designs together on Friday at 2? | 5@14:00 |
Could you get the team together on Friday at 2? | 5@14:00 |
Can we have the review on Friday at 2? | 5@14:00 |
Can we finish the budget on a call on Friday at 2? | 5@14:00 |
Can I book a full hour with you on Friday at 2? | 5@14:00 | 60
Monday at 10 or Tuesday at 2 both work for me for the review. | 8@10:00 9@14:00 |
! I'm around Monday and Tuesday afternoons for a chat. | 8@12:00-18:00 9@12:00-18:00 |
Could we talk on Friday? I'm in meetings until 11 and again from 2. | 5@11:00-14:00 |
Could we talk on Friday? I've got things at 10 and 2, but the rest is free. | 5@00:00-10:00 5@11:00-14:00 5@15:00-00:00 |
Could we talk on Friday? I'm free apart from a 1-2 lunch. | 5@00:00-13:00 5@14:00-00:00 |
Could we talk on Friday? Not too early, 10 at the earliest. | 5@10:00-00:00 |
Could we talk on Friday? Please don't book anything before 10:30. | 5@10:30-00:00 |
Could we talk on Friday? Just not first thing, and not after 4. | 5@00:00-06:00 5@10:00-16:00 |
Could we talk on Friday? I'm offline after 1. | 5@00:00-13:00 |
? Could we talk on Friday? I'm on a half day and log off at 1. | 5@00:00-13:00 |
Could we talk on Friday? I start at 11. | 5@11:00-00:00 |
Could we talk on Friday? I'll be driving between 9 and 11. | 5@00:00-09:00 5@11:00-00:00 |
Could we talk on Friday? From 9 to 11 I'm with a client. | 5@00:00-09:00 5@11:00-00:00 |
Could we talk on Friday? Anytime but the morning. | 5@00:00-06:00 5@12:00-00:00 |
Could we talk on Friday, so long as it's not between 1 and 3? | 5@00:00-13:00 5@15:00-00:00 |
Could we talk on Friday once I'm out of surgery at 2? | 5@14:00-00:00 |
Could we talk on Friday, ending by 11? | 5@00:00-11:00 |
Could we talk on Friday? It has to wrap before my 3pm. | 5@00:00-15:00 |
Any day next week works for a call, Monday excepted. | 9 10 11 12 13 14 |
Next week works for a call, minus Monday and Tuesday. | 10 11 12 13 14 |
Can we meet next week? Anything from Wednesday on. | 10 11 12 13 14 |
Can we meet next week, but not before Wednesday? | 10 11 12 13 14 |
Can we meet next week, after Tuesday? | 10 11 12 13 14 |
Can we meet next week, no later than Tuesday? | 8 9 |
Can we meet next week before I leave on Thursday? | 8 9 10 |
? Can we meet next week? I get back on Wednesday. | 10 11 12 13 14 |
Can we meet next week? Mondays are bad, and I'd rather avoid Friday. | 9 10 11 13 14 |
Can we meet next week? Tuesday's the only day I can't do. | 8 10 11 12 13 14 |
Can we meet next week? I can do every day except for Tuesday and Wednesday, mornings only. | 8@06:00-12:00 11@06:00-12:00 12@06:00-12:00 13@06:00-12:00 14@06:00-12:00 |
This week is no good. How about Tuesday or Wednesday of next week for our call? | 9 10 |
I'm at a trade fair next week. Could we meet the week after, on the Tuesday? | 16 |
Next week is out, so could we meet on Tuesday the week after? | 16 |
Could we talk Monday the 8th or Wednesday the 10th, 2pm either day? | 8@14:00 10@14:00 |
Could we talk on 8, 9 or 10 March at 2? | 8@14:00 9@14:00 10@14:00 |
Could we talk on March 8th at 10, 9th at 11, or 10th at 2? | 8@10:00 9@11:00 10@14:00 |
Slots for the call: Mon 10:00 / Tue 11:00 / Wed 14:00. Which suits? | 8@10:00 9@11:00 10@14:00 |
Slots for the call: 10am Mon; 11am Tue. Which suits? | 8@10:00 9@11:00 |
Could we talk Monday (10-12) or Tuesday (after 2)? | 8@10:00-12:00 9@14:00-00:00 |
Could we talk Monday at 10 (preferred) or Tuesday at 2 (if need be)? | 8@10:00 9@14:00 |
Could we talk on Monday? Morning is best but I could manage 4pm. | 8@06:00-12:00 8@16:00 |
Monday works for a call until 11, and Tuesday from 3. | 8@00:00-11:00 9@15:00-00:00 |
Can we talk? On Monday I have 10 to 12, and on Tuesday 2 to 5. | 8@10:00-12:00 9@14:00-17:00 |
? Can we talk? Monday I'm free at 10. Tuesday I could do 2 or 4. | 8@10:00 9@14:00 9@16:00 |
Can we talk? Monday works, but only after 2. Tuesday works too, but only before 11. | 8@14:00-00:00 9@00:00-11:00 |
? Can we talk? Monday is good, though not the morning. Tuesday morning is fine. | 8@00:00-06:00 8@12:00-00:00 9@06:00-12:00 |
I need to cancel Friday at 10. Can we rebook for Monday at 11? | 8@11:00 |
I have to bail on Friday. Monday at 11 OK for you? | 8@11:00 |
I'm going to miss our Friday 10am. Monday at 11? | 8@11:00 |
Rather than Friday at 10, could we meet Monday at 11? | 8@11:00 |
Instead of meeting Friday at 10, let's do Monday at 11. | 8@11:00 |
Could we swap Friday at 10 for Monday at 11? | 8@11:00 |
Can our Friday 10am become Monday 11am? | 8@11:00 |
We're meeting Friday at 10, but could we make it 11? | 5@11:00 |
Our Friday 10am now overlaps with the board. Could we do Monday at 11? | 8@11:00 |
About our call on Friday at 10: could we do Monday at 11? | 8@11:00 |
I'd asked for Friday at 10, but Monday at 11 would suit me better. | 8@11:00 |
I know Friday at 10 was the plan. Is Monday at 11 possible? | 8@11:00 |
Friday's call has to move. Monday at 11 or 3? | 8@11:00 8@15:00 |
Could we meet on Friday at 10, a day later than planned? | 5@10:00 |
Could we meet Friday at 10? The call with Acme is at 2, so we'd have time to fix things. | 5@10:00 |
Could we meet Friday at 10? I'm seeing the bank on Monday at 9 and would like to be ready. | 5@10:00 |
Could we meet Friday at 10? That gives us until Tuesday to finish. | 5@10:00 |
Could we meet Friday at 10? It would be good to have this settled by Monday. | 5@10:00 |
Could we meet Friday at 10? Then I can brief the team on Monday. | 5@10:00 |
Could we meet Friday at 10? The new rates are available from Monday. | 5@10:00 |
? The new build will be available tomorrow. Could we meet Friday at 10? | 5@10:00 |
Registration opens tomorrow at 9. Could we meet Friday at 10? | 5@10:00 |
I'm working from home today. Could we meet Friday at 10? | 5@10:00 |
? The fix works as of this morning. Could we meet Friday at 10? | 5@10:00 |
How is your week going? Did the demo go OK today? Could we meet Friday at 10? | 5@10:00 |
I'd like to send it to the printer on Monday, so could we meet Friday at 10? | 5@10:00 |
We have to pick a vendor by Monday. Could we meet Friday at 10? | 5@10:00 |
? Dana suggested today that I write to you. Could we meet Friday at 10? | 5@10:00 |
Can you block two and a half hours on Friday from 9? | 5@09:00-00:00 | 150
Could we have a 1:1 on Friday at 10 for 25? | 5@10:00 | 25
? Could we meet Friday at 10? 30 mins won't cut it, better make it 60. | 5@10:00 | 60
Could we meet Friday at 10 for 45 minutes rather than the usual hour? | 5@10:00 | 45
Could we meet Friday at 10 for 45 minutes? The office is 10 minutes from the station. | 5@10:00 | 45
Could we meet for 45 minutes? Friday at 10 would do. Parking is free for 2 hours. | 5@10:00 | 45
Could we meet Friday at 10? It won't take more than a quarter hour. | 5@10:00 | 15
Could we meet Friday at 10 for 3/4 of an hour? | 5@10:00 | 45
Could we meet Friday at 10 for one and a half hours? | 5@10:00 | 90
Could we meet Friday at 10 for 1½ hours? | 5@10:00 | 90
Could we meet Friday at 10 for an hour, maybe less? | 5@10:00 | 60
Could we meet Friday at 10? Please hold an hour, although we may not use all of it. | 5@10:00 | 60
Could we meet Friday at 10? No more than 20 minutes, I promise. | 5@10:00 | 20
Could we meet Friday at 10? I only have 20 minutes before my next thing. | 5@10:00 | 20
Could we meet Friday, starting at 10 and finishing at 11:30? | 5@10:00-11:30 | 90
Could we meet Friday from 10am for 90 minutes? | 5@10:00-00:00 | 90
Could we talk Friday, 9 in the morning Chicago time? | 5@16:00 |
Could we talk Friday at 9am (I'm in Chicago, so Central)? | 5@16:00 |
Could we talk Friday at 3pm, London? | 5@16:00 |
Could we talk Friday between 8am and 10am PST? | 5@17:00-19:00 |
Could we talk Friday at 1500Z? | 5@16:00 |
Could we talk Friday at 12 noon ET? | 5@18:00 |
Could you stop by Friday at 2? | 5@14:00 |
Can I swing by tomorrow afternoon? | 4@12:00-18:00 |
Can we talk it through Friday at 2? | 5@14:00 |
The draft is ready for review on Monday. Can we meet Tuesday at 2? | 9@14:00 |
I'm free to talk Friday at 2, before the client arrives on Monday. | 5@14:00 |
Could we meet Friday at 2, ahead of Monday's 9am board? | 5@14:00 |
Could we meet Friday at 2 to prepare for the call on Monday at 9? | 5@14:00 |
With the audit on Monday at 9, could we meet Friday at 2? | 5@14:00 |
Given that we present on Monday, could we meet Friday at 2? | 5@14:00 |
Before Monday's meeting, could we talk Friday at 2? | 5@14:00 |
? Following our chat on Monday, could we meet Friday at 2? | 5@14:00 |
After today's demo, I think we need to talk. Friday at 2? | 5@14:00 |
As promised on Monday, I'm writing to fix a time. Friday at 2? | 5@14:00 |
Re the visit on 12 March: can we talk Friday at 2? | 5@14:00 |
The workshop is on 12 March (10:00-16:00). Can we talk Friday at 2? | 5@14:00 |
I'm visiting Munich on 22 March. Can we talk about it on Friday at 2? | 5@14:00 |
I'm flying to Rome on the 12th. Can we talk Friday at 2? | 5@14:00 |
I'm out on the 10th. Can we talk Friday at 2? | 5@14:00 |
I'm away from the 15th to the 19th. Can we talk Friday at 2? | 5@14:00 |
I'm away next week. Can we talk Friday at 2? | 5@14:00 |
? Next week is our busiest. Can we talk Friday at 2? | 5@14:00 |
? I'd like to finalise this next week. Can we talk Friday at 2? | 5@14:00 |
? I want to announce it in April. Can we talk Friday at 2? | 5@14:00 |
We should decide by the end of the month. Can we talk Friday at 2? | 5@14:00 |
We need to submit on the 19th. Can we talk Friday afternoon? | 5@12:00-18:00 |
It would be good to close this by next Wednesday. Can we talk Friday? | 5 |
Can we talk Friday at 2? We could then start on Monday. | 5@14:00 |
Can we talk Friday at 2? I can send the numbers tomorrow morning. | 5@14:00 |
! Can we talk Friday at 2? Call me on my mobile, I'm reachable 9-5. | 5@14:00 |
Can we talk Friday afternoon? I was up until 2am with this. | 5@12:00-18:00 |
? Can we talk Friday about moving the standup to 9:30? | 5 |
? Can we talk Friday about the 8am shift? | 5 |
Can we talk Friday at 2 about next week's schedule? | 5@14:00 |
Can we talk Friday at 2 about the plan for next week? | 5@14:00 |
Morning Robin! Can we talk Friday? | 5 |
Afternoon, Robin. Can we talk Friday? | 5 |
Hope your morning is going well. Can we talk Friday? | 5 |
Can we talk Friday? Have a lovely evening. | 5 |
I read it last night. Can we talk Friday? | 5 |
I've spent all morning on it. Can we talk Friday? | 5 |
? Can we talk Friday? I'm three hours ahead of you. | 5 |
Can we talk Friday at 2? There's a six-hour time difference, I know. | 5@14:00 |
? Can we talk Friday at 2? I've budgeted 8 hours for the redesign. | 5@14:00 |
! Can we talk Friday at 2? I'll send a 5-minute video beforehand. | 5@14:00 |
? Can we talk Friday at 2? It would save us two hours a week. | 5@14:00 |
Can we talk Friday at 2? Please arrive 15 minutes ahead. | 5@14:00 |
Can we talk Friday at 2? It's a 45-minute demo. | 5@14:00 | 45
Can we talk Friday at 2? An hour ought to cover it. | 5@14:00 | 60
? Can we talk Friday at 2? I reckon it's a 20-minute job. | 5@14:00 | 20
? Can we talk Friday at 2? These tend to run 45 minutes. | 5@14:00 | 45
? Can we talk Friday at 2? The agenda fills an hour. | 5@14:00 | 60
? Can we talk Friday at 2? I've booked the room for an hour. | 5@14:00 | 60
Can we talk Friday at 2? I have put 45 minutes in the diary. | 5@14:00 | 45
? Could we talk Friday at 10? If you can't make that, I also have 2pm the same day. | 5@10:00 5@14:00 |
"""  # noqa: E501


@pytest.mark.parametrize(
    ("text", "expected", "minutes"),
    [pytest.param(*row, marks=[MISREAD] * row[0].startswith("!")) for row in table(MAILS)],
)
def test_a_request_among_other_talk(text, expected, minutes):
    request = read(f"Hi Alex,\n\n{text.lstrip('?! ')}\n\nThanks,\nIda\nTel. 030 1234 5678")
    assert bool(request.doubt) == text.startswith("?")
    assert request.doubt or (described(request), request.minutes) == (expected, int(minutes) if minutes else None)
