"""The kinds of mail that the built-in engine knows. Each has a file of examples in training/mails."""

from typing import NamedTuple

from agent.memory.rules import Classification


class Kind(NamedTuple):
    classification: Classification
    description: str  # completes "Looks like ..."
    names: str  # what an owner may call it in a rule, separated by commas; the default preference's word comes first


KINDS = {
    "question": Kind("respond", "a direct question", "direct questions, questions"),
    "meeting": Kind("respond", "a request to meet", "meeting, meeting requests"),
    "review": Kind("respond", "a request for a review", "review requests"),
    "task": Kind("respond", "a request to you", "management, requests"),
    "decision": Kind("respond", "a decision that waits for you", "management, approval requests"),
    "client": Kind("respond", "a request from a client or partner", "clients, customers"),
    "complaint": Kind("respond", "a complaint", "clients, customers, complaints"),
    "chaser": Kind("respond", "someone waiting for your answer", "direct questions, follow-ups"),
    "bug": Kind("respond", "an urgent problem", "bug reports"),
    "family": Kind("respond", "a personal matter that needs an answer", "family, friends, personal"),
    "health": Kind("respond", "a health matter that needs an answer", "health"),
    "invitation": Kind("respond", "an invitation that needs an answer", "direct questions, invitations"),
    "absence": Kind("notify", "an absence", "absences, out of office, auto-replies"),
    "build": Kind("notify", "a build or deployment notice", "builds, deployments, CI"),
    "alert": Kind("notify", "a system alert", "alerts, monitoring"),
    "account": Kind("notify", "an account or security notice", "security notices, security alerts"),
    "status": Kind("notify", "a status update", "status updates, status reports"),
    "announcement": Kind("notify", "an announcement", "announcements"),
    "maintenance": Kind("notify", "a notice of planned work", "announcements, maintenance notices"),
    "deadline": Kind("notify", "an HR or office deadline", "HR deadlines, HR"),
    "renewal": Kind("notify", "a renewal notice", "renewals"),
    "billing": Kind("notify", "a bill or receipt", "bills, receipts"),
    "booking": Kind("notify", "a delivery or booking notice", "deliveries, shipping, bookings"),
    "reminder": Kind("notify", "a reminder or a change of plan", "reminders"),
    "code": Kind("notify", "a notice from a code host or tracker", "code-host notices, pull requests"),
    "fyi": Kind("notify", "something sent for your information", "FYI"),
    "answer": Kind("notify", "an answer or a thank-you", "thank-you notes"),
    "forward": Kind("notify", "something forwarded for your information", "forwards, FYI"),
    "marketing": Kind("ignore", "marketing", "marketing, promotions, ads, adverts, advertising"),
    "webinar": Kind("ignore", "publicity for an event or a survey", "marketing, webinars, surveys"),
    "newsletter": Kind("ignore", "a newsletter", "newsletters, digests"),
    "pitch": Kind("ignore", "a cold pitch", "cold pitches, sales pitches, pitches"),
    "spam": Kind("ignore", "spam", "spam, phishing, scams"),
    "social": Kind("ignore", "a social network's notice", "social notices, social media, social notifications"),
    "copied": Kind("ignore", "a thread between other people", "copied, cc"),
    "discussion": Kind("ignore", "a mailing-list discussion", "copied, mailing lists"),
}

# Money, security and deadlines. Mail that may be of these kinds is shown, even if it was sent in bulk.
COSTLY_TO_MISS = ("billing", "renewal", "account", "deadline")

# Mail from someone whom the owner writes to is never of the first kinds, and of the second only if it was sent in bulk.
FROM_STRANGERS = ("spam", "pitch")
FROM_PUBLISHERS = ("marketing", "webinar", "newsletter", "social")

# What can still be said of a mail that lies between kinds, the narrowest first.
GROUPS = {
    "a technical notice": ("build", "alert", "maintenance", "code"),
    "a notice about an account or an order": ("account", "renewal", "billing", "booking"),
    "a reminder": ("deadline", "reminder", "renewal"),
    "news or an update": ("status", "announcement", "absence", "maintenance", "fyi", "forward"),
    "promotional mail": ("marketing", "webinar", "newsletter", "pitch"),
    "a discussion among other people": ("copied", "discussion"),
}
