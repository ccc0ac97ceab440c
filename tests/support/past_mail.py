"""A few weeks of one owner's mail, to search and to ask about."""

from datetime import timedelta
from email import message_from_bytes, policy

from tests.support.mail import NOW, OWNER, raw_mail

INES, JORG = "Ines Duarte <ines@quarry.example>", "Jörg Müller <jm@ofenbau.example>"


def past(days, subject, body, author, file="", **headers):
    message = message_from_bytes(
        raw_mail(subject, body, author, Date=NOW - timedelta(days), **headers), policy=policy.default
    )
    if file:
        message.add_attachment(b"%PDF", "application", "pdf", filename=file)
    return bytes(message)


PAST = [
    past(20, "Kiln repair", "Hello Noor,\n\nThe thermocouple is worn out. The repair will cost €640.\n\nJörg", JORG),
    past(
        12,
        "Re: Kiln repair",
        "Hello Noor,\n\nBad news: the door seal has gone too, so it is now €815 in all.\n\nJörg",
        JORG,
        In_Reply_To="<kiln-repair@quarry.example>",
    ),
    past(
        15,
        "Your trip to Tromsø",
        "Thank you for flying with us.\n\nConfirmation code: QX7K2M\nDeparts: 9 April, 07:35\nSeat: 14C",
        "Fjord Air <tickets@fjordair.example>",
    ),
    past(
        10,
        "New studio",
        "Hi Noor,\n\nThe keys are ready. The alarm code for the studio is 5820. Rent is due monthly.\n\nPilar",
        "Pilar Roca <pilar@lettings.example>",
        file="floorplan.pdf",
        Cc="Tunde Oyelaran <tunde@lettings.example>",
    ),
    past(
        8,
        "Brochure",
        "Hi Ines,\n\nGood to talk today. My quote for the brochure is £2,350. That covers twelve pages.\n\nNoor",
        OWNER,
        To=INES,
    ),
    past(
        6, "来週の予定", "来週の会議は火曜日です。", "Aiko Mori <aiko@mori.example>", Message_ID="<plans@mori.example>"
    ),
]


def with_past_mail(assistant):
    for raw in PAST:
        assistant.import_history(raw)
    return assistant
