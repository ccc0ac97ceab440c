"""What the owner waits for, what they promised, and what is due."""

from agent.mail.follow_ups.items import FollowUp, add_reminder, dismiss, snooze
from agent.mail.follow_ups.tracking import follow_ups

__all__ = ["FollowUp", "add_reminder", "dismiss", "follow_ups", "snooze"]
