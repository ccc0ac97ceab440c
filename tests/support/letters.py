"""Mail as a server would hold it, dated on a Monday in the past, because Dovecot ignores future dates."""

from datetime import UTC, datetime
from email.utils import format_datetime

NOW = datetime(2026, 3, 2, 8, tzinfo=UTC)
OWNER = "Robin Vale <robin@harbor.example>"


def letter(name, text="Could you confirm that the crates arrived?", author="Ana Ruiz <ana@orchard.example>", **headers):
    headers = {
        "From": author,
        "To": OWNER,
        "Subject": name,
        "Date": format_datetime(NOW),
        "Message-ID": f"<{name}@orchard.example>",
        **{header.replace("_", "-"): value for header, value in headers.items()},
    }
    return "\r\n".join([*(f"{header}: {value}" for header, value in headers.items()), "", text, ""]).encode()


MEETING = letter(
    "harvest",
    "Hi Robin,\r\n\r\nCould we meet on Thursday for 45 minutes to plan the harvest? Any time suits me.\r\n\r\nAna",
)
REVIEW = letter("contract", "Hi Robin,\r\n\r\nCould you review the attached contract draft by Friday?\r\n\r\nAna")
ADVERT = letter(
    "sale",
    "Shop now and save 40% on all garden furniture. Free delivery this weekend only! Unsubscribe at any time.",
    "Greenleaf Deals <offers@greenleaf.example>",
    List_Unsubscribe="<mailto:leave@greenleaf.example>",
)
