"""The forms of the Settings page."""
