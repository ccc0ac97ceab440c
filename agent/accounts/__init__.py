"""Connections to the owner's accounts: IMAP, SMTP, and signing in with Google or Microsoft."""
