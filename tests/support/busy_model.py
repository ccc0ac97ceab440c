"""Mail of ordinary length and a scripted model that answers it, for counting calls and bytes."""

from tests.support.mail import ACCEPT, ON_THURSDAY, raw_mail, reading, step

REQUEST_TEXT = """Hi Noor,

I have attached the revised supplier contract, with the changes to the payment terms that we discussed. Section four now
gives sixty days rather than thirty, and the penalty for late delivery is capped at five percent. Everything else is as
it was in January. Could you review it by Friday? Our lawyer is away after that, and I would like to sign this month.

Thanks,
Ines"""
MEETING_TEXT = """Hi Noor,

Thanks for the notes from Monday. I have been through the figures, and two of the totals do not match what the supplier
sent us, so I would rather not pass them on to the auditors just yet. Could we meet on Thursday for 45 minutes to go
over the totals? I will bring the invoices and a list of the differences that I found.

Best,
Ines"""
REPLY = "Hi Ines,\n\nThanks for the revised supplier contract. I'll review it by Friday.\n\nNoor"
CONFIRMATION = "Hi Ines,\n\nSee you on {time}, for 45 minutes on the totals.\n\nNoor"
MEETING = raw_mail("Supplier totals", MEETING_TEXT)


def request(number=0):
    return raw_mail("Revised contract", REQUEST_TEXT, Message_ID=f"<contract-{number}@quarry.example>")


def script(server):
    """A model that gets each step right at the first try."""

    def next_step(prompt):
        if "Could we meet" in prompt:
            return step("schedule_meeting", subject="Supplier totals", reply=CONFIRMATION)
        return step("write_email", content=REPLY)

    server.script("MailReading", lambda prompt: ON_THURSDAY if "Could we meet" in prompt else reading())
    server.script("NextStep", next_step)
    server.script("PreferenceEdits", {})


def calls_and_bytes(assistant, server, mail):
    """What the model is sent for a mail, from its arrival until all that is proposed has been accepted."""
    calls, sent = len(server.requests), server.bytes_received
    [received] = assistant.receive(mail)
    while pending := assistant.pending():
        assistant.decide(pending[0].id, ACCEPT)
    assistant.wait()
    assert assistant.runner.mail(received.id).status == "done"
    return len(server.requests) - calls, server.bytes_received - sent
