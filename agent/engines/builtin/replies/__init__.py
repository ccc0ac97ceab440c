"""Composing a reply from what a mail asks and what the owner says."""
